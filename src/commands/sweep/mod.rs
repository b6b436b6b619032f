//! The `sweep` command: a grid of scenarios, each under each policy, and the smallest fleet that meets a goal.

mod cells;

pub(super) use cells::measure;
use cells::{Cells, Entrant};

use super::host::Host;
use super::kind::Kind;
use super::policy_source::PolicySource;
use super::{fleet, parcel, pipeline};
use crate::error::require;
use crate::experiment::{DEFAULT_SEED, on_every_thread};
use crate::fleet::{Plan, RunOptions, Scenario};
use crate::progress::{Parts, Progress};
use crate::report::{Folder, SweepReport};
use crate::store::{Document, Override};
use crate::study::{Axis, Cell, FLEET_SIZE, Goal, Sweep, combinations, search_fleet_size};
use crate::{Error, Result};

/// What [`sweep`] is asked to do.
#[derive(Debug, Clone, Default)]
pub struct SweepOptions {
    /// Every combination of their values is a scenario. The last changes fastest.
    pub axes: Vec<Axis>,
    /// Built-in names, and files of settings or saved policies. If empty, a strong one and `greedy`.
    pub policies: Vec<String>,
    /// The size and seed of each cell's run.
    pub run: RunOptions,
    /// With this, the smallest fleet that meets it is found: among the sizes of an axis, or else by search.
    pub goal: Option<Goal>,
    /// Further policies, and where the cells are measured.
    pub host: Host,
}

/// Measures each policy on each scenario of a grid, on common random numbers.
///
/// Each finished cell is kept in `folder`, and is used again by any sweep that has a cell with the same
/// settings. A cell that fails is part of the report. It is an error only if all do.
pub fn sweep(
    document: &Document,
    options: &SweepOptions,
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<SweepReport> {
    let kind = Kind::of(document)?;
    let entrants = entrants(document, kind, options)?;
    check_goal(options, kind)?;
    let combinations = combinations(document, &options.axes, entrants.len())?;
    let searches = options.goal.is_some() && options.axes.iter().all(|axis| axis.key() != FLEET_SIZE);
    let changed = |changes: &[Override]| document.clone().with(changes);
    let mut candidates = [&[][..]].into_iter().chain(combinations.iter().map(Vec::as_slice));
    let given = (kind == Kind::Fleet)
        .then(|| candidates.find_map(|changes| Scenario::new(&changed(changes).ok()?).ok()))
        .flatten();
    let has_demand =
        given.as_ref().is_none_or(|given| given.demand().rate() > 0.0) || !options.axes.is_empty();
    require!(has_demand, "--goal", "no customers come in this scenario");
    let common = given.as_ref().map(|given| Plan::new(given, options.run)).transpose()?;
    let folder = folder.map(|folder| folder.path().join("cells"));
    let cells =
        Cells { kind, run: options.run, common, goal: options.goal, folder, host: options.host.clone() };

    let items: Vec<_> = combinations
        .iter()
        .flat_map(|changes| entrants.iter().map(move |entrant| (changes, entrant)))
        .collect();
    let parts = Parts::begin(progress, "Sweeping", items.len());
    let run_item = |index: usize| {
        let ((changes, entrant), progress) = (items[index], parts.part(index));
        let run_cell = |changes: &[Override]| {
            let result =
                match changed(changes).and_then(|document| cells.measure(&document, entrant, &progress)) {
                    Err(error @ (Error::Cancelled | Error::Output { .. })) => return Err(error),
                    result => result.map_err(|error| error.to_string()),
                };
            Ok(Cell::new(changes, &entrant.source.name, result))
        };
        let found = match options.goal.filter(|_| searches) {
            Some(goal) => search_fleet_size(changed(changes), changes, goal, run_cell),
            None => run_cell(changes).map(|cell| vec![cell]),
        };
        progress.reach(1.0);
        found
    };
    let found = if options.host.cluster.is_some() {
        parcel::side_by_side(items.len(), run_item)?
    } else {
        let (alone, together): (Vec<usize>, Vec<usize>) =
            (0..items.len()).partition(|&index| items[index].1.runs_alone());
        let mut finished = on_every_thread(&together, run_item)?;
        for index in alone {
            finished.push((index, run_item(index)?));
        }
        finished.sort_by_key(|&(index, _)| index);
        finished.into_iter().map(|(_, cells)| cells).collect()
    };
    let cells: Vec<Cell> = found.into_iter().flatten().collect();
    if cells.iter().all(|cell| cell.error().is_some()) {
        return Err(Error::Input(format!(
            "every cell failed, the first with: {}",
            cells[0].error().unwrap_or_default()
        )));
    }

    let unit = given.as_ref().map(Scenario::time_unit);
    let goal = options.goal.zip(unit).map(|(goal, unit)| goal.in_unit(unit));
    let name = document.parse::<serde_json::Value>()?["name"]
        .as_str()
        .map_or_else(|| document.stem(), str::to_owned);
    Ok(SweepReport::new((name, unit), options.run.seed.unwrap_or(DEFAULT_SEED), Sweep::new(goal, cells)))
}

fn entrants(document: &Document, kind: Kind, options: &SweepOptions) -> Result<Vec<Entrant>> {
    let named = &options.policies;
    let (built_in, strong) = match kind {
        Kind::Fleet => {
            let is_unsuited = |scenario| fleet::learners::objection("anticipatory", &scenario).is_some();
            let suits = named.is_empty() && !Scenario::new(document).is_ok_and(is_unsuited);
            (&fleet::BUILT_IN[..], suits.then_some("anticipatory"))
        }
        Kind::Pipeline => (&pipeline::BUILT_IN[..], Some("index")),
        Kind::Grid | Kind::Mdp => return Err(kind.has_no_policies(document)),
    };
    let named = if named.is_empty() {
        strong.into_iter().chain(["greedy"]).map(String::from).collect()
    } else {
        named.to_vec()
    };
    let entrant = |(source, text): (PolicySource, String)| {
        Ok(Entrant { fingerprint: source.fingerprint()?, source, text })
    };
    PolicySource::resolve_all(&named, built_in, &options.host.guests)?
        .into_iter()
        .zip(named)
        .map(entrant)
        .collect()
}

fn check_goal(options: &SweepOptions, kind: Kind) -> Result<()> {
    let SweepOptions { axes, goal, run, .. } = options;
    require!(!axes.is_empty() || goal.is_some(), "--vary", "is needed, unless a --goal is given");
    require!(goal.is_none() || kind == Kind::Fleet, "--goal", "is for fleets");
    require!(
        goal.is_none() || run.replications != Some(1),
        "--goal",
        "needs two or more replications, for an interval"
    );
    Ok(())
}
