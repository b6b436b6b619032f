//! The transitions read backwards, to find the ways to a set of states.

use std::collections::VecDeque;

use crate::mdp::explicit::Transitions;

/// For each state, the actions that can lead to it.
pub(in crate::mdp) struct Routes<'a> {
    pub transitions: &'a Transitions,
    /// For each action, its state.
    owners: Vec<u32>,
    /// For each state, and one beyond the last, its first entry in `entries`.
    first_entries: Vec<u32>,
    entries: Vec<u32>,
}

impl<'a> Routes<'a> {
    pub fn new(transitions: &'a Transitions) -> Self {
        let (states, actions) = (0..transitions.states(), 0..transitions.action_count());
        let owners = states.flat_map(|state| transitions.actions(state).map(move |_| state as u32)).collect();
        let mut first_entries = vec![0_u32; transitions.states() + 1];
        for &target in actions.clone().flat_map(|action| transitions.outcomes(action).0) {
            first_entries[target as usize] += 1;
        }
        for state in 0..transitions.states() {
            first_entries[state + 1] += first_entries[state];
        }
        let mut entries = vec![0; transitions.outcome_count()];
        for action in actions.rev() {
            for &target in transitions.outcomes(action).0 {
                first_entries[target as usize] -= 1;
                entries[first_entries[target as usize] as usize] = action as u32;
            }
        }
        Self { transitions, owners, first_entries, entries }
    }

    pub fn owner(&self, action: usize) -> usize {
        self.owners[action] as usize
    }

    pub fn actions_into(&self, state: usize) -> impl Iterator<Item = usize> {
        let range = self.first_entries[state] as usize..self.first_entries[state + 1] as usize;
        self.entries[range].iter().map(|&action| action as usize)
    }

    /// Adds to `reached` every state from which allowed actions can lead there. `choose` hears of each, with
    /// the action that is likeliest to bring it closer.
    pub fn extend(
        &self,
        reached: &mut [bool],
        is_allowed: impl Fn(usize) -> bool,
        mut choose: impl FnMut(usize, usize),
    ) {
        let mut open: VecDeque<usize> = (0..reached.len()).filter(|&state| reached[state]).collect();
        while let Some(target) = open.pop_front() {
            for action in self.actions_into(target) {
                let state = self.owner(action);
                if reached[state] || !is_allowed(action) {
                    continue;
                }
                let chance = |action: usize| -> f64 {
                    let (targets, chances) = self.transitions.outcomes(action);
                    targets
                        .iter()
                        .zip(chances)
                        .filter(|(next, _)| reached[**next as usize])
                        .map(|(_, p)| p)
                        .sum()
                };
                let allowed = self.transitions.actions(state).filter(|&action| is_allowed(action));
                let likeliest =
                    allowed.map(|action| (chance(action), action)).max_by(|a, b| a.0.total_cmp(&b.0));
                choose(state, likeliest.map_or(action, |(_, action)| action));
                reached[state] = true;
                open.push_back(state);
            }
        }
    }

    /// For each state, whether it is terminal.
    pub fn terminals(&self) -> Vec<bool> {
        (0..self.transitions.states()).map(|state| self.transitions.actions(state).is_empty()).collect()
    }
}
