//! What a solved table makes of each thing that an idle UAV could do.

use std::collections::BTreeMap;

use super::table::ValueTable;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::course::Part;
use crate::fleet::simulation::view::View;

/// A state of the MDP, which can be changed freely.
#[derive(Debug, Clone)]
pub(in crate::fleet) struct State {
    /// Each UAV's job, and where that ends.
    uavs: Vec<(Action, Position)>,
    queues: BTreeMap<StageId, u32>,
}

impl State {
    fn with_customer(mut self, stage: Option<StageId>) -> Self {
        stage.into_iter().for_each(|stage| *self.queues.entry(stage).or_default() += 1);
        self
    }
}

impl ValueTable {
    /// Whether the table has the state in `view`. It has every state that a run can reach.
    pub(crate) fn covers(&self, view: &View) -> bool {
        let has_room = self.grid().limits().customers.is_some_and(|cap| view.in_system() <= cap);
        has_room && self.state(view).uavs.iter().all(|&activity| self.knows(activity))
    }

    /// The value of waiting and of each job of the idle `uav`, with the other UAVs acting for the best.
    pub(crate) fn appraise(&self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        self.appraise_in(&self.state(view), uav)
    }

    pub(in crate::fleet) fn appraise_in(&self, state: &State, uav: UavId) -> Vec<(Action, f64)> {
        let jobs = self.starts(state, uav.index()).map(|(action, next)| (action, self.value_of(&next)));
        [(Action::Wait, self.value_without(state, uav.index()))].into_iter().chain(jobs).collect()
    }

    fn state(&self, view: &View) -> State {
        let parts = (0..view.uavs().len()).map(|uav| view.part_at(UavId::new(uav), view.now()));
        let customers =
            view.stages_waiting().flat_map(|stage| std::iter::repeat_n(stage, view.queue(stage).len()));
        self.state_of(view.scenario(), parts, customers)
    }

    /// The state with UAVs on these `parts`, and waiting `customers` at these stages.
    pub(in crate::fleet) fn state_of(
        &self,
        scenario: &Scenario,
        parts: impl Iterator<Item = Part>,
        customers: impl Iterator<Item = StageId>,
    ) -> State {
        let on_grid = |Part { from, action, .. }| {
            let end = scenario.transition(from, action).expect("it was legal").end;
            (action, Position { fuel: end.fuel.rounded_down(self.grid().fuel_step()), ..end })
        };
        let state = State { uavs: parts.map(on_grid).collect(), queues: BTreeMap::new() };
        customers.fold(state, |state, stage| state.with_customer(Some(stage)))
    }

    fn value_of(&self, state: &State) -> f64 {
        let mut fleet: Vec<u32> =
            state.uavs.iter().map(|&(action, end)| self.uav_number(action, end)).collect();
        let mut queues: Vec<_> =
            state.queues.iter().map(|(&stage, &count)| (self.stage_number(stage), count)).collect();
        fleet.sort_unstable();
        queues.sort_unstable();
        self.value(&fleet, 0, fleet[0], queues)
    }

    /// Each job that `uav` can start, if it is idle, with the state that follows.
    fn starts(&self, state: &State, uav: usize) -> impl Iterator<Item = (Action, State)> {
        let (job, at) = state.uavs[uav];
        let stages: Vec<StageId> =
            state.queues.iter().filter(|&(_, &count)| count > 0).map(|(&stage, _)| stage).collect();
        let jobs: Vec<_> = self.grid().jobs(at, &stages).filter(|_| job.is_wait()).collect();
        jobs.into_iter().map(move |(action, step)| {
            let mut next = state.clone();
            next.uavs[uav] = (action, step.end);
            if let Action::Escort(stage) = action {
                next.queues.entry(stage).and_modify(|count| *count -= 1);
            }
            (action, next)
        })
    }

    /// The best value if the UAV `resting` does not start.
    fn value_without(&self, state: &State, resting: usize) -> f64 {
        let starts =
            (0..state.uavs.len()).filter(|&uav| uav != resting).flat_map(|uav| self.starts(state, uav));
        starts.map(|(_, next)| self.value_without(&next, resting)).fold(self.running_value(state), f64::max)
    }

    /// The value of letting time run, with no further start.
    pub(in crate::fleet) fn running_value(&self, state: &State) -> f64 {
        let (grid, stages) = (self.grid(), self.grid().demand().stages());
        let waiting: u32 = state.queues.values().sum();
        let mut in_system = waiting;
        // Each event's rate, and its reward with the value after it.
        let mut events = Vec::new();
        for (uav, &(action, end)) in state.uavs.iter().enumerate() {
            let (mean, reward) = match action {
                Action::Escort(stage) => (stages[stage].cost.mean, stages[stage].reward),
                Action::Fly(job) => (grid.network().job(job).fly.mean, 0.0),
                Action::Refuel => (grid.refuel().mean, 0.0),
                _ => continue,
            };
            in_system += u32::from(matches!(action, Action::Escort(_)));
            let mut next = state.clone().with_customer(grid.stage_after(action));
            next.uavs[uav] = (Action::Wait, end);
            events.push((1.0 / mean, reward + self.value_of(&next)));
        }
        for route in grid.demand().routes() {
            let alike =
                state.queues.iter().filter(|&(&stage, _)| stages[stage].job == stages[route.stage].job);
            let admitted = grid.admits(in_system, alike.map(|(_, count)| count).sum()).then_some(route.stage);
            events.push((route.rate, self.value_of(&state.clone().with_customer(admitted))));
        }
        let (solution, rate) = (self.solution(), events.iter().map(|&(rate, _)| rate).sum::<f64>());
        let flow: f64 = events.iter().map(|(rate, value)| rate * value).sum();
        let (charge, decay) =
            (solution.gain.middle(), solution.discount.map_or(0.0, |discount| -discount.ln()));
        let earned = flow - grid.waiting_cost() * f64::from(waiting) - charge;
        if rate + decay > 0.0 { earned / (rate + decay) } else { self.value_of(state) }
    }
}
