//! Markov decision processes in general: what a model supplies, and the solvers that iterate on it.

mod average;
mod bounds;
mod gain_search;
mod stopping;

pub use average::{AverageModel, AverageSolution, Change, solve_average};
pub use bounds::Bounds;
pub use stopping::Stopping;
