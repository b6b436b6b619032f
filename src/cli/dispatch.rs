//! From parsed arguments to the command that they ask for.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;

use super::arguments::{Arguments, Command, Common, Run};
use crate::commands::{
    self, CompareOptions, EXAMPLES, ExplainOptions, Host, Optimum, SolveOptions, SweepOptions, TrainOptions,
};
use crate::fleet::{Situation, Town, TownOptions};
use crate::mdp::Stopping;
use crate::progress::Progress;
use crate::report::{Folder, Json, Provenance, Report};
use crate::store::{Document, PendingFile};
use crate::{Error, Result};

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
    pub(super) as_json: bool,
}

/// What a command has to show.
pub(super) enum Output {
    Report(Box<Finished>),
    Text(Printer),
}

type Printer = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

pub(super) struct Call<'a> {
    /// The command line, without the options that change no result.
    pub words: Vec<String>,
    /// Takes the place of the file that the arguments name.
    pub document: Option<Document>,
    pub host: Host,
    pub progress: &'a dyn Progress,
}

impl Call<'_> {
    pub fn run(self, command: Command) -> Result<Output> {
        let (progress, host) = (self.progress, self.host.clone());
        match command {
            Command::Check { common } => self.report(&common, |document, _| commands::check(document)),
            Command::Simulate { common, policy, run, customers, optimum } => {
                self.compare(&common, vec![policy], &run, customers, optimum)
            }
            Command::Compare { common, policies, run, customers, optimum } => {
                self.compare(&common, policies, &run, customers, optimum)
            }
            Command::Solve { common, method, discount, tolerance, max_sweeps, output } => {
                let stopping = Stopping::new(tolerance, max_sweeps)?;
                let options = SolveOptions { method, criterion: discount, stopping, output };
                self.report(&common, |document, _| commands::solve(document, &options, progress))
            }
            Command::Train { common, method, settings, seed, output } => {
                let options = TrainOptions { method, settings: settings.changes(), seed, output };
                self.report(&common, |document, _| commands::train(document, &options, progress))
            }
            Command::Sweep { common, axes, goal, policies, run } => {
                let options = SweepOptions { axes, policies, run: run.options(), goal, host };
                self.report(&common, |document, folder| {
                    Ok(Box::new(commands::sweep(document, &options, folder.as_deref(), progress)?))
                })
            }
            Command::Explain { common, policy, uavs, customers, run, optimum } => {
                let situation = Situation { uavs, customers };
                let options = ExplainOptions { policy, situation, run: run.options(), optimum };
                self.report(&common, |document, _| commands::explain(document, &options, progress))
            }
            Command::Import { map, output, overrides, json, options } => {
                let imported = commands::import(&map, &options, &overrides, output.as_deref())?;
                let (document, provenance) =
                    (imported.document.clone(), Provenance::new(&self.words, &imported.document));
                let finished = Finished {
                    report: Box::new(imported),
                    document,
                    provenance,
                    failure: None,
                    as_json: json,
                };
                Ok(Output::Report(finished.into()))
            }
            Command::Generate { nodes, uavs, routes, load, seed, output } => {
                let town = Town::new(&TownOptions { nodes, uavs, routes, load, seed })?;
                text(output.as_deref(), move |out| town.write(out))
            }
            Command::Schema => text(None, |out| commands::schema().write_json(out)),
            Command::Example { name: Some(name), output } => {
                let example = commands::example(&name, output.as_deref())?;
                text(output.as_deref(), |out| out.write_all(example.as_bytes()))
            }
            Command::Example { name: None, .. } => text(None, |out| {
                EXAMPLES.iter().try_for_each(|(name, about, _)| writeln!(out, "{name:15}{about}"))
            }),
            Command::Completions { shell } => text(None, move |out| {
                // The generator panics if it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "skyrelay", &mut script);
                out.write_all(&script)
            }),
        }
    }

    fn compare(
        self,
        common: &Common,
        policies: Vec<String>,
        run: &Run,
        customers: bool,
        optimum: Optimum,
    ) -> Result<Output> {
        let (progress, host) = (self.progress, self.host.clone());
        let options =
            CompareOptions { policies, run: run.options(), optimum, customers, wait_limit: None, host };
        self.report(common, |document, folder| commands::compare(document, &options, folder, progress))
    }

    /// Runs `work` on the scenario, and writes the files of `--out`. A failure of that does not lose the result.
    fn report(
        self,
        common: &Common,
        work: impl FnOnce(&Document, Option<&mut Folder>) -> Result<Box<dyn Report>>,
    ) -> Result<Output> {
        let document =
            self.document.map_or_else(|| commands::open(&common.scenario), Ok)?.with(&common.overrides)?;
        let mut folder = common.out.as_ref().map(Folder::open).transpose()?;
        let (report, provenance) =
            (work(&document, folder.as_mut())?, Provenance::new(&self.words, &document));
        let failure = folder.and_then(|folder| report.save(folder, &provenance).err()).or(report.failure());
        Ok(Output::Report(Finished { report, document, provenance, failure, as_json: common.json }.into()))
    }
}

/// Saves what `write` writes, or else leaves it to be printed.
fn text(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) -> Result<Output> {
    let Some(path) = file else { return Ok(Output::Text(Box::new(write))) };
    PendingFile::create(path)?.finish(write)?;
    Ok(Output::Text(Box::new(|_| Ok(()))))
}
