//! Which customers and UAVs a plan is made for. Their number is bounded, however many wait.

use super::construction::best_step;
use super::objective::{Objective, ticks};
use super::problem::{Flyer, Problem, Walker};
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::simulation::view::View;
use crate::fleet::travel::flight::Flight;

/// At most so many nodes are looked at for each customer that a plan has room for.
const NODES_PER_CUSTOMER: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    pub problem: Problem,
    /// For each customer of the problem who is being escorted, that UAV.
    pub escorts: Vec<(usize, UavId)>,
    nearest: Vec<Flight>,
    /// The customers at one node, in the order in which they are taken, each with any UAV that escorts them there.
    line: Vec<((usize, u64), Walker, Option<UavId>)>,
    /// The best UAVs for one customer, with their ranks.
    best: Vec<(f64, Flyer)>,
}

/// What a plan is about.
pub(super) struct Occasion<'a> {
    pub centre: NodeId,
    /// A UAV there that needs an order.
    pub uav: Option<UavId>,
    /// A further node to see to.
    pub also: Option<NodeId>,
    /// For each UAV, the time until which no relief for its escort need set out.
    pub reliefs_due: &'a [Time],
}

impl Neighbourhood {
    /// Takes the customers whom nobody flies to, nearest first, and for each the best UAVs. Says whether that is all
    /// such customers.
    pub fn gather(&mut self, objective: &Objective, view: &View, occasion: &Occasion) -> bool {
        let (settings, scenario) = (&objective.settings, view.scenario());
        let room = (settings.customers as usize).min(settings.customers_per_uav as usize * view.uavs().len());
        self.problem.walkers.clear();
        self.problem.flyers.clear();
        self.escorts.clear();
        self.problem.flyers.extend(occasion.uav.and_then(|uav| flyer(view, uav)));
        let neglect = |stage: &StageId| ticks(view.now() - view.neglected_since(*stage));
        let overdue = view
            .stages_by_neglect()
            .next()
            .filter(|stage| neglect(stage) > settings.longest_neglect * objective.cycle);
        let overdue_node = overdue.map(|stage| scenario.demand().stages()[stage].node);
        let mut nearest = std::mem::take(&mut self.nearest);
        scenario.travel().find_nearest(
            occasion.centre,
            view.nodes_with_calls(),
            NODES_PER_CUSTOMER * room,
            &mut nearest,
        );
        let near = || nearest.iter().map(|flight| flight.node);
        let mut has_everyone = nearest.len() == view.nodes_with_calls().len();
        for node in near() {
            has_everyone &= self.add_customers(objective, view, occasion, (node, room), overdue);
        }
        for node in overdue_node.into_iter().chain(occasion.also) {
            if !self.has_customers_at(view, node) {
                self.add_customers(
                    objective,
                    view,
                    occasion,
                    (node, self.problem.walkers.len() + 1),
                    overdue,
                );
            }
        }
        self.nearest = nearest;
        for walker in 0..self.problem.walkers.len() {
            self.add_uavs(objective, view, walker);
        }
        // A UAV that might turn brings its own customer into the plan, so that they are not forgotten.
        for flyer in 0..self.problem.flyers.len() {
            let uav = &view.uavs()[self.problem.flyers[flyer].uav];
            if uav.is_inbound() && self.line_up(objective, view, occasion, uav.position.node, overdue) {
                let flyers = self.problem.flyers[..flyer].iter().map(|other| &view.uavs()[other.uav]);
                let earlier = flyers
                    .filter(|other| other.is_inbound() && other.position.node == uav.position.node)
                    .count();
                self.problem.walkers.extend(self.line.get(earlier).map(|&(_, walker, _)| walker));
            }
        }
        has_everyone
    }

    pub fn has_customers_at(&self, view: &View, node: NodeId) -> bool {
        self.problem.walkers.iter().any(|walker| view.scenario().demand().stages()[walker.stage].node == node)
    }

    /// Adds those at `node` beyond one for each UAV that flies there, up to `room` in all. Says whether all fitted.
    fn add_customers(
        &mut self,
        objective: &Objective,
        view: &View,
        occasion: &Occasion,
        (node, room): (NodeId, usize),
        overdue: Option<StageId>,
    ) -> bool {
        if self.problem.walkers.len() >= room {
            return false;
        }
        self.line_up(objective, view, occasion, node, overdue);
        let answered = view.inbound_to(node) as usize;
        for &(_, walker, escort) in self.line.iter().skip(answered) {
            if self.problem.walkers.len() >= room {
                return false;
            }
            self.escorts.extend(escort.map(|uav| (self.problem.walkers.len(), uav)));
            self.problem.walkers.push(walker);
        }
        if occasion.uav.is_some() && node == occasion.centre && answered > 0 && view.waiting_at(node) > 0 {
            // The UAV that is here may take the customer of one that is on its way.
            let last =
                view.busy_and_idle_at(node).0.iter().copied().filter(|&uav| view.uavs()[uav].is_inbound());
            self.problem.flyers.extend(
                last.max_by_key(|&uav| view.time_left(uav))
                    .filter(|&uav| Some(uav) != occasion.uav)
                    .and_then(|uav| flyer(view, uav)),
            );
        }
        true
    }

    /// Fills `line` with enough of those who wait at `node`, and then the hand-offs that are due. Says whether it has any.
    fn line_up(
        &mut self,
        objective: &Objective,
        view: &View,
        occasion: &Occasion,
        node: NodeId,
        overdue: Option<StageId>,
    ) -> bool {
        let (orders, most) =
            (objective.settings.orders, (view.inbound_to(node) + objective.settings.customers + 1) as usize);
        self.line.clear();
        for &stage in view.stages_waiting_at(node) {
            self.line.extend(view.queue(stage).iter().take(most).enumerate().map(|(place, customer)| {
                let is_overdue = place == 0 && overdue == Some(stage);
                // Plans could put off an escort for ever, each for the sake of the one after it.
                let orders = if is_overdue { 1 } else { orders };
                let walker = Walker { stage, ready: Time::ZERO, pace: customer.pace(), orders, is_overdue };
                ((place + usize::from(!is_overdue), customer.number), walker, None)
            }));
        }
        let due = view.handoffs_coming_at(node).filter(|&(uav, ..)| occasion.reliefs_due[uav] <= view.now());
        self.line.extend(due.map(|(uav, customer, stage)| {
            let ready = view.time_left(uav).max(Time::TICK);
            (
                (usize::MAX, ready.ticks() as u64),
                Walker { stage, ready, pace: customer.pace(), orders, is_overdue: false },
                Some(uav),
            )
        }));
        self.line.sort_unstable_by_key(|&(key, ..)| key);
        !self.line.is_empty()
    }

    /// Adds the best UAVs for `walker`: the usual number, and one more for each earlier customer at the same node.
    fn add_uavs(&mut self, objective: &Objective, view: &View, walker: usize) {
        let (Self { problem, best, .. }, stages) = (self, view.scenario().demand().stages());
        let (customer, listed) = (problem.walkers[walker], problem.flyers.len());
        if listed == view.uavs().len() {
            return;
        }
        let need = view.scenario().need(customer.stage, customer.pace);
        let rivals =
            problem.walkers[..walker].iter().filter(|other| stages[other.stage].node == need.node).count();
        let count = objective.settings.uavs_per_customer as usize + rivals;
        let is_available = |uav: UavId| {
            let (state, barely) = (&view.uavs()[uav], need.barely());
            let is_taken = state.is_inbound() && view.nodes_with_calls().contains(state.position.node);
            let turn = || view.departure(uav).and_then(|from| view.approach_from(from, barely));
            !is_taken
                || state.position.node != need.node
                    && turn().is_some_and(|turn| turn.time < view.time_left(uav))
        };
        best.clear();
        view.search_uavs(need.node, count, Time::NEVER, |uav, flight| {
            let worst = |best: &[(f64, Flyer)]| best.get(count - 1).map_or(f64::INFINITY, |&(rank, _)| rank);
            if let Some(flyer) = flyer(view, uav)
                && let soonest = flight.time + if flyer.can_turn { Time::ZERO } else { flyer.free.delay }
                && objective.least_rank(customer, soonest, flight.time) < worst(best)
                && is_available(uav)
            {
                problem.flyers.push(flyer);
                if let Some(step) = best_step(objective, view, problem, (listed, walker)) {
                    best.insert(best.partition_point(|&(other, _)| other <= step.rank), (step.rank, flyer));
                    best.truncate(count);
                }
                problem.flyers.pop();
            }
            objective.longest_flight(customer, worst(best))
        });
        let from_afar = (best.is_empty() && view.idle_count() > 0)
            .then(|| view.soonest_from_afar(customer.stage))
            .flatten();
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
