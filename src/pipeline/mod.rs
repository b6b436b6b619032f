//! A robot that walks a pipeline, whose damage it sees only where it stands.

mod belief;
pub mod bounds;
mod episodes;
mod file;
mod forecast;
mod model;
pub mod network;
pub mod policy;
mod sampling;
mod trace;

pub use belief::{Action, Belief};
pub use episodes::{CostDifference, EpisodePlan, PolicyCost, play};
pub(crate) use file::PipelineFile;
pub use forecast::{Forecast, Origin};
pub use model::Pipeline;
pub use sampling::random_belief;
pub use trace::TraceStage;
