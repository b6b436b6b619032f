//! The commands on a grid or a general MDP.

use super::kind::Kind;
use super::options::SolveOptions;
use crate::Result;
use crate::grid::{Grid, GridMap};
use crate::mdp::ExplicitMdp;
use crate::progress::Progress;
use crate::report::{ExplicitCheck, ExplicitSolution, Json};
use crate::store::{Document, PendingFile};

/// The model, and where its states lie if it is a grid.
pub(super) fn read(document: &Document, kind: Kind) -> Result<(ExplicitMdp, Option<GridMap>)> {
    if kind == Kind::Grid {
        let (mdp, map) = Grid::new(document)?.into_parts();
        return Ok((mdp, Some(map)));
    }
    Ok((ExplicitMdp::new(document)?, None))
}

pub(super) fn check(document: &Document, kind: Kind) -> Result<ExplicitCheck> {
    let (mdp, map) = read(document, kind)?;
    Ok(ExplicitCheck::new(&mdp, map.as_ref()))
}

pub(super) fn solve(
    document: &Document,
    kind: Kind,
    options: &SolveOptions,
    output: Option<PendingFile>,
    progress: &dyn Progress,
) -> Result<ExplicitSolution> {
    let (mdp, map) = read(document, kind)?;
    let criterion = options.criterion.unwrap_or(mdp.criterion());
    let mdp = mdp.with_criterion(criterion);
    let optimal = mdp.solve(options.method, options.stopping, progress);
    let solution = ExplicitSolution::new(mdp, map, optimal.map_err(|error| error.within(document.origin()))?);
    save(&solution, output)?;
    Ok(solution)
}

/// Writes the result as JSON to the file of `-o`, if there is one.
pub(super) fn save(result: &impl Json, output: Option<PendingFile>) -> Result<()> {
    output.map_or(Ok(()), |file| file.finish(|out| result.write_json(out)))
}
