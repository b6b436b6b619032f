//! The models as environments with numbered actions and observations of a fixed size, as Gymnasium wants them.

mod batch;
mod episode;
mod fleet;
mod mdp;
mod pipeline;

pub use batch::{Batch, Sheets, Turn};
pub use episode::{Environment, Episode, Outcome, Spaces};
pub use fleet::{Encoding, FleetEnvironment};
pub use mdp::MdpEnvironment;
pub use pipeline::PipelineEnvironment;
