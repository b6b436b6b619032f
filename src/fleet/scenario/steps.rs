//! Travel one job at a time, for policies that decide at every node.

use super::action::{Action, Position};
use super::checked::Scenario;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;
use crate::fleet::travel::Way;
use crate::fleet::travel::flight::Spot;

impl Scenario {
    /// The ways along the sections from `node` to the nodes in sight, itself first, in order of time.
    ///
    /// A node comes again for each slower way that saves fuel. Sight is mutual: it is one flying time for
    /// the whole network, which takes in all that a tank reaches or else about 256 nodes.
    #[inline]
    pub fn nearby(&self, node: NodeId) -> &[Way] {
        self.travel().nearby(node)
    }

    /// The shortest order that begins a legal `order` of an idle UAV at `from`. A straight flight is left whole.
    #[inline]
    pub fn first_step(&self, from: Position, order: Action) -> Action {
        let (goal, keep) = match order {
            Action::EscortFor(stage, _) => return Action::Escort(stage),
            Action::RefuelAt(station) if station == from.node => return Action::Refuel,
            _ if self.travel().airspace().is_some() => return order,
            Action::RefuelAt(station) => (station, self.operations().landing.fuel),
            Action::FlyTo(node, keep) => (node, keep.max(self.fuel_to_station(node))),
            _ => return order,
        };
        let (start, mut next) = (Spot::Node(from.node), None);
        let launch = if self.must_hover(from.node) { Fuel::ZERO } else { self.operations().launch.fuel };
        if let Some(flight) = self.travel().flight(start, goal, from.fuel - launch - keep) {
            self.travel().follow(start, flight, |spot, _, _| next = next.or(Some(spot)));
        }
        let mut jobs = self.network().jobs_from(from.node);
        jobs.find(|&job| Some(Spot::Node(self.network().job(job).to)) == next).map_or(order, Action::Fly)
    }

    /// The next step of the quickest way to a full tank, taking a pad for granted; `None` if the tank is full.
    pub fn towards_refuelling(&self, from: Position) -> Option<Action> {
        let mut orders = self.travel().stations_near(from.node).iter().map(|way| Action::RefuelAt(way.node));
        let order = orders.find(|&order| from.fuel < self.tank() && self.transition(from, order).is_ok())?;
        Some(self.first_step(from, order))
    }

    /// The next flight of the quickest way to `goal` without refuelling; `None` if it is there, or lacks the fuel.
    pub fn towards(&self, from: Position, goal: NodeId) -> Option<Action> {
        let order = Action::FlyTo(goal, Fuel::ZERO);
        (from.node != goal && self.transition(from, order).is_ok()).then(|| self.first_step(from, order))
    }

    /// The next flight of the quickest way to a node where a UAV can land, from one where it cannot.
    pub fn towards_landing(&self, from: Position) -> Action {
        let in_sight =
            self.nearby(from.node).iter().map(|way| way.node).filter(|&node| !self.must_hover(node));
        let stations = self.travel().stations_near(from.node).iter().map(|way| way.node);
        in_sight
            .chain(stations)
            .find_map(|node| self.towards(from, node))
            .expect("a UAV can always reach a station")
    }
}
