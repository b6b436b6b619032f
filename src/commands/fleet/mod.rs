//! The commands on a fleet.

pub(super) mod explain;
pub(super) mod learners;
mod lineup;
mod shares;
mod suitable;

use lineup::Lineup;
pub(super) use shares::share;
pub(super) use suitable::BUILT_IN;

use super::options::{CompareOptions, SolveOptions};
use crate::Result;
use crate::error::require;
use crate::fleet::{FleetMdp, Scenario, Visit};
use crate::mdp::Criterion;
use crate::progress::Progress;
use crate::report::{CustomerRows, FleetSolution, Folder};
use crate::store::{Document, PendingFile};
use crate::study::FleetComparison;

pub(super) fn compare(
    document: &Document,
    options: &CompareOptions,
    folder: Option<&mut Folder>,
    progress: &dyn Progress,
) -> Result<FleetComparison> {
    let scenario = Scenario::new(document)?;
    let mut options = options.clone();
    options.host.shows_pages |= folder.is_some();
    let mut evaluation = shares::evaluation(&scenario, &options, progress)?;
    require!(folder.is_some() || !options.customers, "--customers", "needs --out, the folder to write to");
    let folder = folder.filter(|_| options.customers);
    let mut rows = folder.as_deref().map(|folder| CustomerRows::open(folder, &scenario)).transpose()?;
    let lineup = Lineup::enrol(&scenario, document.origin(), &options, options.policies.is_empty())?;

    let mut sink = rows
        .as_mut()
        .map(|rows| move |policy: &str, replication, visits: &[Visit]| rows.add(policy, replication, visits));
    if let Some(sink) = &mut sink {
        evaluation = evaluation.with_visits(sink);
    }
    let (mut comparison, lineup) = match &options.host.cluster {
        Some(cluster) => {
            shares::compare((document, &scenario), &options, evaluation, lineup, &**cluster, progress)?
        }
        None => {
            let lineup = lineup.prepare(&scenario, options.optimum, evaluation.plan().seed, progress)?;
            let comparison = evaluation.with_optimum(lineup.optimum).compare(&lineup.contenders())?;
            (comparison, lineup)
        }
    };
    comparison.notes.extend(lineup.notes);
    if let Some((rows, folder)) = rows.zip(folder) {
        rows.close(folder);
    }
    Ok(FleetComparison::new(comparison))
}

pub(super) fn solve(
    document: &Document,
    options: &SolveOptions,
    output: Option<PendingFile>,
    progress: &dyn Progress,
) -> Result<FleetSolution> {
    let scenario = Scenario::new(document)?;
    let mdp = FleetMdp::new(&scenario).map_err(|error| error.within(document.origin()))?;
    let criterion = options.criterion.unwrap_or(Criterion::Average);
    let table = mdp.solve_for(criterion, options.method, options.stopping, progress)?;
    output.map(|file| table.save(file)).transpose()?;
    Ok(FleetSolution {
        scenario: scenario.name().to_owned(),
        time_unit: scenario.time_unit(),
        offered_reward_rate: scenario.offered_reward_rate(),
        solution: table.solution().clone(),
    })
}
