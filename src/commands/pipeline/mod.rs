//! The commands on a pipeline.

mod lineup;
mod settings;

pub(super) use lineup::BUILT_IN;
use lineup::Entrant;
use settings::Workshop;

use super::policy_source::Settings;
use super::{CompareOptions, Optimum, SolveOptions};
use crate::Result;
use crate::error::require;
use crate::experiment::{DEFAULT_SEED, evaluation_seeds};
use crate::mdp::Bounds;
use crate::pipeline::bounds::{Effort, ExactSolver, PerformanceBounds, priced_lower_bound};
use crate::pipeline::network::{CostNetwork, CostSettings, Network, PolicyNetwork};
use crate::pipeline::{Belief, EpisodePlan, Pipeline, play};
use crate::progress::Progress;
use crate::report::{PipelineComparison, PipelineSolution, PipelineTraining};
use crate::store::{Document, PendingFile};

pub(super) const LEARNERS: [&str; 2] = ["network", "cost-network"];

/// The default tolerance of the exact search, as a share of the cost.
const TOLERANCE: f64 = 5e-4;

pub(super) fn compare(
    document: &Document,
    options: &CompareOptions,
    progress: &dyn Progress,
) -> Result<PipelineComparison> {
    let (pipeline, run) = (&Pipeline::new(document)?, options.run);
    for (option, given) in [
        ("--horizon", run.horizon.is_some()),
        ("--warmup", run.warmup.is_some()),
        ("--customers", options.customers),
    ] {
        require!(
            !given,
            option,
            "is for fleets; a pipeline's episode runs from the priors until no cost can show"
        );
    }
    let plan = EpisodePlan::new(pipeline, run.seed, run.replications)?;
    let mut workshop = Workshop { pipeline, seed: plan.seed, progress, notes: Vec::new() };
    let entrants = lineup::prepare(&mut workshop, &options.policies)?;
    let effort = if options.optimum == Optimum::Always { Effort::Thorough } else { Effort::Quick };
    let mut proof = (options.optimum != Optimum::Never)
        .then(|| prove(pipeline, TOLERANCE, effort, progress))
        .transpose()?;

    let mut results = Vec::new();
    for (name, entrant) in &entrants {
        let result = play(pipeline, name, entrant.policy(), &plan, progress)?;
        let bounds = if let Entrant::Rollout(rollout) = entrant {
            let (exact, seed) = (
                proof.as_mut().and_then(|proof| proof.solved_by.as_mut()),
                evaluation_seeds(plan.seed).named("bounds"),
            );
            Some(PerformanceBounds::measure(pipeline, rollout, result.cost.mean, exact, seed, progress)?)
        } else {
            None
        };
        results.push((result, bounds));
    }
    Ok(PipelineComparison::new(pipeline, plan, results, proof.map(|proof| proof.cost.low), workshop.notes))
}

pub(super) fn solve(
    document: &Document,
    options: &SolveOptions,
    progress: &dyn Progress,
) -> Result<PipelineSolution> {
    let pipeline = &Pipeline::new(document)?;
    let tolerance = options.stopping.tolerance_or(TOLERANCE);
    require!(options.criterion.is_none(), "--discount", "on a pipeline, use --set discount=D");
    require!(
        options.output.is_none(),
        "-o",
        "solving a pipeline gives bounds, and no policy to save; see `train`"
    );
    require!(options.method.is_none(), "--method", "does not apply to a pipeline, which is solved by search");
    require!(!options.stopping.limits_sweeps(), "--max-sweeps", "does not apply to a pipeline");
    let proof = prove(pipeline, tolerance, Effort::Thorough, progress)?;
    if proof.solved_by.is_some() {
        return Ok(PipelineSolution::new(pipeline, proof.cost, None));
    }
    let name = if pipeline.segments() <= lineup::MOST_SEGMENTS_BY_DEFAULT { "rollout" } else { "index" };
    let mut workshop = Workshop { pipeline, seed: DEFAULT_SEED, progress, notes: Vec::new() };
    let (_, entrant) = lineup::prepare(&mut workshop, &[name.to_owned()])?.remove(0);
    let mut plan = EpisodePlan::new(pipeline, None, None)?;
    plan.replications *= 3;
    Ok(PipelineSolution::new(
        pipeline,
        proof.cost,
        Some(play(pipeline, name, entrant.policy(), &plan, progress)?),
    ))
}

pub(super) fn train(
    document: &Document,
    (method, file): (&str, &Settings),
    seed: u64,
    output: Option<PendingFile>,
    progress: &dyn Progress,
) -> Result<PipelineTraining> {
    let pipeline = &Pipeline::new(document)?;
    let (network, report) = if method == "network" {
        let mut workshop = Workshop { pipeline, seed, progress, notes: Vec::new() };
        let (teacher, course) = file.read(|settings| workshop.course(settings, file.folder()))?;
        let (network, iterations) = PolicyNetwork::train(pipeline, &teacher, &course, seed, progress)?;
        (Network::Policy(network), PipelineTraining::of_policy(pipeline, seed, course.samples, iterations))
    } else {
        let (network, fit) = CostNetwork::fit(pipeline, &file.read(CostSettings::checked)?, seed, progress)?;
        (Network::Cost(network.into()), PipelineTraining::of_cost(pipeline, seed, fit))
    };
    output.map(|file| network.save(pipeline, file)).transpose()?;
    Ok(report)
}

/// Proven bounds on the best cost, and the search if that closed them to the tolerance.
struct Proof<'a> {
    cost: Bounds,
    solved_by: Option<ExactSolver<'a>>,
}

fn prove<'a>(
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
