//! The policy of one replication: it has a plan made for each piece of news, and hands out the first orders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::construction::Construction;
use super::neighbourhood::{Neighbourhood, Occasion};
use super::objective::Objective;
use super::parking::Parking;
use super::problem::{Plan, Step};
use super::search::Search;
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::policy::news::News;
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::asking::{Counter, Policy};
use crate::fleet::simulation::view::View;

#[derive(Debug)]
pub(super) struct Dispatcher<'a> {
    objective: &'a Objective,
    news: News,
    neighbourhood: Neighbourhood,
    construction: Construction,
    search: Search<'a>,
    parking: Parking<'a>,
    plan: Plan,
    /// What the last plan has yet to hand out, the next last. `None` is for a UAV with no step.
    orders: Vec<(UavId, Option<Action>)>,
    /// For each UAV, the time until which no relief for its escort need set out, and the same in order of time.
    reliefs_due: Vec<Time>,
    reviews: BinaryHeap<Reverse<(Time, UavId)>>,
    /// The UAV that has just been given an order.
    ordered: Option<UavId>,
    unproven: Counter,
}

impl Policy for Dispatcher<'_> {
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.news.read(view);
            while let Some(&Reverse((time, uav))) =
                self.reviews.peek().filter(|review| review.0.0 <= view.now())
            {
                self.reviews.pop();
                self.news
                    .nodes
                    .extend((self.reliefs_due[uav] == time).then(|| view.uavs()[uav].position.node));
            }
        }
        let handoff = self.ordered.take().filter(|&uav| view.uavs()[uav].hands_off_at.is_some());
        if let Some(uav) = handoff {
            self.reliefs_due[uav] = Time::ZERO;
            self.news.nodes.push(view.uavs()[uav].position.node);
        }
        loop {
            while self.orders.pop_if(|&mut (uav, _)| !view.can_order(uav)).is_some() {}
            if let Some(&(uav, _)) = self.orders.last() {
                return Some(uav);
            }
            match self.news.next_uav(view) {
                Some(uav) => self.replan(view, view.uavs()[uav].position.node, Some(uav)),
                None => {
                    let node = self.news.nodes.pop()?;
                    if view.nodes_with_calls().contains(node) && view.has_free_uavs() {
                        self.replan(view, node, None);
                    }
                }
            }
        }
    }

    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        if self.orders.last().is_none_or(|&(next, _)| next != uav) {
            self.replan(view, view.uavs()[uav].position.node, Some(uav));
        }
        let place = self.orders.iter().rposition(|&(other, _)| other == uav);
        let planned = place
            .and_then(|place| self.orders.remove(place).1)
            .filter(|&action| view.check(uav, action).is_ok());
        self.ordered = Some(uav);
        planned.unwrap_or_else(|| {
            if view.uavs()[uav].is_idle() { self.parking.action(view, uav) } else { Action::Wait }
        })
    }

    fn next_review(&self) -> Time {
        self.reviews.peek().map_or(Time::NEVER, |&Reverse((time, _))| time)
    }

    fn counters(&self) -> Vec<Counter> {
        vec![self.unproven]
    }
}

impl<'a> Dispatcher<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        Self {
            objective,
            news: News::default(),
            neighbourhood: Neighbourhood::default(),
            construction: Construction::default(),
            search: Search::new(objective),
            parking: Parking::new(objective),
            plan: Plan::default(),
            orders: Vec::new(),
            reliefs_due: vec![Time::ZERO; objective.scenario.uavs()],
            reviews: BinaryHeap::new(),
            ordered: None,
            unproven: Counter {
                key: "work_limit_reached",
                phrase: "of its plans reached the work limit",
                count: 0,
                out_of: 0,
            },
        }
    }

    /// Plans around `centre`, with `uav` in the plan if the news is of one.
    fn replan(&mut self, view: &View, centre: NodeId, uav: Option<UavId>) {
        let occasion =
            Occasion { centre, uav, also: self.news.nodes.last().copied(), reliefs_due: &self.reliefs_due };
        let has_everyone = self.neighbourhood.gather(self.objective, view, &occasion);
        let (problem, stages) = (&self.neighbourhood.problem, view.scenario().demand().stages());
        self.construction.build(self.objective, view, problem, &mut self.plan);
        let is_optimal = self.search.improve(view, problem, &mut self.plan);
        self.unproven.out_of += 1;
        self.unproven.count += u64::from(!(has_everyone && is_optimal));
        self.news
            .nodes
            .retain(|&node| problem.walkers.iter().all(|walker| stages[walker.stage].node != node));

        self.orders.clear();
        for (index, step) in self.plan.steps.iter().enumerate().rev() {
            let (flyer, walker, earlier) =
                (problem.flyers[step.flyer].uav, problem.walkers[step.walker], &self.plan.steps[..index]);
            let is_next_escort = earlier.iter().all(|earlier| earlier.walker != step.walker);
            let is_first = earlier.iter().all(|earlier| earlier.flyer != step.flyer);
            let spare = spare_time(view, step, stages[walker.stage].node);
            let escort = self.neighbourhood.escorts.iter().find(|&&(walker, _)| walker == step.walker);
            if let Some((&(_, escort), spare)) = escort.zip(spare).filter(|_| is_next_escort) {
                // The relief may be taken by then, so the first look comes early.
                self.reliefs_due[escort] =
                    view.now() + if spare > step.approach.time { spare.scaled(0.6) } else { spare };
                self.reviews.push(Reverse((self.reliefs_due[escort], escort)));
            }
            if is_first && spare.is_none() {
                let waiting = (is_next_escort && walker.ready == Time::ZERO).then_some(walker.stage);
                let action = first_action(view, flyer, step, waiting);
                self.orders
                    .extend((action != Some(Action::Wait) || Some(flyer) == uav).then_some((flyer, action)));
            }
        }
        if let Some(uav) = uav {
            // It has a pilot for now, and must not lose that while it is short of fuel.
            let place = self.orders.iter().position(|&(other, _)| other == uav);
            let order = place.map_or((uav, None), |place| self.orders.remove(place));
            let goes_first =
                order.1.is_some() || view.free_pilots().is_some() && !view.at_leisure(uav).is_wait();
            self.orders.insert(if goes_first { self.orders.len() } else { 0 }, order);
        }
    }
}

/// How long a relief can put off setting out for `step` at `node`, if it can. It leaves a margin for chance, but none
/// for an early end of the escort where it would have to hover.
fn spare_time(view: &View, step: &Step, node: NodeId) -> Option<Time> {
    let spreads = view.scenario().spreads();
    let early = if view.scenario().must_hover(node) { Time::ZERO } else { step.start.scaled(spreads.escort) };
    let spare = step.start - early - step.approach.time.scaled(1.0 + 2.0 * spreads.fly);
    (spare > step.approach.time.scaled(0.1 * spreads.fly)
        && !matches!(step.approach.action, Action::RefuelAt(_)))
    .then_some(spare)
}

/// What `uav` does now for its first `step`, whose customer may already be `waiting` at a stage.
fn first_action(view: &View, uav: UavId, step: &Step, waiting: Option<StageId>) -> Option<Action> {
    let (state, approach) = (&view.uavs()[uav], step.approach);
    let is_there =
        approach.action == Action::Wait && approach.time <= view.scenario().operations().launch.time;
    let escort =
        waiting.map(Action::escort_all_the_way).filter(|&escort| is_there && view.check(uav, escort).is_ok());
    match approach.action {
        _ if escort.is_some() => escort,
        Action::FlyTo(node, _) if state.is_inbound() && node == state.position.node => Some(Action::Wait),
        Action::Wait if state.is_idle() && view.free_pilots().is_some() && !view.can_rest(uav) => None,
        action => Some(action),
    }
}
