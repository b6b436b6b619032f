//! What a rollout counts for the stages that it does not play.

use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;

/// An estimate of the discounted cost from a belief on, its own stage included.
pub trait TerminalCost: Send + Sync {
    /// Pushes a cost for each of `beliefs`.
    fn estimate(&self, pipeline: &Pipeline, beliefs: &[Belief], costs: &mut Vec<f64>);
}

/// Nothing counts after the rollout.
#[derive(Debug, Clone, Copy)]
pub struct NoCost;

impl TerminalCost for NoCost {
    fn estimate(&self, _: &Pipeline, beliefs: &[Belief], costs: &mut Vec<f64>) {
        costs.extend(beliefs.iter().map(|_| 0.0));
    }
}

/// The last stage's cost, for ever.
#[derive(Debug, Clone, Copy)]
pub struct StageCost;

impl TerminalCost for StageCost {
    fn estimate(&self, pipeline: &Pipeline, beliefs: &[Belief], costs: &mut Vec<f64>) {
        costs.extend(beliefs.iter().map(|belief| belief.stage_cost(pipeline) / (1.0 - pipeline.discount())));
    }
}
