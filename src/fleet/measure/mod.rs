//! Observers of a run, and the replications that they measure.

pub(super) mod causes;
pub(super) mod contender;
pub(super) mod evaluation;
mod measures;
pub(super) mod plan;
mod replay;
mod replication;
pub(super) mod results;
mod summary;
pub(super) mod tally;
mod usage;
