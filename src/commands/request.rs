//! What the command line and Python ask for, and what they get back.

use std::path::Path;

use super::by_kind::{check, compare, solve};
use super::fleet::explain::{ExplainOptions, explain};
use super::options::{CompareOptions, SolveOptions};
use super::sweep::{SweepOptions, sweep};
use super::train::{TrainOptions, train};
use crate::progress::Progress;
use crate::report::{Folder, Provenance, Report};
use crate::store::Document;
use crate::{Error, Result};

/// A command on a scenario, with its options.
#[derive(Debug, Clone)]
pub enum Request {
    /// See [`check`].
    Check,
    /// See [`compare`]. `simulate` is a comparison of one policy.
    Compare(CompareOptions),
    /// See [`solve`].
    Solve(SolveOptions),
    /// See [`train`].
    Train(TrainOptions),
    /// See [`sweep`].
    Sweep(SweepOptions),
    /// See [`explain`].
    Explain(ExplainOptions),
}

impl Request {
    /// Does the work, and writes its files in the folder `out`. A failure of that does not lose the result.
    /// `command` is how the user asked for it, which the page records.
    pub fn run(
        &self,
        document: Document,
        out: Option<&Path>,
        command: &str,
        progress: &dyn Progress,
    ) -> Result<Finished> {
        let mut folder = out.map(Folder::open).transpose()?;
        let report = match self {
            Self::Check => check(&document)?,
            Self::Compare(options) => compare(&document, options, folder.as_mut(), progress)?,
            Self::Solve(options) => solve(&document, options, progress)?,
            Self::Train(options) => train(&document, options, progress)?,
            Self::Sweep(options) => Box::new(sweep(&document, options, folder.as_ref(), progress)?),
            Self::Explain(options) => explain(&document, options, progress)?,
        };
        let mut finished = Finished::new(document, report, command);
        if let Some(Err(failure)) = folder.map(|folder| finished.report.save(folder, &finished.provenance)) {
            finished.failure = Some(failure);
        }
        Ok(finished)
    }
}

/// A command's result.
#[non_exhaustive]
pub struct Finished {
    /// What it found.
    pub report: Box<dyn Report>,
    /// The scenario that it ran on, or made.
    pub document: Document,
    /// What its page records.
    pub provenance: Provenance,
    /// Why the files of `--out` are missing, or why the result is only a part of what was asked for.
    pub failure: Option<Error>,
}

impl Finished {
    /// The `report` that `command` gave on a scenario.
    pub fn new(document: Document, report: Box<dyn Report>, command: &str) -> Self {
        Self { provenance: Provenance::new(command, &document), failure: report.failure(), report, document }
    }
}
