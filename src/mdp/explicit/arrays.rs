//! An MDP from arrays of numbers.

use super::checks::{check_reward, check_sum};
use super::listed::ExplicitMdp;
use super::transitions::Transitions;
use crate::error::require;
use crate::mdp::criterion::Criterion;
use crate::{Error, Result};

/// The feasible pairs of a state and an action, in any order, with their transitions as compressed sparse rows.
#[derive(Debug, Clone, Copy)]
pub struct Pairs<'a> {
    /// How many states there are.
    pub count: usize,
    /// Each pair's state.
    pub states: &'a [i64],
    /// Each pair's action.
    pub actions: &'a [i64],
    /// Each pair's reward. Minus infinity marks one that is not feasible after all.
    pub rewards: &'a [f64],
    /// Where each pair's outcomes begin, and where the last one's end.
    pub starts: &'a [i64],
    /// Each outcome's state, none twice in a row.
    pub targets: &'a [i32],
    /// Each outcome's probability.
    pub probabilities: &'a [f64],
}

impl ExplicitMdp {
    /// States and actions are named by their numbers. An error names the pair and the cause.
    pub fn from_pairs(pairs: Pairs, criterion: Criterion) -> Result<Self> {
        let Pairs { count, states, actions, rewards, starts, .. } = pairs;
        let lengths = [states.len(), actions.len(), starts.len().saturating_sub(1)];
        require!(lengths == [rewards.len(); 3], "the arrays", "differ in their number of pairs");
        require!(
            pairs.targets.len() < u32::MAX as usize,
            "the arrays",
            "have over 4 billion transitions, the limit"
        );
        require!(count > 0, "the arrays", "have no state");
        let mut order: Vec<usize> =
            (0..rewards.len()).filter(|&pair| rewards[pair] != f64::NEG_INFINITY).collect();
        order.sort_by_key(|&pair| (states[pair], actions[pair]));
        let mut labels = actions.to_vec();
        labels.sort_unstable();
        labels.dedup();

        let (mut transitions, mut action_labels) = (Transitions::default(), Vec::with_capacity(order.len()));
        for own in order.chunk_by(|&a, &b| states[a] == states[b]) {
            let state = states[own[0]];
            require!(
                (0..count as i64).contains(&state),
                "the arrays",
                "name state {state}, but have {count} states"
            );
            if state != transitions.states() as i64 {
                break;
            }
            for (nth, &pair) in own.iter().enumerate() {
                let place = || format!("state {state}, action {}", actions[pair]);
                require!(nth == 0 || actions[own[nth - 1]] != actions[pair], place(), "is given twice");
                pairs.add(pair, &mut transitions).map_err(|cause| Error::at(place(), cause))?;
                action_labels.push(labels.partition_point(|&label| label < actions[pair]) as u32);
            }
            transitions.end_state();
        }
        require!(
            transitions.states() == count,
            format_args!("state {}", transitions.states()),
            "has no feasible action"
        );
        Ok(Self {
            name: "MDP".into(),
            criterion,
            start: 0,
            transitions,
            state_names: (0..count).map(|state| state.to_string().into()).collect(),
            labels: labels.iter().map(|label| label.to_string().into()).collect(),
            action_labels,
        })
    }
}

impl Pairs<'_> {
    fn add(&self, pair: usize, transitions: &mut Transitions) -> Result<(), String> {
        let row = self.starts[pair] as usize..self.starts[pair + 1] as usize;
        let row = self.targets.get(row.clone()).zip(self.probabilities.get(row));
        let (targets, probabilities) = row.ok_or("its row is outside the arrays")?;
        for (&target, &probability) in targets.iter().zip(probabilities) {
            if !(target >= 0 && (target as usize) < self.count && probability >= 0.0) {
                return Err(format!("cannot lead to state {target} with the probability {probability}"));
            }
            transitions.add_outcome(target as usize, probability);
        }
        check_sum(probabilities.iter().sum())?;
        transitions.end_action(check_reward(self.rewards[pair]).map_err(|why| format!("the reward {why}"))?);
        Ok(())
    }
}
