//! An MDP as lists of states, actions and outcomes.

use std::ops::Range;

use rand::RngExt;

use super::transitions::Transitions;
use crate::engine::Stream;
use crate::mdp::criterion::Criterion;

/// A finite MDP in discrete time. States are numbered in the file's order, and actions across all states.
#[derive(Debug, Clone)]
pub struct ExplicitMdp {
    pub(crate) name: String,
    pub(crate) criterion: Criterion,
    pub(crate) start: usize,
    pub(crate) transitions: Transitions,
    pub(crate) state_names: Vec<Box<str>>,
    /// The distinct names of actions, and for each action the place of its own among them.
    pub(crate) labels: Vec<Box<str>>,
    pub(crate) action_labels: Vec<u32>,
}

impl ExplicitMdp {
    /// The same model, judged by another criterion.
    #[must_use]
    pub fn with_criterion(self, criterion: Criterion) -> Self {
        Self { criterion, ..self }
    }

    /// The label for reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a policy is judged by.
    pub fn criterion(&self) -> Criterion {
        self.criterion
    }

    /// The state in which learners begin.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.transitions.states()
    }

    /// The number of actions, in all states together.
    pub fn action_count(&self) -> usize {
        self.transitions.action_count()
    }

    /// The number of outcomes, of all actions together.
    pub fn transition_count(&self) -> usize {
        self.transitions.outcome_count()
    }

    /// The state's name in the file.
    pub fn state_name(&self, state: usize) -> &str {
        &self.state_names[state]
    }

    /// The state's actions. A terminal state has none.
    #[inline]
    pub fn actions(&self, state: usize) -> Range<usize> {
        self.transitions.actions(state)
    }

    /// The action's name in the file.
    pub fn action_name(&self, action: usize) -> &str {
        &self.labels[self.action_labels[action] as usize]
    }

    /// What the action pays.
    #[inline]
    pub fn reward(&self, action: usize) -> f64 {
        self.transitions.reward(action)
    }

    /// The states that the action can lead to, at least one, and their probabilities, which are above 0.
    #[inline]
    pub fn outcomes(&self, action: usize) -> (&[u32], &[f64]) {
        self.transitions.outcomes(action)
    }

    /// Draws the state that the action leads to.
    #[inline]
    pub fn sample(&self, action: usize, random: &mut Stream) -> usize {
        let (states, chances) = self.outcomes(action);
        let (mut left, mut passed) = (random.random::<f64>(), 0);
        for chance in &chances[..chances.len() - 1] {
            left -= chance;
            passed += usize::from(left >= 0.0);
        }
        states[passed] as usize
    }
}
