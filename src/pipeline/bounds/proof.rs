//! The tightest bounds on the best cost that an effort gives.

use super::exact::ExactSolver;
use super::priced::{Effort, priced_lower_bound};
use crate::Result;
use crate::mdp::Bounds;
use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;
use crate::progress::Progress;

/// Proven bounds on the best cost, and the search if that closed them to the tolerance.
pub(crate) struct Proof<'a> {
    pub cost: Bounds,
    pub solved_by: Option<ExactSolver<'a>>,
}

pub(crate) fn prove<'a>(
    pipeline: &'a Pipeline,
    tolerance: f64,
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Proof<'a>> {
    let prior = Belief::prior(pipeline);
    let mut cost = Bounds { low: 0.0, high: prior.neglect_cost(pipeline) };
    if let Some(mut solver) = ExactSolver::new(pipeline) {
        let backups = if effort == Effort::Quick { 30_000_000 } else { 200_000_000 };
        cost = solver.solve(&prior, tolerance, backups, progress)?;
        if cost.width() <= (tolerance + 1e-11) * cost.high {
            return Ok(Proof { cost, solved_by: Some(solver) });
        }
    }
    cost.low = cost.low.max(priced_lower_bound(pipeline, effort, progress)?).min(cost.high);
    Ok(Proof { cost, solved_by: None })
}
