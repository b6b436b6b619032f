//! An MDP with each end component of free actions merged into one node.
//!
//! Within such a component any state leads to any other for nothing, so all have one value: that of the best
//! way out, or 0 for staying.

use super::components::end_components;
use super::routes::Routes;
use crate::mdp::explicit::Transitions;

pub(super) struct Merged<'a> {
    /// Between nodes. The last node is a terminal one of its own, to which staying leads.
    pub transitions: Transitions,
    /// What staying is charged; 0 if there is nowhere to stay.
    pub fee: f64,
    original: Routes<'a>,
    /// For each original action, whether it is free and stays within its component.
    is_inner: Vec<bool>,
    nodes: Vec<usize>,
    /// For each node but the last, its first state.
    first_states: Vec<usize>,
    /// For each action between nodes, the original one. Staying has one of the inner actions.
    origins: Vec<usize>,
}

impl<'a> Merged<'a> {
    pub fn new(whole: &'a Transitions, fee: f64) -> Self {
        let original = Routes::new(whole);
        let components = end_components(&original, |action| whole.reward(action) == 0.0);
        let (mut is_inner, mut component_of) =
            (vec![false; whole.action_count()], vec![None; whole.states()]);
        for component in &components {
            component.actions.iter().for_each(|&action| is_inner[action] = true);
            component.states.iter().for_each(|&state| component_of[state] = Some(component));
        }
        let (mut nodes, mut first_states) = (Vec::with_capacity(whole.states()), Vec::new());
        for (state, component) in component_of.iter().enumerate() {
            match component.map(|component| component.states[0]).filter(|&first| first < state) {
                Some(first) => nodes.push(nodes[first]),
                None => {
                    nodes.push(first_states.len());
                    first_states.push(state);
                }
            }
        }

        let (mut transitions, mut origins) = (Transitions::default(), Vec::new());
        for first in &first_states {
            let members =
                component_of[*first].map_or(std::slice::from_ref(first), |component| &component.states);
            for action in
                members.iter().flat_map(|&state| whole.actions(state)).filter(|&action| !is_inner[action])
            {
                transitions.copy_action(whole, action, |target| nodes[target]);
                origins.push(action);
            }
            if let Some(component) = component_of[*first] {
                transitions.add_outcome(first_states.len(), 1.0);
                transitions.end_action(-fee);
                origins.push(component.actions[0]);
            }
            transitions.end_state();
        }
        transitions.end_state();
        let fee = if components.is_empty() { 0.0 } else { fee };
        Self { transitions, fee, original, is_inner, nodes, first_states, origins }
    }

    pub fn node(&self, state: usize) -> usize {
        self.nodes[state]
    }

    /// A state by which to name the node.
    pub fn state(&self, node: usize) -> usize {
        self.first_states[node]
    }

    /// The original policy for one between nodes: each component makes for the state whose action was chosen.
    pub fn expand(&self, by_node: &[Option<usize>]) -> Vec<Option<usize>> {
        let mut policy = vec![None; self.nodes.len()];
        for action in by_node.iter().flatten().map(|&action| self.origins[action]) {
            policy[self.original.owner(action)] = Some(action);
        }
        let mut is_chosen: Vec<bool> = policy.iter().map(Option::is_some).collect();
        self.original.extend(
            &mut is_chosen,
            |action| self.is_inner[action],
            |state, action| policy[state] = Some(action),
        );
        policy
    }
}
