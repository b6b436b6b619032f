//! Reports on grids and general MDPs.

mod check;
mod state_table;

pub use check::ExplicitCheck;
pub use state_table::StateTable;
