//! The commands behind the command line, and so behind Python: each is dispatched by the scenario's kind.

mod environment;
mod examples;
mod explicit;
mod fingerprint;
mod fleet;
mod host;
mod kind;
mod options;
mod output;
mod parcel;
mod pipeline;
mod policy_source;
mod sweep;
mod train;
mod worker;

use std::path::Path;

pub use environment::environment;
pub use examples::{EXAMPLES, example, open};
pub use fleet::explain::{ExplainOptions, explain};
pub use host::{Cluster, Guest, Host};
use kind::Kind;
pub use options::{CompareOptions, Optimum, SolveOptions};
use output::{open_beside, open_output};
pub use sweep::{SweepOptions, sweep};
pub use train::{TrainOptions, train};
pub use worker::work;

use crate::Result;
use crate::fleet::Scenario;
use crate::import::{ImportOptions, Imported};
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::report::{FleetCheck, Folder, PipelineCheck, Report};
use crate::store::{Document, Override};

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

/// Makes a scenario of a street map, with these changes, and saves it if there is an `output`.
pub fn import(
    map: &Path,
    options: &ImportOptions,
    changes: &[Override],
    output: Option<&Path>,
) -> Result<Imported> {
    let inputs = [map, options.trips.as_deref().unwrap_or(map)];
    let file = output.map(|path| open_beside(path, &inputs)).transpose()?;
    let imported = crate::import::import(map, options, changes)?;
    file.map(|file| file.finish(|out| out.write_all(imported.document.text().as_bytes()))).transpose()?;
    Ok(imported)
}

/// The JSON Schema of scenario files.
pub fn schema() -> serde_json::Value {
    Kind::schema()
}
