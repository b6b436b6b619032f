//! A fleet's comparison, shared out over a cluster.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lineup::Lineup;
use crate::Result;
use crate::commands::host::Cluster;
use crate::commands::options::CompareOptions;
use crate::commands::parcel::{Parcel, Part, side_by_side};
use crate::fleet::{Comparison, Evaluation, Scenario, Tally};
use crate::mdp::Bounds;
use crate::progress::{Parts, Progress};
use crate::store::Document;

/// A policy that is ready to run has its replications cut into at most so many parcels. Any other is one parcel.
const MOST_PARCELS: u32 = 64;

/// Some replications of one policy, and what preparing it found out.
#[derive(Serialize, Deserialize)]
pub(in crate::commands) struct Share {
    tallies: Vec<Tally>,
    notes: Vec<String>,
    optimum: Option<Bounds>,
}

/// The same on a worker as where the comparison is asked for.
pub(super) fn evaluation<'a>(
    scenario: &'a Scenario,
    options: &CompareOptions,
    progress: &'a dyn Progress,
) -> Result<Evaluation<'a>> {
    Ok(Evaluation::new(scenario, options.run)?
        .with_progress(progress)
        .with_wait_limit(options.wait_limit)
        .keeping_visits(options.customers)
        .with_replays(options.host.shows_pages))
}

/// A worker's part.
pub(in crate::commands) fn share(
    document: &Document,
    options: &CompareOptions,
    numbers: Range<u32>,
    on_a_budget: bool,
    progress: &dyn Progress,
) -> Result<Share> {
    let scenario = Scenario::new(document)?;
    let evaluation = evaluation(&scenario, options, progress)?;
    let lineup = Lineup::enrol(&scenario, document.origin(), options, on_a_budget)?;
    let lineup = lineup.prepare(&scenario, options.optimum, evaluation.plan().seed, progress)?;
    let (contender, mut tallies) = (&lineup.contenders()[0], Vec::new());
    evaluation.tally(contender, numbers, &mut |tally| {
        tallies.push(tally);
        Ok(())
    })?;
    Ok(Share { tallies, notes: contender.notes().to_vec(), optimum: lineup.optimum })
}

pub(super) fn compare(
    (document, scenario): (&Document, &Scenario),
    options: &CompareOptions,
    evaluation: Evaluation,
    mut lineup: Lineup,
    cluster: &dyn Cluster,
    progress: &dyn Progress,
) -> Result<(Comparison, Lineup)> {
    let (sources, all) = (Lineup::sources(scenario, options)?.0, evaluation.plan().replications);
    let mut parcels = Vec::new();
    for (policy, needs_work) in lineup.needs_work().enumerate() {
        let size = if needs_work { all } else { all.div_ceil(MOST_PARCELS) };
        parcels.extend((0..all).step_by(size as usize).map(|first| (policy, first..all.min(first + size))));
    }
    let parts = Parts::begin(progress, "Comparing on the cluster", parcels.len());
    let mut shares: Vec<Share> = side_by_side(parcels.len(), |index| {
        let (policy, numbers) = parcels[index].clone();
        let part = Part::Replications { numbers, on_a_budget: options.policies.is_empty() };
        Parcel::new(document, options, &sources[policy], part)?
            .send(cluster)
            .inspect(|_| parts.part(index).reach(1.0))
    })?;
    drop(parts);

    let known = shares.iter().filter_map(|share| share.optimum).collect();
    lineup.settle_optimum(known, scenario, options.optimum, progress)?;
    let (mut evaluation, mut results) = (evaluation.with_optimum(lineup.optimum), Vec::new());
    for own in parcels.chunk_by(|a, b| a.0 == b.0) {
        let notes = std::mem::take(&mut shares[0].notes);
        let mut tallies = shares.drain(..own.len()).flat_map(|share| share.tallies);
        results.push(
            evaluation
                .summarise(&sources[own[0].0].name, &notes, |_, gather| tallies.try_for_each(gather))?,
        );
    }
    Ok((evaluation.pair(results), lineup))
}
