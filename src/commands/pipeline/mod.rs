//! The commands on a pipeline.

mod lineup;
mod settings;

pub(super) use lineup::BUILT_IN;
use lineup::{Checked, Entrant};
use settings::Workshop;

use super::options::{CompareOptions, Optimum, SolveOptions};
use super::parcel::{Parcel, Part, side_by_side};
use super::policy_source::Settings;
use crate::Result;
use crate::error::require;
use crate::experiment::{DEFAULT_SEED, evaluation_seeds};
use crate::pipeline::bounds::{Effort, PerformanceBounds, prove};
use crate::pipeline::network::{CostNetwork, CostSettings, Network, PolicyNetwork};
use crate::pipeline::{EpisodePlan, Pipeline, PolicyCost, TraceStage, play};
use crate::progress::Progress;
use crate::report::{PipelineSolution, PipelineTraining};
use crate::store::{Document, PendingFile};
use crate::study::PipelineComparison;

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
    let on_a_budget = options.policies.is_empty();
    let checked = lineup::check(&mut workshop, options, on_a_budget)?;
    let mut played = Vec::new();
    if let Some(cluster) = &options.host.cluster {
        let sources = lineup::sources(pipeline, options)?.0;
        let send = |index| {
            Parcel::new(document, options, &sources[index], Part::Episodes { on_a_budget })?.send(&**cluster)
        };
        let shares: Vec<Share> = side_by_side(sources.len(), send)?;
        for ((name, policy), (episodes, trace, notes)) in checked.into_iter().zip(shares) {
            workshop.notes.extend(notes);
            let entrant = if let Checked::Ready(entrant) = policy { Some(entrant) } else { None };
            played.push((PolicyCost::new(&name, episodes, trace), entrant));
        }
    } else {
        for (name, policy) in checked {
            let entrant = policy.train(&mut workshop)?;
            played.push((play(pipeline, &name, entrant.policy(), &plan, progress)?, Some(entrant)));
        }
    }
    let effort = if options.optimum == Optimum::Always { Effort::Thorough } else { Effort::Quick };
    let mut proof = (options.optimum != Optimum::Never)
        .then(|| prove(pipeline, TOLERANCE, effort, progress))
        .transpose()?;

    let mut results = Vec::new();
    for (result, entrant) in played {
        let bounds = if let Some(Entrant::Rollout(rollout)) = &entrant {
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

/// One policy's costs, its trace, and the notes of its training.
type Share = (Vec<f64>, Vec<TraceStage>, Vec<String>);

/// A worker's part of a comparison.
pub(super) fn share(
    document: &Document,
    options: &CompareOptions,
    on_a_budget: bool,
    progress: &dyn Progress,
) -> Result<Share> {
    let pipeline = &Pipeline::new(document)?;
    let plan = EpisodePlan::new(pipeline, options.run.seed, options.run.replications)?;
    let mut workshop = Workshop { pipeline, seed: plan.seed, progress, notes: Vec::new() };
    let (name, policy) = lineup::check(&mut workshop, options, on_a_budget)?.remove(0);
    workshop.notes.clear();
    let result = play(pipeline, &name, policy.train(&mut workshop)?.policy(), &plan, progress)?;
    Ok((result.episodes, result.trace, workshop.notes))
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
    let wanted = CompareOptions { policies: vec![name.into()], ..CompareOptions::default() };
    let entrant = lineup::check(&mut workshop, &wanted, false)?.remove(0).1.train(&mut workshop)?;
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
