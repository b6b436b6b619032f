//! Many runs of one policy, a stage at a time, so that the policy sees them as a batch.

use super::acting::Policy;
use super::terminal_cost::TerminalCost;
use crate::engine::{Seed, Stream};
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// The quantile that a run with this seed meets on its so-manyth look at a segment, whatever its policy.
#[inline(always)]
pub fn quantile(seed: Seed, segment: usize, look: u16) -> f64 {
    (seed.numbered((segment as u64) << 16 | u64::from(look)).bits() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Runs that each start from a belief of their own. Their storage is kept from one use to the next.
///
/// A stage is charged its expected cost given all that was seen, which has the same mean as the true cost and
/// far less noise.
#[derive(Debug, Default)]
pub struct Runs {
    /// Those that are still going come first.
    beliefs: Vec<Belief>,
    numbers: Vec<usize>,
    going: usize,
    costs: Vec<f64>,
    actions: Vec<Action>,
    estimates: Vec<f64>,
}

impl Runs {
    /// Forgets every run.
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.costs.clear();
        self.going = 0;
    }

    /// Adds `copies` runs from `belief`. Runs are numbered in the order added.
    pub fn add(&mut self, pipeline: &Pipeline, belief: &Belief, copies: usize) {
        let neglect_cost = belief.neglect_cost(pipeline);
        for _ in 0..copies {
            match self.beliefs.get_mut(self.going) {
                Some(spare) => spare.clone_from(belief),
                None => self.beliefs.push(belief.clone()),
            }
            self.numbers.push(self.going);
            self.costs.push(neglect_cost);
            self.going += 1;
        }
    }

    /// Lets the robot look where it stands, in the runs from number `first` on. None may have been followed.
    pub fn observe_from(
        &mut self,
        first: usize,
        pipeline: &Pipeline,
        luck: impl Fn(usize, usize, u16) -> f64,
    ) {
        for run in first..self.going {
            self.costs[run] +=
                self.beliefs[run].observe_by(pipeline, |segment, look| luck(run, segment, look));
        }
    }

    /// Follows `policy` for `stages`, adds the `terminal` cost, and gives each run's discounted cost. `luck`
    /// gives the quantile for a run, a segment and a number of looks.
    pub fn follow(
        &mut self,
        pipeline: &Pipeline,
        (policy, stages, terminal): (&dyn Policy, u32, &dyn TerminalCost),
        luck: impl Fn(usize, usize, u16) -> f64,
        random: &mut Stream,
    ) -> &[f64] {
        let mut weight = 1.0;
        self.retire_settled(pipeline);
        for _ in 0..stages {
            if self.going == 0 {
                break;
            }
            self.actions.clear();
            policy.act(pipeline, &self.beliefs[..self.going], random, &mut self.actions);
            assert_eq!(self.actions.len(), self.going, "a policy gives one action for each belief");
            weight *= pipeline.discount();
            for ((belief, &run), &action) in self.beliefs.iter_mut().zip(&self.numbers).zip(&self.actions) {
                let change = belief.act(pipeline, action)
                    + belief.observe_by(pipeline, |segment, look| luck(run, segment, look));
                self.costs[run] += weight * change;
            }
            self.retire_settled(pipeline);
        }
        self.estimates.clear();
        terminal.estimate(pipeline, &self.beliefs[..self.going], &mut self.estimates);
        for ((belief, &run), estimate) in self.beliefs.iter().zip(&self.numbers).zip(&self.estimates) {
            self.costs[run] += weight * (estimate - belief.neglect_cost(pipeline));
        }
        &self.costs
    }

    /// A settled run's cost is already exact.
    fn retire_settled(&mut self, pipeline: &Pipeline) {
        for index in (0..self.going).rev() {
            if self.beliefs[index].is_settled(pipeline) {
                self.going -= 1;
                self.beliefs.swap(index, self.going);
                self.numbers.swap(index, self.going);
            }
        }
    }
}
