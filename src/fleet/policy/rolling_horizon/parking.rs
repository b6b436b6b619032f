//! Where a UAV with no step waits for the next customer.

use super::objective::{Objective, R, ticks};
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure, Need, Position};
use crate::fleet::simulation::view::View;

/// Bounds on the work of one choice: the nearest places, and the routes that stand for all.
const PLACES: usize = 12;
const ROUTES: usize = 16;
/// The time counted for a customer who is out of reach, in cycles.
const OUT_OF_REACH_CYCLES: f64 = 3.0;

#[derive(Debug)]
pub(super) struct Parking<'a> {
    objective: &'a Objective,
    /// The first stages of some routes, each with the share of all customers that it stands for.
    routes: Vec<(StageId, f64)>,
    /// For each of those, the response of the best other UAV.
    others: Vec<f64>,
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
        Self { objective, routes, others: Vec::new() }
    }

    /// What the idle `uav` does.
    pub fn action(&mut self, view: &View, uav: UavId) -> Action {
        let (scenario, at) = (view.scenario(), view.uavs()[uav].position);
        let usual = view.at_leisure(uav);
        if !view.has_pilot(uav) || usual == Action::Refuel && R[8] == 0.0 {
            return usual;
        }
        self.find_others(view, uav);
        let weight = if R[6] > 0.0 {
            self.objective.settings.parking_weight
        } else {
            (self.objective.settings.parking_weight * scenario.uavs() as f64).min(0.6)
        };
        let stations = scenario.travel().stations_near(at.node).iter().map(|flight| flight.node);
        let near = scenario
            .nearby(at.node)
            .iter()
            .map(|way| way.node)
            .take(if scenario.operations().limits_landing { 0 } else { PLACES });
        let starts = self.routes.iter().map(|&(stage, _)| scenario.demand().stages()[stage].node);
        let fly = |node: NodeId| Action::FlyTo(node, scenario.tank().scaled(R[3]));
        let can_stay =
            |&node: &NodeId| !scenario.must_hover(node) && node != at.node && view.has_pad(uav, node);
        let no_queue = |&station: &NodeId| view.charger_wait(station) == Time::ZERO;
        let others = stations
            .filter(no_queue)
            .map(Action::RefuelAt)
            .chain(near.chain(starts).filter(can_stay).map(fly));
        let mut best = (f64::INFINITY, usual);
        for action in [usual]
            .into_iter()
            .chain(
                (R[8] > 0.0 && view.can_rest(uav) && at.fuel >= scenario.tank().scaled(0.5))
                    .then_some(Action::Wait),
            )
            .chain(others)
        {
            if let Ok(step) = view.check(uav, action)
                && weight * ticks(step.cost.time) < best.0
            {
                let cost = weight * ticks(step.cost.time) + self.response(view, uav, step.end);
                best = if cost < best.0 { (cost, action) } else { best };
            }
        }
        best.1
    }

    fn find_others(&mut self, view: &View, me: UavId) {
        self.others.clear();
        for &(stage, _) in &self.routes {
            let mut best = OUT_OF_REACH_CYCLES * self.objective.cycle;
            if R[6] > 0.0 {
                view.search_uavs(
                    view.scenario().demand().stages()[stage].node,
                    Time::nearest(best),
                    |uav, flight| {
                        let from = view.when_free(uav);
                        let from = Departure { delay: from.delay.scaled(R[9]), ..from };
                        if uav != me && ticks(flight.time + from.delay) < best {
                            best = best.min(self.response_to(view, uav, from, stage));
                        }
                        Time::nearest(best) - Time::TICK
                    },
                );
            }
            self.others.push(best);
        }
    }

    /// The mean time in which a new customer would be served, with `uav` standing at `at`.
    fn response(&self, view: &View, uav: UavId, at: Position) -> f64 {
        let own = |stage| self.response_to(view, uav, Departure::at(at, false), stage);
        self.routes
            .iter()
            .zip(&self.others)
            .map(|(&(stage, share), &other)| {
                let own = own(stage);
                share * (R[6] * own.min(other) + (1.0 - R[6]) * own)
            })
            .sum()
    }

    /// With a price on a hand-off, if that is sooner than a stop for fuel.
    fn response_to(&self, view: &View, uav: UavId, from: Departure, stage: StageId) -> f64 {
        let (objective, need) = (self.objective, view.scenario().need(stage, None));
        if let Some(approach) = view.approach_from(from, need) {
            return ticks(approach.time);
        }
        let handoff = objective.settings.handoff_weight * objective.mean_walk;
        let in_part = view
            .approach_from(from, Need { wanted: need.least, ..need })
            .map(|approach| ticks(approach.time) + handoff);
        let when_full = view.approach_by_charger(uav, from, need).map(|approach| ticks(approach.time));
        in_part.into_iter().chain(when_full).fold(OUT_OF_REACH_CYCLES * objective.cycle, f64::min)
    }
}
