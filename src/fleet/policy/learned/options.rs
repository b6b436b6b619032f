//! The options at one decision, as a learner and a learned policy both see them.

use crate::fleet::model::ids::UavId;
use crate::fleet::policy::greedy::Greedy;
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::view::View;

/// What an idle UAV may do, and which of it `greedy` would.
#[derive(Debug, Clone, Default)]
pub(super) struct Options {
    /// Each action with where it ends.
    pub list: Vec<(Action, Position)>,
    pub guide: usize,
    greedy: Greedy,
}

impl Options {
    #[inline]
    pub fn fill(&mut self, view: &View, uav: UavId) {
        let advice = view.first_step(uav, self.greedy.decide(view, uav));
        self.list.clear();
        // At a standstill the last UAV to be asked must start, unless it can be of no use. None hovers.
        let may_rest = advice.is_wait() || view.next_to_ask(Some(uav)).is_some() || !view.is_at_standstill();
        if may_rest && !view.scenario().must_hover(view.uavs()[uav].position.node) {
            self.list.push((Action::Wait, view.uavs()[uav].position));
        }
        view.legal_jobs(uav).for_each(|(action, step)| self.list.push((action, step.end)));
        self.guide =
            self.list.iter().position(|&(action, _)| action == advice).expect("greedy keeps the rules");
    }
}

/// Turns options into what a learner takes in: keys or features.
pub(super) trait Perception {
    fn perceive(&mut self, view: &View, uav: UavId, options: &Options);
}
