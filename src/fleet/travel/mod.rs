//! What it takes to get from here to there: along the sections, or straight.

pub(super) mod flight;
pub(super) mod interface;
pub(super) mod node_set;
mod search;
pub(super) mod sections;
pub(super) mod straight;
mod zones;

pub use search::Way;
