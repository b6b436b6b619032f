//! The least that a segment could cost if the robot had nothing else to do.

use crate::pipeline::belief::Belief;
use crate::pipeline::forecast::Origin;
use crate::pipeline::model::Pipeline;

/// A generous allowance for rounding, as a share of a cost.
pub(super) const ROUNDING: f64 = 1e-12;

#[derive(Debug, Clone)]
pub(super) struct Alone {
    /// For each level, the best cost with the robot always there, less the cost of neglect.
    pub changes: Vec<f64>,
}

impl Alone {
    pub fn new(pipeline: &Pipeline) -> Self {
        let (costs, discount) = (pipeline.costs(), pipeline.discount());
        let chance = |level: usize| pipeline.worsening().get(level).copied().unwrap_or(0.0);
        // Rising from 0, every iterate is below the best cost.
        let mut best = vec![0.0; costs.len() + 1];
        for _ in 0..2 * pipeline.horizon() {
            let onward = |best: &[f64], level: usize| {
                (1.0 - chance(level)) * best[level] + chance(level) * best[level + 1]
            };
            for level in (0..costs.len()).rev() {
                best[level] = costs[level] + discount * onward(&best, level).min(onward(&best, 0));
            }
        }
        let change = |level: usize| best[level] - pipeline.forecast(Origin::seen(level), 0).neglect_cost();
        Self { changes: (0..costs.len()).map(change).collect() }
    }

    /// No policy costs less from `belief`, since none reaches a segment sooner than by walking straight there.
    pub fn lower_bound(&self, pipeline: &Pipeline, belief: &Belief) -> f64 {
        let change = |segment: usize| {
            let distance = segment.abs_diff(belief.position()) as u32;
            let on_arrival = pipeline.forecast(belief.origin(segment), belief.age(segment) + distance);
            pipeline.discount().powi(distance as i32) * on_arrival.mean(&self.changes)
        };
        let neglect = belief.neglect_cost(pipeline);
        (neglect * (1.0 - ROUNDING) + (0..pipeline.segments()).map(change).sum::<f64>()).max(0.0)
    }
}
