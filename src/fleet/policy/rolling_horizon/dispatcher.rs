//! The policy of one replication: it has a plan made for each piece of news, and hands out the first orders.

use super::construction::Construction;
use super::neighbourhood::Neighbourhood;
use super::objective::Objective;
use super::parking::Parking;
use super::problem::{Plan, Step};
use super::search::Search;
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, UavId};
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
    /// For each UAV, the node of the customer whom the last plan with it gave it first.
    appointments: Vec<Option<NodeId>>,
    /// The UAV that has just been given an order.
    ordered: Option<UavId>,
    unproven: Counter,
}

impl Policy for Dispatcher<'_> {
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.news.read(view);
        }
        let handoff =
            self.ordered.take().filter(|&uav| view.scenario().stage_after(view.uavs()[uav].action).is_some());
        self.news.nodes.extend(handoff.map(|uav| view.uavs()[uav].position.node));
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
            appointments: vec![None; objective.scenario.uavs()],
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
        let appointment = uav.and_then(|uav| self.appointments[uav].take());
        let wanted = appointment.into_iter().chain(self.news.nodes.last().copied());
        let has_everyone = self.neighbourhood.gather(self.objective, view, centre, uav, wanted);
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
            let flyer = problem.flyers[step.flyer].uav;
            if self.plan.steps[..index].iter().all(|earlier| earlier.flyer != step.flyer) {
                let earlier = self.plan.steps[..index].iter().rfind(|earlier| earlier.walker == step.walker);
                let stage =
                    earlier.and_then(|earlier| earlier.rest).unwrap_or(problem.walkers[step.walker].stage);
                self.appointments[flyer] = Some(stages[stage].node);
                let action = self.first_action(
                    view,
                    flyer,
                    step,
                    Action::escort_all_the_way(stage),
                    earlier.is_none() && problem.walkers[step.walker].ready == Time::ZERO,
                );
                if action != Some(Action::Wait) && (action.is_some() || Some(flyer) == uav) {
                    self.orders.push((flyer, action));
                } else if Some(flyer) == uav {
                    self.orders.push((flyer, action));
                }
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

    /// What `uav` does now for its first `step`. A relief sets out only when it must, and until then has no step.
    fn first_action(
        &self,
        view: &View,
        uav: UavId,
        step: &Step,
        escort: Action,
        is_waiting: bool,
    ) -> Option<Action> {
        let (approach, timing) = (step.approach, view.scenario().spreads());
        let margin = step.start.scaled(timing.escort) + approach.time.scaled(2.0 * timing.fly);
        let spare = step.start - approach.time - margin;
        if is_waiting
            && view.check(uav, escort).is_ok()
            && approach.action == Action::Wait
            && approach.time <= view.scenario().operations().launch.time
        {
            Some(escort)
        } else if spare <= Time::ZERO || matches!(approach.action, Action::RefuelAt(_)) {
            let blocks_a_pilot = approach.action.is_wait()
                && view.free_pilots().is_some()
                && view.uavs()[uav].is_idle()
                && !view.can_rest(uav);
            Some(approach.action).filter(|_| !blocks_a_pilot)
        } else {
            let can_stay = !view.uavs()[uav].is_idle() || view.at_leisure(uav).is_wait();
            can_stay.then(|| Action::WaitUntil(view.now() + spare + margin.scaled(0.1)))
        }
    }
}
