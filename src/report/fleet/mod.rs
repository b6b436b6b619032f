//! Reports on fleets.

mod check;
mod comparison;
mod explanation;
mod files;
mod finding;
mod operations;
mod page;
mod solution;

pub use check::FleetCheck;
pub use explanation::{FleetChoices, FleetLosses};
pub use files::CustomerRows;
pub use solution::FleetSolution;
