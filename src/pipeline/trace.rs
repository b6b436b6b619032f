//! One episode, recorded to be looked at.

use serde::{Deserialize, Serialize};

use super::belief::{Action, Belief};
use super::model::Pipeline;
use super::policy::{Policy, quantile};
use crate::engine::Seed;

/// The most segments times stages that are recorded.
const MOST_CELLS: usize = 40_000;

/// A stage of an episode, as the robot is about to act.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TraceStage {
    /// The robot's segment.
    pub position: usize,
    /// What it does.
    pub action: Action,
    /// Each segment's expected level of damage, to two decimals.
    pub levels: Vec<f64>,
}

/// The start of an episode with the luck of `seed`, which is the same for every policy.
pub(super) fn trace(pipeline: &Pipeline, policy: &dyn Policy, seed: Seed) -> Vec<TraceStage> {
    let (mut belief, mut stages) = (Belief::prior(pipeline), Vec::new());
    let (random, levels): (_, Vec<f64>) =
        (&mut seed.named("policy").stream(), (0..pipeline.levels()).map(|level| level as f64).collect());
    for _ in 0..(MOST_CELLS / pipeline.segments())
        .min(6 * pipeline.segments())
        .min(pipeline.horizon() as usize)
        .max(1)
    {
        belief.observe_by(pipeline, |segment, look| quantile(seed, segment, look));
        let mut actions = Vec::new();
        policy.act(pipeline, std::slice::from_ref(&belief), random, &mut actions);
        let levels = belief
            .forecasts(pipeline)
            .map(|forecast| (100.0 * forecast.mean(&levels)).round() / 100.0)
            .collect();
        stages.push(TraceStage { position: belief.position(), action: actions[0], levels });
        if belief.is_settled(pipeline) {
            break;
        }
        belief.act(pipeline, actions[0]);
    }
    stages
}
