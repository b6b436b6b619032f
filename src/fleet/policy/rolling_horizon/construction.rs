//! A good plan, quickly: again and again, the step that ranks best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::{Model, Plan, Step};
use super::problem::Problem;
use super::ranking::Ranking;
use crate::engine::Time;
use crate::fleet::NodeId;

const NOBODY: u32 = u32::MAX;

/// The working memory of the construction.
#[derive(Debug)]
pub(super) struct Construction<'a> {
    model: &'a Model,
    ranking: Ranking,
    state: Problem,
    /// A linked list for each node, of the UAVs whose schedules end there.
    first_at: Vec<u32>,
    next_at: Vec<u32>,
    /// Each customer's best step when last looked for, and how many legs its UAV had then.
    offers: Vec<Option<(Step<'a>, u32)>>,
    legs_of: Vec<u32>,
    /// The customers who have an offer, by its rank.
    agenda: BinaryHeap<Reverse<(i64, u32)>>,
}

impl<'a> Construction<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            ranking: Ranking::new(model),
            state: Problem::default(),
            first_at: vec![NOBODY; model.scenario.network().nodes().len()],
            next_at: vec![NOBODY; model.scenario.uavs()],
            offers: Vec::new(),
            legs_of: Vec::new(),
            agenda: BinaryHeap::new(),
        }
    }

    /// Overwrites `plan`. Unless it is wanted `in_full`, it ends once every idle UAV has a leg.
    pub fn build(&mut self, problem: &Problem, in_full: bool, plan: &mut Plan<'a>) {
        self.begin(problem);
        plan.steps.clear();
        plan.cost = 0.0;
        let mut idle = problem.flyers.iter().filter(|flyer| flyer.ready == Time::ZERO).count();
        while (in_full || idle > 0)
            && let Some(Reverse((_, walker))) = self.agenda.pop()
        {
            let walker = walker as usize;
            let is_current = |&(step, legs): &(Step, u32)| legs == self.legs_of[step.flyer];
            if let Some((step, _)) = self.offers[walker].filter(is_current) {
                let was_first = self.state.walkers[walker] == problem.walkers[walker];
                idle -= usize::from(self.state.flyers[step.flyer].ready == Time::ZERO);
                self.unlink(step.flyer);
                plan.cost += self.model.take(&mut self.state, &step);
                self.link(step.flyer);
                self.legs_of[step.flyer] += 1;
                plan.steps.push(step);
                if was_first && problem.walkers.get(walker + 1) == Some(&problem.walkers[walker]) {
                    self.make_offer(walker + 1);
                }
            }
            if self.state.walkers[walker].legs > 0 {
                self.make_offer(walker);
            }
        }
        plan.cost += self.model.omission_cost(&self.state);
        for flyer in &self.state.flyers {
            self.first_at[flyer.at.node] = NOBODY;
        }
    }

    /// Of customers who are alike, each gets an offer only when the one before has a leg.
    fn begin(&mut self, problem: &Problem) {
        problem.copy_into(&mut self.state);
        self.agenda.clear();
        self.offers.resize(problem.walkers.len(), None);
        self.legs_of.clear();
        self.legs_of.resize(problem.flyers.len(), 0);
        for flyer in (0..problem.flyers.len()).rev() {
            self.link(flyer);
        }
        for walker in 0..problem.walkers.len() {
            if walker == 0 || problem.walkers[walker - 1] != problem.walkers[walker] {
                self.make_offer(walker);
            }
        }
    }

    /// Looks outwards from the customer, until no UAV farther away could do better.
    fn make_offer(&mut self, walker: usize) {
        let (model, customer) = (self.model, self.state.walkers[walker]);
        let table = model.table(customer.stage);
        let (mut best, mut best_rank) = (None, f64::INFINITY);
        for origin in &table.origins {
            let floor = |arrival: Time| Ranking::floor(customer.ready.max(arrival), origin.flight);
            if floor(origin.flight) + 1.0 >= best_rank {
                break;
            }
            for flyer in self.flyers_at(origin.node) {
                let ready = self.state.flyers[flyer].ready;
                if floor(ready + origin.flight) >= best_rank {
                    continue;
                }
                for path in table.paths(origin) {
                    if floor(ready + path.time) >= best_rank {
                        break;
                    }
                    if let Some(step) = model.step(&self.state, flyer, walker, path) {
                        let rank = self.ranking.of(&self.state, &step);
                        if rank < best_rank {
                            (best, best_rank) = (Some(step), rank);
                        }
                    }
                }
            }
        }
        if let Some(step) = best {
            let rank = best_rank + self.ranking.handicap(&self.state, &step);
            self.offers[walker] = Some((step, self.legs_of[step.flyer]));
            self.agenda.push(Reverse((rank as i64, walker as u32)));
        }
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
