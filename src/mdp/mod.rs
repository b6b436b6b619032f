//! Markov decision processes in general: what a model supplies, and the solvers that iterate on it.

mod average;
mod bounds;
mod criterion;
mod explicit;
mod gain_search;
mod leaps;
pub mod learning;
mod stopping;
mod values;

pub use average::{AverageModel, AverageSolution, Change, solve_average};
pub use bounds::Bounds;
pub use criterion::Criterion;
pub use explicit::ExplicitMdp;
pub(crate) use explicit::{MdpFile, Transitions, check_reward};
pub use stopping::Stopping;
pub use values::Values;
pub(crate) use values::usable_memory;
