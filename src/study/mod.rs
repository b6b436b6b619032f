//! What measurements show: which policy is best, on one scenario or a grid of them, and how large a fleet must be.

mod axis;
mod cell;
mod fleet;
mod goal;
mod grid;
mod measures;
mod pairs;
mod pipeline;
mod search;
mod sizing;
mod sweep;
mod verdict;

pub use axis::Axis;
pub use cell::Cell;
pub(crate) use cell::plain;
pub use fleet::FleetComparison;
pub use goal::{Goal, ServiceGoal};
pub(crate) use grid::combinations;
pub use measures::{Measure, Measures};
pub(crate) use pairs::Pair;
pub(crate) use pipeline::{PipelineComparison, Ranked};
pub(crate) use search::search_fleet_size;
pub(crate) use sizing::{FLEET_SIZE, Shortfall, Sizing};
pub(crate) use sweep::{Contest, Sweep};
pub use verdict::{Standing, Verdict};
