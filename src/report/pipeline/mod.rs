//! Reports on pipelines.

mod check;
mod comparison;

pub use check::PipelineCheck;
pub use comparison::PipelineComparison;
