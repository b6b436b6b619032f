//! Which customers and UAVs a plan is made for. Their number is bounded, however many wait.

use super::construction::best_step;
use super::objective::{Objective, ticks};
use super::problem::{Flyer, Problem, Walker};
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::simulation::view::View;
use crate::fleet::travel::flight::Flight;

#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    pub problem: Problem,
    nearest: Vec<Flight>,
    nodes: Vec<NodeId>,
    /// The customers at those nodes, each with their place in the line there and their node's place among the nodes.
    candidates: Vec<((usize, usize, u64), Walker)>,
    /// The best UAVs for one customer, with their ranks.
    best: Vec<(f64, Flyer)>,
}

impl Neighbourhood {
    /// Takes the customers at the nodes `wanted` and those nearest to `centre`, and for each the best UAVs, beside
    /// `uav`. Says whether that is every customer.
    pub fn gather(
        &mut self,
        objective: &Objective,
        view: &View,
        centre: NodeId,
        uav: Option<UavId>,
        wanted: impl Iterator<Item = NodeId>,
    ) -> bool {
        let has_everyone = self.gather_customers(objective, view, centre, wanted);
        self.problem.flyers.clear();
        self.problem.flyers.extend(uav.and_then(|uav| flyer(view, uav)));
        for walker in 0..self.problem.walkers.len() {
            self.gather_uavs(objective, view, walker);
        }
        has_everyone
    }

    fn gather_customers(
        &mut self,
        objective: &Objective,
        view: &View,
        centre: NodeId,
        wanted: impl Iterator<Item = NodeId>,
    ) -> bool {
        let (settings, scenario) = (&objective.settings, view.scenario());
        let room = (settings.customers as usize).min(settings.customers_per_uav as usize * view.uavs().len());
        let neglect = |stage: &StageId| ticks(view.now() - view.neglected_since(*stage));
        let overdue = view
            .stages_by_neglect()
            .next()
            .filter(|stage| neglect(stage) > settings.longest_neglect * objective.cycle);
        scenario.travel().find_nearest(centre, view.nodes_with_calls(), room, &mut self.nearest);
        let (nearest, overdue_node) = (
            self.nearest.iter().map(|flight| flight.node),
            overdue.map(|stage| scenario.demand().stages()[stage].node),
        );
        self.nodes.clear();
        for node in overdue_node.into_iter().chain(nearest.clone().take(1)).chain(wanted).chain(nearest) {
            if view.nodes_with_calls().contains(node) && !self.nodes.contains(&node) {
                self.nodes.push(node);
            }
        }
        self.candidates.clear();
        for (rank, &node) in self.nodes.iter().enumerate() {
            let (first, orders) = (self.candidates.len(), settings.orders);
            for &stage in view.stages_waiting_at(node) {
                self.candidates.extend(view.queue(stage).iter().take(room).enumerate().map(
                    |(place, customer)| {
                        let is_overdue = place == 0 && overdue == Some(stage);
                        let key = (place + usize::from(!is_overdue), 0, customer.number);
                        (key, Walker { stage, ready: Time::ZERO, pace: customer.pace(), orders, is_overdue })
                    },
                ));
            }
            self.candidates.extend(view.handoffs_coming_at(node).map(|(uav, customer, stage)| {
                let ready = view.time_left(uav).max(Time::TICK);
                (
                    (usize::MAX, 0, ready.ticks() as u64),
                    Walker { stage, ready, pace: customer.pace(), orders, is_overdue: false },
                )
            }));
            self.candidates[first..].sort_unstable_by_key(|&(key, _)| key);
            self.candidates[first..]
                .iter_mut()
                .enumerate()
                .for_each(|(place, (key, _))| *key = (place, rank, 0));
        }
        self.candidates.sort_unstable_by_key(|&(key, _)| key);
        self.problem.walkers.clear();
        self.problem.walkers.extend(self.candidates.iter().take(room).map(|&(_, walker)| walker));
        self.candidates.len() <= room && self.nodes.len() == view.nodes_with_calls().len()
    }

    /// Adds the best UAVs for `walker`: the usual number, and one more for each earlier customer at the same node.
    fn gather_uavs(&mut self, objective: &Objective, view: &View, walker: usize) {
        let (Self { problem, best, .. }, stages) = (self, view.scenario().demand().stages());
        let (customer, listed) = (problem.walkers[walker], problem.flyers.len());
        if listed == view.uavs().len() {
            return;
        }
        let node = stages[customer.stage].node;
        let rivals =
            problem.walkers[..walker].iter().filter(|other| stages[other.stage].node == node).count();
        let count = objective.settings.uavs_per_customer as usize + rivals;
        best.clear();
        view.search_uavs(node, Time::NEVER, |uav, flight| {
            let worst = |best: &[(f64, Flyer)]| best.get(count - 1).map_or(f64::INFINITY, |&(rank, _)| rank);
            if let Some(flyer) = flyer(view, uav)
                && (flyer.can_turn
                    || objective.least_rank(customer, flight.time + flyer.free.delay)
                        - ticks(flyer.free.delay)
                        < worst(best))
            {
                problem.flyers.push(flyer);
                if let Some(step) = best_step(objective, view, problem, (listed, walker)) {
                    let rank = step.rank
                        - if customer.is_overdue {
                            step.rank.min(0.0) - ticks(step.start) * 3.0
                        } else {
                            0.0
                        };
                    best.insert(best.partition_point(|&(other, _)| other <= rank), (rank, flyer));
                    best.truncate(count);
                }
                problem.flyers.pop();
            }
            let limit = worst(best);
            let flight = (limit / (1.0 + super::objective::R[0]))
                .min(limit - objective.least_rank(customer, Time::ZERO));
            if limit.is_finite() { Time::nearest(flight.max(0.0)) - Time::TICK } else { Time::NEVER }
        });
        let from_afar = best.is_empty().then(|| view.soonest_from_afar(customer.stage)).flatten();
        for flyer in best.iter().map(|&(_, flyer)| flyer).chain(from_afar.and_then(|uav| flyer(view, uav))) {
            if problem.flyers.iter().all(|other| other.uav != flyer.uav) {
                problem.flyers.push(flyer);
            }
        }
    }
}

/// `None` if it cannot fly for want of a pilot.
#[inline]
fn flyer(view: &View, uav: UavId) -> Option<Flyer> {
    let state = &view.uavs()[uav];
    let (mut free, can_turn) = (view.when_free(uav), !state.is_idle() && view.departure(uav).is_some());
    free.delay = if state.is_idle() { Time::ZERO } else { free.delay.max(Time::TICK) };
    view.has_pilot(uav).then_some(Flyer { uav, free, can_turn })
}
