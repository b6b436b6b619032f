//! Simulates fleets of escort UAVs, solves them exactly, and measures how far each policy is from the optimum.
//!
//! A [`Scenario`](fleet::Scenario) is read and checked once. The solver turns it into a table with proven
//! bounds on the best reward rate, and an [`Evaluation`](fleet::Evaluation) runs any policies on the same
//! customers:
//!
//! ```
//! use skyrelay::fleet::{Contender, Evaluation, FleetMdp, Greedy, RunOptions, Scenario};
//! use skyrelay::progress::Silent;
//!
//! let scenario = Scenario::read("scenarios/star.json")?;
//! let table = FleetMdp::new(&scenario)?.solve(Default::default(), &Silent)?;
//!
//! let policies = [
//!     Contender::new("mdp", |_| table.policy()),
//!     Contender::new("greedy", |_| Greedy::default()),
//! ];
//! let options = RunOptions { horizon: Some(10_000.0), ..Default::default() };
//! let comparison = Evaluation::new(&scenario, options)?.with_optimum(table.optimum()).compare(&policies)?;
//!
//! let lead = comparison.differences[0].reward_rate.unwrap();
//! assert!(lead.mean > 0.0 && lead.is_significant());
//! # Ok::<(), skyrelay::Error>(())
//! ```
//!
//! To write a policy, implement [`Policy`](fleet::Policy). To drive the simulation yourself, step a
//! [`Simulation`](fleet::Simulation). Parallel work runs on the current rayon pool, and no result depends on
//! its size.

pub mod cli;
pub mod commands;
pub mod engine;
pub mod environment;
mod error;
pub mod experiment;
pub mod fleet;
pub mod grid;
pub mod import;
pub mod mdp;
pub mod pipeline;
pub mod progress;
pub mod report;
pub mod stats;
pub mod store;
pub mod study;

pub use error::{Error, Result};
