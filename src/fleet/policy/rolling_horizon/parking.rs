//! Where a UAV with no step waits for the next customer.

use super::objective::{Objective, ticks};
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure, Position};
use crate::fleet::simulation::approach::LOW_TANK;
use crate::fleet::simulation::view::View;

/// Bounds on the work of one choice: the nearest places, and the routes that stand for all.
const PLACES: usize = 12;
const ROUTES: usize = 16;
/// The time counted for a customer who is out of reach, in cycles.
const OUT_OF_REACH_CYCLES: f64 = 3.0;

/// Time spent flying to park never weighs more than this, however large the fleet.
const HIGHEST_WEIGHT: f64 = 0.6;

#[derive(Debug)]
pub(super) struct Parking<'a> {
    objective: &'a Objective,
    /// The first stages of some routes, each with the share of all customers that it stands for.
    routes: Vec<(StageId, f64)>,
}

impl<'a> Parking<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        let demand = objective.scenario.demand();
        let (mut routes, mut sum, mut taken) = (Vec::new(), 0.0, 0.0);
        for route in demand.routes().iter().filter(|route| route.rate > 0.0) {
            sum += route.rate / demand.rate();
            if (sum * ROUTES as f64).round() > (taken * ROUTES as f64).round() {
                routes.push((route.stage, sum - std::mem::replace(&mut taken, sum)));
            }
        }
        Self { objective, routes }
    }

    /// What the idle `uav` does.
    pub fn action(&self, view: &View, uav: UavId) -> Action {
        let (scenario, at) = (view.scenario(), view.uavs()[uav].position);
        let usual = view.at_leisure(uav);
        if !view.has_pilot(uav) || usual == Action::Refuel {
            return usual;
        }
        let weight = (self.objective.settings.parking_weight * scenario.uavs() as f64).min(HIGHEST_WEIGHT);
        let stations = scenario.travel().stations_near(at.node).iter().map(|flight| flight.node);
        let near = scenario
            .nearby(at.node)
            .iter()
            .map(|way| way.node)
            .take(if scenario.operations().limits_landing { 0 } else { PLACES });
        let starts = self.routes.iter().map(|&(stage, _)| scenario.demand().stages()[stage].node);
        let fly = |node: NodeId| Action::FlyTo(node, scenario.tank().scaled(LOW_TANK));
        let can_stay =
            |&node: &NodeId| !scenario.must_hover(node) && node != at.node && view.has_pad(uav, node);
        let no_queue = |&station: &NodeId| view.charger_wait(station) == Time::ZERO;
        let others = stations
            .filter(no_queue)
            .map(Action::RefuelAt)
            .chain(near.chain(starts).filter(can_stay).map(fly));
        let mut best = (f64::INFINITY, usual);
        for action in [usual].into_iter().chain(others) {
            if let Ok(step) = view.check(uav, action)
                && weight * ticks(step.cost.time) < best.0
            {
                let cost = weight * ticks(step.cost.time) + self.response(view, uav, step.end);
                best = if cost < best.0 { (cost, action) } else { best };
            }
        }
        best.1
    }

    /// The mean time in which a new customer would be served, with `uav` standing at `at`.
    fn response(&self, view: &View, uav: UavId, at: Position) -> f64 {
        let own = |stage| self.response_to(view, uav, Departure::at(at, false), stage);
        self.routes.iter().map(|&(stage, share)| share * own(stage)).sum()
    }

    /// With a price on a hand-off, if that is sooner than a stop for fuel.
    fn response_to(&self, view: &View, uav: UavId, from: Departure, stage: StageId) -> f64 {
        let (objective, need) = (self.objective, view.scenario().need(stage, None));
        if let Some(approach) = view.approach_from(from, need) {
            return ticks(approach.time);
        }

        let in_part =
            view.approach_from(from, need.barely()).map(|approach| ticks(approach.time) + objective.handoff);
        let when_full = view.approach_by_charger(uav, from, need).map(|approach| ticks(approach.time));
        in_part.into_iter().chain(when_full).fold(OUT_OF_REACH_CYCLES * objective.cycle, f64::min)
    }
}
