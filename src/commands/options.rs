//! What the commands that every kind of scenario shares are asked to do.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::host::Host;
use crate::fleet::RunOptions;
use crate::mdp::{Criterion, Method, Stopping};

/// What [`compare`](super::compare) is asked to do.
#[derive(Debug, Clone, Default)]
pub struct CompareOptions {
    /// Built-in names, and files of settings or saved policies. If empty, the built-in ones that suit.
    pub policies: Vec<String>,
    /// The size and seed of the run.
    pub run: RunOptions,
    /// Whether to solve the scenario so as to report gaps, when no policy needs that anyway.
    pub optimum: Optimum,
    /// Whether the folder gets a row for each customer.
    pub customers: bool,
    /// With this, a fleet's results give the share of arrivals who were served with less waiting.
    pub wait_limit: Option<f64>,
    /// Further policies, and where the work is done.
    pub host: Host,
}

/// When to solve a scenario only to know its optimum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Optimum {
    /// If that takes seconds, not minutes.
    #[default]
    Auto,
    /// However long it takes; fail if it cannot be done.
    Always,
    /// Only if a policy needs it.
    Never,
}

/// What [`solve`](super::solve) is asked to do.
#[derive(Debug, Clone, Default)]
pub struct SolveOptions {
    /// By default, the fastest for the scenario's kind.
    pub method: Option<Method>,
    /// By default, the scenario's own, which for a fleet is average reward.
    pub criterion: Option<Criterion>,
    /// When to stop.
    pub stopping: Stopping,
    /// Where to save the table.
    pub output: Option<PathBuf>,
}
