//! A good plan, quickly: again and again, the step that ranks best.

use super::objective::Objective;
use super::problem::{Plan, Problem, Step};
use crate::fleet::simulation::view::View;

/// The working memory of the construction.
#[derive(Debug, Default)]
pub(super) struct Construction {
    state: Problem,
    /// The best step for each customer and UAV, by customer.
    offers: Vec<Option<Step>>,
}

impl Construction {
    /// Overwrites `plan`.
    pub fn build(&mut self, objective: &Objective, view: &View, problem: &Problem, plan: &mut Plan) {
        let Self { state, offers } = self;
        problem.copy_into(state);
        let flyers = problem.flyers.len();
        let pair = |index: usize| (index % flyers, index / flyers);
        let offer = |state: &Problem, index| {
            best_step(objective, view, state, pair(index))
                .map(|step| Step { rank: step.rank + objective.handicap(state, &step), ..step })
        };
        offers.clear();
        offers.extend((0..flyers * problem.walkers.len()).map(|index| offer(state, index)));
        plan.steps.clear();
        plan.cost = 0.0;
        while let Some(&step) = offers.iter().flatten().min_by(|a, b| a.rank.total_cmp(&b.rank)) {
            state.take(&step);
            plan.steps.push(step);
            plan.cost += step.cost;
            let (of_flyer, of_walker) = (
                (step.flyer..offers.len()).step_by(flyers),
                step.walker * flyers..(step.walker + 1) * flyers,
            );
            of_flyer.chain(of_walker).for_each(|index| offers[index] = offer(state, index));
        }
        plan.cost += objective.omission_cost(state);
    }
}

#[inline]
pub(super) fn best_step(
    objective: &Objective,
    view: &View,
    state: &Problem,
    pair: (usize, usize),
) -> Option<Step> {
    let mut best: Option<Step> = None;
    if state.walkers[pair.1].orders > 0 {
        objective.steps(view, state, pair, |step| {
            best = best.filter(|best| best.rank <= step.rank).or(Some(step))
        });
    }
    best
}
