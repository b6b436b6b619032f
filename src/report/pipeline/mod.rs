//! Reports on pipelines.

mod check;
mod comparison;
mod solution;
mod training;

pub use check::PipelineCheck;
pub use solution::PipelineSolution;
pub use training::PipelineTraining;
