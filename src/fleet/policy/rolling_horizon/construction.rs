//! A good plan, quickly: again and again, the step with the least start time plus effort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::{Model, Plan, Step, ticks};
use super::problem::Problem;
use crate::fleet::NodeId;

const NOBODY: u32 = u32::MAX;

/// The working memory of the construction.
#[derive(Debug)]
pub(super) struct Construction<'a> {
    model: &'a Model,
    state: Problem,
    /// A linked list for each node, of the UAVs whose schedules end there.
    first_at: Vec<u32>,
    next_at: Vec<u32>,
    /// Each customer's best step when last looked for, and how many steps the plan had then.
    offers: Vec<Option<(Step<'a>, usize)>>,
    agenda: BinaryHeap<Reverse<(i64, u32)>>,
}

#[inline]
fn rank(step: &Step) -> f64 {
    ticks(step.start) + step.effort
}

impl<'a> Construction<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            state: Problem::default(),
            first_at: vec![NOBODY; model.scenario.network().nodes().len()],
            next_at: vec![NOBODY; model.scenario.uavs()],
            offers: Vec::new(),
            agenda: BinaryHeap::new(),
        }
    }

    /// Overwrites `plan`.
    pub fn build(&mut self, problem: &Problem, plan: &mut Plan<'a>) {
        problem.copy_into(&mut self.state);
        plan.steps.clear();
        plan.cost = 0.0;
        for flyer in (0..problem.flyers.len()).rev() {
            self.link(flyer);
        }
        self.offers.resize(problem.walkers.len(), None);
        for walker in 0..problem.walkers.len() {
            self.offer(walker, self.best_step(walker), 0);
        }
        while let Some(Reverse((promised, walker))) = self.agenda.pop() {
            let (walker, taken) = (walker as usize, plan.steps.len());
            let best = match self.offers[walker] {
                Some((step, then)) if then == taken => Some(step),
                _ => self.best_step(walker),
            };
            let Some(step) = best.filter(|step| rank(step) as i64 <= promised) else {
                self.offer(walker, best, taken);
                continue;
            };
            self.unlink(step.flyer);
            plan.cost += self.model.take(&mut self.state, &step);
            self.link(step.flyer);
            plan.steps.push(step);
            if self.state.walkers[walker].legs > 0 {
                self.offer(walker, self.best_step(walker), taken + 1);
            }
        }
        plan.cost += self.model.omission_cost(&self.state);
        for flyer in &self.state.flyers {
            self.first_at[flyer.at.node] = NOBODY;
        }
    }

    #[inline]
    fn offer(&mut self, walker: usize, step: Option<Step<'a>>, taken: usize) {
        if let Some(step) = step {
            self.offers[walker] = Some((step, taken));
            self.agenda.push(Reverse((rank(&step) as i64, walker as u32)));
        }
    }

    /// Looks outwards from the customer, until no UAV farther away could do better.
    fn best_step(&self, walker: usize) -> Option<Step<'a>> {
        let (model, customer) = (self.model, self.state.walkers[walker]);
        let (table, least_effort) = (model.table(customer.stage), model.leg(customer.stage).least_effort);
        let (mut best, mut best_rank) = (None, f64::INFINITY);
        for origin in &table.origins {
            if ticks(customer.ready.max(origin.flight) + origin.flight) + least_effort + 1.0 >= best_rank {
                break;
            }
            for flyer in self.flyers_at(origin.node) {
                let ready = self.state.flyers[flyer].ready;
                for path in table.paths(origin) {
                    let start = customer.ready.max(ready + path.time);
                    if ticks(start + origin.flight) + least_effort >= best_rank {
                        break;
                    }
                    if let Some(step) = model.step(&self.state, flyer, walker, path)
                        && rank(&step) < best_rank
                    {
                        (best, best_rank) = (Some(step), rank(&step));
                    }
                }
            }
        }
        best
    }

    #[inline]
    fn flyers_at(&self, node: NodeId) -> impl Iterator<Item = usize> {
        let somebody = |flyer: u32| (flyer != NOBODY).then_some(flyer as usize);
        std::iter::successors(somebody(self.first_at[node]), move |&flyer| somebody(self.next_at[flyer]))
    }

    #[inline]
    fn link(&mut self, flyer: usize) {
        let first = &mut self.first_at[self.state.flyers[flyer].at.node];
        self.next_at[flyer] = std::mem::replace(first, flyer as u32);
    }

    #[inline]
    fn unlink(&mut self, flyer: usize) {
        let (node, next) = (self.state.flyers[flyer].at.node, self.next_at[flyer]);
        let previous = self.flyers_at(node).take_while(|&other| other != flyer).last();
        match previous {
            Some(previous) => self.next_at[previous] = next,
            None => self.first_at[node] = next,
        }
    }
}
