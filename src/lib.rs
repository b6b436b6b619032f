//! Simulates fleets of escort UAVs, and measures how far each policy is from the optimum.

pub mod commands;
pub mod engine;
mod error;
pub mod experiment;
pub mod fleet;
pub mod mdp;
pub mod progress;
pub mod report;
pub mod stats;
pub mod store;

pub use error::{Error, Result};
