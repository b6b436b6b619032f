//! Reports on grids and general MDPs.

mod check;
mod solution;
mod state_table;

pub use check::ExplicitCheck;
pub use solution::ExplicitSolution;
pub use state_table::StateTable;
