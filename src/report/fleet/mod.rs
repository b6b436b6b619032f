//! Reports on fleets.

mod check;
mod comparison;
mod files;
mod solution;

pub use check::{FleetCheck, MdpCheck};
pub use files::CustomerRows;
pub use solution::FleetSolution;
