//! What `check` says of a grid or a general MDP.

use serde::Serialize;

use crate::grid::GridMap;
use crate::mdp::{Criterion, ExplicitMdp};
use crate::report::forms::Report;
use crate::report::text::{Page, counted};

/// The description of a valid grid or general MDP.
#[derive(Debug, Clone, Serialize)]
pub struct ExplicitCheck {
    scenario: String,
    discount: Criterion,
    start: String,
    states: usize,
    terminal_states: usize,
    actions: usize,
    transitions: usize,
    /// The memory that the model's numbers take.
    bytes: usize,
}

impl ExplicitCheck {
    /// With a `map`, only the cells count as states.
    pub fn new(mdp: &ExplicitMdp, map: Option<&GridMap>) -> Self {
        let states = map.map_or(mdp.states(), GridMap::cells);
        let (actions, transitions) = (mdp.action_count(), mdp.transition_count());
        Self {
            scenario: mdp.name().to_owned(),
            discount: mdp.criterion(),
            start: mdp.state_name(mdp.start()).to_owned(),
            states,
            terminal_states: (0..states).filter(|&state| mdp.actions(state).is_empty()).count(),
            actions,
            transitions,
            bytes: 4 * states + 16 * actions + 12 * transitions,
        }
    }
}

impl Report for ExplicitCheck {
    fn text(&self) -> String {
        let terminal = match self.terminal_states {
            0 => String::new(),
            count => format!(" ({count} terminal)"),
        };
        let mut page = Page::default();
        page.lines([
            self.scenario.clone(),
            format!(
                "{}{terminal}, {} and {} ({:.1} MB)",
                counted(self.states, "state"),
                counted(self.actions, "action"),
                counted(self.transitions, "transition"),
                (self.bytes as f64 / 1e6).max(0.1)
            ),
            format!("Judged by {}; the start is state {}", self.discount, self.start),
        ]);
        page.finish()
    }
}
