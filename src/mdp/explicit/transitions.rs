//! States, actions and outcomes, as compressed sparse rows.

use std::ops::Range;

/// The numbers of an MDP, without its names. It is built in order: outcomes, then their action, then its state.
#[derive(Debug, Clone)]
pub(crate) struct Transitions {
    /// For each state, and one beyond the last, its first action.
    first_actions: Vec<u32>,
    /// For each action, and one beyond the last, its first outcome.
    first_outcomes: Vec<u32>,
    rewards: Vec<f64>,
    targets: Vec<u32>,
    probabilities: Vec<f64>,
}

impl Default for Transitions {
    fn default() -> Self {
        let (first_actions, first_outcomes) = (vec![0], vec![0]);
        Self { first_actions, first_outcomes, rewards: vec![], targets: vec![], probabilities: vec![] }
    }
}

impl Transitions {
    /// Adds an outcome to the action being built, unless it cannot happen.
    pub fn add_outcome(&mut self, target: usize, probability: f64) {
        if probability > 0.0 {
            self.targets.push(target as u32);
            self.probabilities.push(probability);
        }
    }

    /// Closes the action being built, and scales its probabilities to sum to 1.
    pub fn end_action(&mut self, reward: f64) {
        let open = &mut self.probabilities[self.first_outcomes[self.rewards.len()] as usize..];
        let sum: f64 = open.iter().sum();
        open.iter_mut().for_each(|probability| *probability /= sum);
        self.rewards.push(reward);
        self.first_outcomes.push(self.targets.len() as u32);
    }

    /// Adds an action of another MDP, whose states have these numbers here.
    pub fn copy_action(&mut self, other: &Self, action: usize, number: impl Fn(usize) -> usize) {
        let (targets, probabilities) = other.outcomes(action);
        self.targets.extend(targets.iter().map(|&target| number(target as usize) as u32));
        self.probabilities.extend_from_slice(probabilities);
        self.rewards.push(other.reward(action));
        self.first_outcomes.push(self.targets.len() as u32);
    }

    pub fn end_state(&mut self) {
        self.first_actions.push(self.rewards.len() as u32);
    }

    /// Replaces each target by its entry in `numbers`.
    pub fn renumber_targets(&mut self, numbers: &[u32]) {
        self.targets.iter_mut().for_each(|target| *target = numbers[*target as usize]);
    }

    pub fn states(&self) -> usize {
        self.first_actions.len() - 1
    }

    pub fn action_count(&self) -> usize {
        self.rewards.len()
    }

    pub fn outcome_count(&self) -> usize {
        self.targets.len()
    }

    #[inline(always)]
    pub fn actions(&self, state: usize) -> Range<usize> {
        self.first_actions[state] as usize..self.first_actions[state + 1] as usize
    }

    #[inline(always)]
    pub fn reward(&self, action: usize) -> f64 {
        self.rewards[action]
    }

    #[inline(always)]
    pub fn outcomes(&self, action: usize) -> (&[u32], &[f64]) {
        let range = self.first_outcomes[action] as usize..self.first_outcomes[action + 1] as usize;
        (&self.targets[range.clone()], &self.probabilities[range])
    }
}
