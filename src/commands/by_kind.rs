//! The commands that every kind of scenario has, each sent to that kind's own.

use super::kind::Kind;
use super::options::{CompareOptions, SolveOptions};
use super::output::open_output;
use super::{explicit, fleet, pipeline};
use crate::Result;
use crate::fleet::Scenario;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::report::{FleetCheck, Folder, PipelineCheck, Report};
use crate::store::Document;

/// Validates and describes a scenario.
pub fn check(document: &Document) -> Result<Box<dyn Report>> {
    Ok(match Kind::of(document)? {
        Kind::Fleet => Box::new(FleetCheck::new(&Scenario::new(document)?)),
        Kind::Pipeline => Box::new(PipelineCheck::new(&Pipeline::new(document)?)),
        kind @ (Kind::Grid | Kind::Mdp) => Box::new(explicit::check(document, kind)?),
    })
}

/// Measures one or more policies on the same customers. `folder` takes files that are written on the way.
pub fn compare(
    document: &Document,
    options: &CompareOptions,
    folder: Option<&mut Folder>,
    progress: &dyn Progress,
) -> Result<Box<dyn Report>> {
    match Kind::of(document)? {
        Kind::Fleet => Ok(Box::new(fleet::compare(document, options, folder, progress)?)),
        Kind::Pipeline => Ok(Box::new(pipeline::compare(document, options, progress)?)),
        kind @ (Kind::Grid | Kind::Mdp) => Err(kind.has_no_policies(document)),
    }
}

/// Finds bounds on the optimum of a scenario.
pub fn solve(
    document: &Document,
    options: &SolveOptions,
    progress: &dyn Progress,
) -> Result<Box<dyn Report>> {
    let output = options.output.as_ref().map(|path| open_output(path, document)).transpose()?;
    Ok(match Kind::of(document)? {
        Kind::Fleet => Box::new(fleet::solve(document, options, output, progress)?),
        Kind::Pipeline => Box::new(pipeline::solve(document, options, progress)?),
        kind @ (Kind::Grid | Kind::Mdp) => {
            Box::new(explicit::solve(document, kind, options, output, progress)?)
        }
    })
}

/// The JSON Schema of scenario files.
pub fn schema() -> serde_json::Value {
    Kind::schema()
}
