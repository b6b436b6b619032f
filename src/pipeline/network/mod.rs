//! Networks for the pipeline: a terminal cost, and a policy from approximate policy iteration.

mod cost;
mod features;
mod iteration;
mod perceptron;
mod saved;

pub use cost::{CostFit, CostNetwork, CostSettings};
pub use iteration::{Iteration, IterationSettings, PolicyNetwork};
pub use saved::Network;
