//! End components: sets of states among which a policy can stay for ever, visiting them all.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::routes::Routes;
use crate::mdp::bounds::Bounds;
use crate::mdp::explicit::Transitions;

/// A maximal end component. Both lists are sorted.
pub(super) struct EndComponent {
    pub states: Vec<usize>,
    /// The actions that cannot lead out of it.
    pub actions: Vec<usize>,
}

impl EndComponent {
    /// The range of its actions' rewards.
    pub fn rewards(&self, transitions: &Transitions) -> Bounds {
        let rewards = self.actions.iter().map(|&action| Bounds::exactly(transitions.reward(action)));
        rewards.fold(Bounds::EMPTY, Bounds::join)
    }

    /// The component as an MDP of its own.
    pub fn alone(&self, whole: &Transitions) -> Transitions {
        let (mut part, mut actions) = (Transitions::default(), self.actions.iter().peekable());
        for &state in &self.states {
            while let Some(&action) = actions.next_if(|action| whole.actions(state).contains(action)) {
                part.copy_action(whole, action, |target| {
                    self.states.partition_point(|&other| other < target)
                });
            }
            part.end_state();
        }
        part
    }
}

/// The maximal end components that can be formed with the allowed actions.
pub(super) fn end_components(routes: &Routes, is_allowed: impl Fn(usize) -> bool) -> Vec<EndComponent> {
    let transitions = routes.transitions;
    let mut is_kept: Vec<bool> = (0..transitions.action_count()).map(is_allowed).collect();
    let mut group_of = vec![0; transitions.states()];
    loop {
        drop_ways_into_traps(routes, &mut is_kept);
        let groups = strong_groups(routes, &is_kept);
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|state| group_of[state.index()] = number);
        }
        let mut has_changed = false;
        for (action, is_kept) in is_kept.iter_mut().enumerate().filter(|(_, is_kept)| **is_kept) {
            let own = group_of[routes.owner(action)];
            *is_kept = transitions.outcomes(action).0.iter().all(|&target| group_of[target as usize] == own);
            has_changed |= !*is_kept;
        }
        if has_changed {
            continue;
        }
        let component = |group: Vec<NodeIndex>| {
            let mut states: Vec<usize> = group.into_iter().map(NodeIndex::index).collect();
            states.sort_unstable();
            let actions = states.iter().flat_map(|&state| transitions.actions(state));
            EndComponent { actions: actions.filter(|&action| is_kept[action]).collect(), states }
        };
        return groups.into_iter().map(component).filter(|component| !component.actions.is_empty()).collect();
    }
}

fn strong_groups(routes: &Routes, is_kept: &[bool]) -> Vec<Vec<NodeIndex>> {
    let transitions = routes.transitions;
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = (0..transitions.states()).map(|_| graph.add_node(())).collect();
    let mut last_source = vec![usize::MAX; nodes.len()];
    for action in (0..is_kept.len()).filter(|&action| is_kept[action]) {
        let source = routes.owner(action);
        for &target in transitions.outcomes(action).0 {
            if std::mem::replace(&mut last_source[target as usize], source) != source {
                graph.add_edge(nodes[source], nodes[target as usize], ());
            }
        }
    }
    // Unlike Tarjan's, this search does not recurse, so a long chain cannot overflow the stack.
    kosaraju_scc(&graph)
}

/// A state that cannot be left shares a component with no other. Following that up here spares a long chain
/// one search of the graph for each of its states.
fn drop_ways_into_traps(routes: &Routes, is_kept: &mut [bool]) {
    let transitions = routes.transitions;
    let leaves =
        |state: usize, action: usize| transitions.outcomes(action).0.iter().any(|&to| to as usize != state);
    let ways_out =
        |state| transitions.actions(state).filter(|&action| is_kept[action] && leaves(state, action)).count();
    let mut ways_out: Vec<usize> = (0..transitions.states()).map(ways_out).collect();
    let mut traps: Vec<usize> = (0..ways_out.len()).filter(|&state| ways_out[state] == 0).collect();
    while let Some(trap) = traps.pop() {
        for action in routes.actions_into(trap) {
            let state = routes.owner(action);
            if state != trap && std::mem::take(&mut is_kept[action]) {
                ways_out[state] -= 1;
                traps.extend((ways_out[state] == 0).then_some(state));
            }
        }
    }
}
