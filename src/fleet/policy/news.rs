//! The UAVs and the nodes that an instant concerns, so that a policy need not look at all of them.

use crate::fleet::model::ids::{NodeId, UavId};
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::uav::Event;
use crate::fleet::simulation::view::View;

#[derive(Debug, Clone, Default)]
pub(super) struct News {
    uavs: Vec<UavId>,
    /// Where a customer has begun to wait, the first last.
    pub nodes: Vec<NodeId>,
    turn: usize,
    placed: u64,
}

impl News {
    /// Adds the present instant's. The UAV to which a customer was left may go elsewhere, so while any is idle, the
    /// nodes with customers whom nobody flies to also take turns, one in each instant.
    #[inline(always)]
    pub fn read(&mut self, view: &View) {
        let (scenario, waiting) = (view.scenario(), view.nodes_with_customers());
        if std::mem::replace(&mut self.placed, view.placed()) != view.placed() {
            self.nodes.extend(waiting);
        }
        if view.idle_count() > 0 && !view.unanswered().is_empty() {
            self.turn = loop {
                self.turn = if self.turn + 1 < waiting.len() { self.turn + 1 } else { 0 };
                if view.unanswered().contains(waiting[self.turn]) {
                    break self.turn;
                }
            };
            self.nodes.push(waiting[self.turn]);
        }
        for &event in view.events().iter().rev() {
            let stage = match event {
                Event::Arrived(route) => Some(scenario.demand().routes()[route].stage),
                Event::Finished(uav, order) => {
                    if order == Action::Refuel && scenario.operations().limits_chargers {
                        self.offer_charger(view, view.uavs()[uav].position.node);
                    }
                    self.uavs.push(uav);
                    scenario.stage_after(order)
                }
                Event::Docked(uav) if !view.nodes_with_calls().is_empty() => {
                    self.uavs.push(uav);
                    None
                }
                _ => None,
            };
            let node = stage.map(|stage| scenario.demand().stages()[stage].node);
            self.nodes.extend(node.filter(|node| self.nodes.last() != Some(node)));
        }
    }

    /// The next UAV that has finished an order, reached a deadline or docked, and can still be given an order.
    #[inline(always)]
    pub fn next_uav(&mut self, view: &View) -> Option<UavId> {
        std::iter::from_fn(|| self.uavs.pop()).find(|&uav| view.can_order(uav))
    }

    #[cold]
    fn offer_charger(&mut self, view: &View, station: NodeId) {
        let could_use = |&&uav: &&UavId| view.uavs()[uav].position.fuel < view.scenario().tank();
        self.uavs.extend(view.busy_and_idle_at(station).1.iter().rfind(could_use));
    }
}
