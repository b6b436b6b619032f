//! The two bounds on a rollout policy's cost, each beside the quantity that it bounds.
//!
//! Both take a maximum over all beliefs. Here that is over a sample, so both sides are estimates.

use rayon::prelude::*;
use serde::Serialize;

use super::exact::ExactSolver;
use crate::Result;
use crate::engine::Seed;
use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;
use crate::pipeline::policy::{NoCost, Policy, Rollout, Runs, TerminalCost, quantile};
use crate::pipeline::sampling::random_belief;
use crate::progress::{Progress, Silent, Task};

const BELIEFS_FOR_RESIDUAL: usize = 2000;
const BELIEFS_FOR_OPTIMUM: usize = 32;
/// Runs from each of those, in all, if the work ends; far fewer if each goes on to the horizon.
const RUNS: (usize, usize) = (64, 2);

/// A measured quantity and the theory's bound on it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bounded {
    /// The quantity.
    pub measured: f64,
    /// An estimate of the bound.
    pub estimated_bound: f64,
    /// The beliefs over which the maximum was taken.
    pub beliefs: usize,
}

/// For a rollout policy μ̃ with base μ, terminal cost J̃, lookahead l, m steps and discount α.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PerformanceBounds {
    /// ‖J_μ̃ − J*‖ ≤ 2αˡ / (1 − α) · ‖T_μᵐ J̃ − J*‖. It needs J*, so only a small pipeline has it.
    pub above_optimum: Option<Bounded>,
    /// J_μ̃ − J̃ ≤ max (T_μ J̃ − J̃) / (1 − α), with the left side at the priors.
    pub above_terminal_cost: Bounded,
}

impl PerformanceBounds {
    /// `cost` is the policy's measured cost from the priors, and `exact` a search that has solved them.
    pub fn measure(
        pipeline: &Pipeline,
        rollout: &Rollout,
        cost: f64,
        exact: Option<&mut ExactSolver>,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (chances, mut beliefs): (Vec<f64>, Vec<Belief>) =
            Belief::prior(pipeline).sights(pipeline).unzip();
        let random = &mut seed.stream();
        beliefs.resize_with(BELIEFS_FOR_RESIDUAL, || random_belief(pipeline, random));
        let (mut terminal, mut actions, mut after_one_step) = (Vec::new(), Vec::new(), Vec::new());
        rollout.terminal().estimate(pipeline, &beliefs, &mut terminal);
        rollout.base().act(pipeline, &beliefs, random, &mut actions);
        rollout.one_step().action_costs(pipeline, &beliefs, |_| [true; 3], random, &mut after_one_step);
        let residual = |index: usize| after_one_step[index][actions[index] as usize] - terminal[index];
        let above_terminal_cost = Bounded {
            measured: cost - chances.iter().zip(&terminal).map(|(chance, cost)| chance * cost).sum::<f64>(),
            estimated_bound: (0..beliefs.len()).map(residual).fold(0.0, f64::max)
                / (1.0 - pipeline.discount()),
            beliefs: beliefs.len(),
        };
        let against_optimum =
            |exact| above_optimum(pipeline, rollout, exact, &beliefs[..BELIEFS_FOR_OPTIMUM], seed, progress);
        Ok(Self { above_optimum: exact.map(against_optimum).transpose()?, above_terminal_cost })
    }
}

fn above_optimum(
    pipeline: &Pipeline,
    rollout: &Rollout,
    exact: &mut ExactSolver,
    beliefs: &[Belief],
    seed: Seed,
    progress: &dyn Progress,
) -> Result<Bounded> {
    let task = Task::begin(progress, "Measuring rollout against the optimum");
    let mean_cost = |belief: &Belief, how: (&dyn Policy, u32, &dyn TerminalCost), copies: usize| {
        let mut runs = Runs::default();
        runs.add(pipeline, belief, copies);
        let luck = |run: usize, segment, look| quantile(seed.numbered(run as u64), segment, look);
        runs.follow(pipeline, how, luck, &mut seed.named("policy").stream()).iter().sum::<f64>()
            / copies as f64
    };
    let costs = |belief| {
        let copies = if pipeline.repairs_last() { RUNS.0 } else { RUNS.1 };
        let truncated = mean_cost(belief, (rollout.base(), rollout.size().steps, rollout.terminal()), RUNS.0);
        (mean_cost(belief, (rollout, pipeline.horizon(), &NoCost), copies), truncated)
    };
    let (mut measured, mut error) = (0_f64, 0_f64);
    for (index, (cost, truncated)) in
        beliefs.par_iter().map(costs).collect::<Vec<_>>().into_iter().enumerate()
    {
        let best = exact.solve(&beliefs[index], 1e-3, 1_000_000, &Silent)?.middle();
        (measured, error) = (measured.max(cost - best), error.max((truncated - best).abs()));
        task.reach(index as f64 / beliefs.len() as f64)?;
    }
    let discount = pipeline.discount();
    let estimated_bound = 2.0 * discount.powi(rollout.size().lookahead as i32) / (1.0 - discount) * error;
    Ok(Bounded { measured, estimated_bound, beliefs: beliefs.len() })
}
