//! The pipeline. The observation is the robot's exact belief, and the reward is less a stage's expected cost.

use super::episode::{Environment, Episode, Outcome, Spaces};
use crate::engine::Seed;
use crate::pipeline::policy::{Greedy, Rule, quantile};
use crate::pipeline::{Action, Belief, Pipeline};

/// Episodes from the priors. An observation is 1 at the robot's segment, and then each segment's chance of
/// each level. The actions are left, right and fix.
#[derive(Debug, Clone)]
pub struct PipelineEnvironment {
    pipeline: Pipeline,
    horizon: u64,
}

struct Patrol<'a> {
    pipeline: &'a Pipeline,
    belief: Belief,
    seed: Seed,
    steps_left: u64,
}

impl PipelineEnvironment {
    /// An episode is cut off, at the latest, where no further cost could show.
    pub fn new(pipeline: Pipeline, horizon: Option<u64>) -> Self {
        Self { horizon: horizon.unwrap_or(u64::MAX).min(pipeline.horizon().into()), pipeline }
    }
}

impl Environment for PipelineEnvironment {
    fn spaces(&self) -> Spaces {
        let observation = self.pipeline.segments() * (1 + self.pipeline.levels());
        Spaces { observation, states: None, actions: Action::ALL.len(), discount: self.pipeline.discount() }
    }

    fn begin(&self, seed: Seed) -> Box<dyn Episode + '_> {
        let pipeline = &self.pipeline;
        let mut patrol = Patrol { pipeline, belief: Belief::prior(pipeline), seed, steps_left: self.horizon };
        patrol.look();
        Box::new(patrol)
    }
}

impl Patrol<'_> {
    fn look(&mut self) {
        self.belief.observe_by(self.pipeline, |segment, look| quantile(self.seed, segment, look));
    }
}

impl Episode for Patrol<'_> {
    fn step(&mut self, action: usize) -> Outcome {
        let mut cost = self.belief.stage_cost(self.pipeline);
        self.belief.act(self.pipeline, Action::ALL[action]);
        self.look();
        self.steps_left -= 1;
        let terminated = self.belief.is_settled(self.pipeline);
        if terminated {
            // Even a sound segment may have a cost, and then has it for ever.
            cost += self.pipeline.discount() * self.belief.neglect_cost(self.pipeline);
        }
        Outcome { reward: -cost, elapsed: 1.0, terminated, truncated: self.steps_left == 0 && !terminated }
    }

    fn observe(&self, observation: &mut [f32], legal: &mut [bool]) {
        let (position, beliefs) = observation.split_at_mut(self.pipeline.segments());
        position[self.belief.position()] = 1.0;
        let chances = self.belief.forecasts(self.pipeline).flat_map(|forecast| forecast.chances());
        beliefs.iter_mut().zip(chances).for_each(|(entry, &chance)| *entry = chance as f32);
        legal.fill(true);
    }

    fn advice(&self) -> usize {
        Greedy.action(self.pipeline, &self.belief) as usize
    }
}
