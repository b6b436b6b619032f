//! Estimates with intervals, and histograms of waits.

mod estimate;
mod histogram;

pub use estimate::{Estimate, Ratio};
pub use histogram::TimeHistogram;
