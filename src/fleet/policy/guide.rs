//! Asking every idle UAV, with `greedy`'s answer at hand.

use super::greedy::Greedy;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::view::View;

/// Names first the UAVs that [`Greedy`] would ask, which may be busy, and then every other idle one. Whoever always takes its
/// advice acts exactly as `greedy` does.
#[derive(Debug, Clone, Default)]
pub struct Guide {
    greedy: Greedy,
    advice: Option<Action>,
}

impl Policy for Guide {
    #[inline]
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        let is_greedys_turn = last.is_none() || self.advice.is_some();
        if is_greedys_turn && let Some(uav) = self.greedy.next_uav(view, last) {
            self.advice = Some(self.greedy.decide(view, uav));
            return Some(uav);
        }
        self.advice = None;
        if view.idle_count() == 0 { None } else { view.next_to_ask(last.filter(|_| !is_greedys_turn)) }
    }

    fn decide(&mut self, _: &View, _: UavId) -> Action {
        self.advice()
    }
}

impl Guide {
    /// What `greedy` would have the UAV that was last named do.
    #[inline]
    pub fn advice(&self) -> Action {
        self.advice.unwrap_or(Action::Wait)
    }
}
