//! Markov decision processes in general: what a model supplies, and the solvers that iterate on it.

mod bounds;

pub use bounds::Bounds;
