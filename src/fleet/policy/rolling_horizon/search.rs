//! The best plan, by depth-first branch and bound.

use std::ops::ControlFlow;

use super::objective::Objective;
use super::problem::{Plan, Problem, Step};
use crate::engine::Time;
use crate::fleet::simulation::view::View;

/// A plan must be better by this many ticks, so that rounding never breaks a tie.
const LEAST_GAIN: f64 = 0.5;

/// The working memory of the search.
#[derive(Debug)]
pub(super) struct Search<'a> {
    objective: &'a Objective,
    state: Problem,
    taken: Vec<Step>,
    /// The steps open at every level of the present branch.
    open: Vec<Step>,
    work_left: u64,
}

impl<'a> Search<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        Self { objective, state: Problem::default(), taken: Vec::new(), open: Vec::new(), work_left: 0 }
    }

    /// Replaces `plan` with any better one that it finds, and says whether the result is proven optimal. It does not
    /// begin if the ways of dealing that plan's steps to the UAVs alone outnumber the work limit.
    pub fn improve(&mut self, view: &View, problem: &Problem, plan: &mut Plan) -> bool {
        self.work_left = self.objective.settings.work_limit;
        problem.copy_into(&mut self.state);
        self.taken.clear();
        self.open.clear();
        let ways = (problem.flyers.len() as u64).saturating_pow(plan.steps.len() as u32);
        ways <= self.work_left.max(1) && self.branch(view, 0.0, plan).is_continue()
    }

    fn branch(&mut self, view: &View, cost: f64, best: &mut Plan) -> ControlFlow<()> {
        let if_ended = cost + self.objective.omission_cost(&self.state);
        if if_ended + LEAST_GAIN < best.cost {
            best.cost = if_ended;
            best.steps.clone_from(&self.taken);
        }
        let first = self.open.len();
        self.open_steps(view)?;
        let bound = cost + self.least_further_cost(&self.open[first..]);
        for index in first..self.open.len() {
            if bound + LEAST_GAIN >= best.cost {
                break;
            }
            let step = self.open[index];
            let before = (self.state.flyers[step.flyer], self.state.walkers[step.walker]);
            self.state.take(&step);
            if cost + step.cost + self.least_cost_from(|_| step.start) + LEAST_GAIN < best.cost {
                self.taken.push(step);
                self.branch(view, cost + step.cost, best)?;
                self.taken.pop();
            }
            (self.state.flyers[step.flyer], self.state.walkers[step.walker]) = before;
        }
        self.open.truncate(first);
        ControlFlow::Continue(())
    }

    /// Lists the possible next steps. Steps are taken in order of start and UAV, so each plan is met once.
    fn open_steps(&mut self, view: &View) -> ControlFlow<()> {
        let (state, last) = (&self.state, self.taken.last().map(|step| (step.start, step.flyer)));
        for (walker, customer) in state.walkers.iter().enumerate().filter(|(_, customer)| customer.orders > 0)
        {
            // Whatever can be done for a customer has been tried for one before who is alike.
            for flyer in (0..state.flyers.len()).filter(|_| !state.walkers[..walker].contains(customer)) {
                let Some(left) = self.work_left.checked_sub(1) else { return ControlFlow::Break(()) };
                self.work_left = left;
                self.objective.steps(view, state, (flyer, walker), |step| {
                    self.open.extend(Some(step).filter(|step| Some((step.start, flyer)) > last));
                });
            }
        }
        ControlFlow::Continue(())
    }

    /// A customer's next escort is one of the `open` steps, or else comes after the end of one.
    fn least_further_cost(&self, open: &[Step]) -> f64 {
        let Some(first_end) = open.iter().map(|step| step.free.delay).min() else { return f64::INFINITY };
        let walkers = &self.state.walkers;
        self.least_cost_from(|walker| {
            let own = open.iter().filter(|step| walkers[step.walker] == walkers[walker]);
            own.fold(first_end, |time, step| time.min(step.start))
        })
    }

    /// The least that is still to pay if no customer goes on before their `earliest` start.
    #[inline]
    fn least_cost_from(&self, earliest: impl Fn(usize) -> Time) -> f64 {
        let waiting = self.state.walkers.iter().enumerate().filter(|(_, walker)| walker.orders > 0);
        let least = |(index, &walker): (usize, &_)| {
            self.objective.waiting_cost(walker, earliest(index).max(walker.ready))
                - f64::from(walker.orders) * self.objective.refuelling_gain
        };
        waiting.map(least).sum()
    }
}
