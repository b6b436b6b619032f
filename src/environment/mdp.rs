//! A grid or a general MDP. The observation is the state, and an action is its name's place among all names.

use super::episode::{Environment, Episode, Outcome, Spaces};
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::error::require;
use crate::mdp::ExplicitMdp;

/// Episodes from the start state.
#[derive(Debug, Clone)]
pub struct MdpEnvironment {
    mdp: ExplicitMdp,
    horizon: u64,
}

struct Walk<'a> {
    mdp: &'a ExplicitMdp,
    state: usize,
    steps_left: u64,
    random: Stream,
}

impl MdpEnvironment {
    /// By default an episode is cut off after 1,000 steps.
    pub fn new(mdp: ExplicitMdp, horizon: Option<u64>) -> Result<Self> {
        require!(!mdp.actions(mdp.start()).is_empty(), "start", "has no action, so there is nothing to play");
        require!(mdp.states() <= 1 << f32::MANTISSA_DIGITS, "states", "are over the limit of 16,777,216");
        Ok(Self { mdp, horizon: horizon.unwrap_or(1000) })
    }
}

impl Environment for MdpEnvironment {
    fn spaces(&self) -> Spaces {
        let (states, discount) = (Some(self.mdp.states()), self.mdp.criterion().discount());
        Spaces { observation: 1, states, actions: self.mdp.labels.len(), discount }
    }

    fn begin(&self, seed: Seed) -> Box<dyn Episode + '_> {
        Box::new(Walk {
            mdp: &self.mdp,
            state: self.mdp.start(),
            steps_left: self.horizon,
            random: seed.stream(),
        })
    }
}

impl Walk<'_> {
    fn labels(&self) -> impl Iterator<Item = usize> {
        self.mdp.action_labels[self.mdp.actions(self.state)].iter().map(|&label| label as usize)
    }
}

impl Episode for Walk<'_> {
    fn step(&mut self, label: usize) -> Outcome {
        let place = self.labels().position(|other| other == label).expect("the action is legal");
        let action = self.mdp.actions(self.state).start + place;
        self.state = self.mdp.sample(action, &mut self.random);
        self.steps_left -= 1;
        let terminated = self.mdp.actions(self.state).is_empty();
        Outcome {
            reward: self.mdp.reward(action),
            elapsed: 1.0,
            terminated,
            truncated: self.steps_left == 0 && !terminated,
        }
    }

    fn observe(&self, observation: &mut [f32], legal: &mut [bool]) {
        observation[0] = self.state as f32;
        self.labels().chain([self.advice()]).for_each(|label| legal[label] = true);
    }

    fn advice(&self) -> usize {
        self.labels().min().unwrap_or(0)
    }
}
