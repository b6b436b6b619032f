//! The commands on a pipeline.

mod lineup;

use lineup::Lineup;

use super::CompareOptions;
use crate::Result;
use crate::error::require;
use crate::pipeline::{EpisodePlan, Pipeline, play};
use crate::progress::Progress;
use crate::report::PipelineComparison;
use crate::store::Document;

pub(super) fn compare(
    document: &Document,
    options: &CompareOptions,
    progress: &dyn Progress,
) -> Result<PipelineComparison> {
    let (pipeline, run) = (Pipeline::new(document)?, options.run);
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
    let plan = EpisodePlan::new(&pipeline, run.seed, run.replications)?;
    let Lineup { policies, notes } = Lineup::prepare(&pipeline, &options.policies, plan.seed, progress)?;
    let costs = policies.iter().map(|(name, policy)| play(&pipeline, name, &**policy, &plan, progress));
    Ok(PipelineComparison::new(&pipeline, plan, costs.collect::<Result<_>>()?, None, notes))
}
