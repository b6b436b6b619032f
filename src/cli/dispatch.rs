//! From parsed arguments to the command that they ask for.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;

use super::arguments::{Arguments, Command, Run};
use crate::Result;
use crate::commands::{
    self, CompareOptions, EXAMPLES, ExplainOptions, Finished, Host, Request, SolveOptions, SweepOptions,
    TrainOptions,
};
use crate::fleet::{Situation, Town, TownOptions};
use crate::mdp::{Criterion, Stopping};
use crate::progress::Progress;
use crate::report::Json;
use crate::store::PendingFile;

/// What a command has to show.
pub(super) enum Output {
    Report { finished: Box<Finished>, as_json: bool },
    Text(Printer),
}

type Printer = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// `line` is the command as a report records it.
pub(super) fn run(command: Command, line: &str, progress: &dyn Progress) -> Result<Output> {
    let compare = |policies, run: Run, customers, optimum| {
        Request::Compare(CompareOptions {
            policies,
            run: run.options(),
            optimum,
            customers,
            ..Default::default()
        })
    };
    let (common, request) = match command {
        Command::Check { common } => (common, Request::Check),
        Command::Simulate { common, policy, run, customers, optimum } => {
            (common, compare(vec![policy], run, customers, optimum))
        }
        Command::Compare { common, policies, run, customers, optimum } => {
            (common, compare(policies, run, customers, optimum))
        }
        Command::Solve { common, method, discount, tolerance, max_sweeps, output } => {
            // Read here, so that a bad one gets the same message as in Python.
            let criterion = discount
                .map(|text| text.parse::<Criterion>())
                .transpose()
                .map_err(|error| error.within("discount"))?;
            let stopping = Stopping::new(tolerance, max_sweeps)?;
            (common, Request::Solve(SolveOptions { method, criterion, stopping, output }))
        }
        Command::Train { common, method, settings, seed, output } => {
            (common, Request::Train(TrainOptions { method, settings: settings.changes(), seed, output }))
        }
        Command::Sweep { common, axes, goal, policies, run } => {
            let options = SweepOptions { axes, policies, run: run.options(), goal, host: Host::default() };
            (common, Request::Sweep(options))
        }
        Command::Explain { common, policy, uavs, customers, run, optimum } => {
            let situation = Situation { uavs, customers };
            (common, Request::Explain(ExplainOptions { policy, situation, run: run.options(), optimum }))
        }
        Command::Import { map, output, overrides, json, options } => {
            let imported = commands::import(&map, &(*options).into(), &overrides, output.as_deref())?;
            let finished = Finished::new(imported.document.clone(), Box::new(imported), line);
            return Ok(Output::Report { finished: finished.into(), as_json: json });
        }
        Command::Generate { nodes, uavs, routes, load, seed, output } => {
            let town = Town::new(&TownOptions { nodes, uavs, routes, load, seed })?;
            return text(output.as_deref(), move |out| town.write(out));
        }
        Command::Schema => return text(None, |out| commands::schema().write_json(out)),
        Command::Example { name: Some(name), output } => {
            let example = commands::example(&name, output.as_deref())?;
            return text(output.as_deref(), |out| out.write_all(example.as_bytes()));
        }
        Command::Example { name: None, .. } => {
            return text(None, |out| {
                EXAMPLES.iter().try_for_each(|(name, about, _)| writeln!(out, "{name:15}{about}"))
            });
        }
        Command::Completions { shell } => {
            return text(None, move |out| {
                // The generator panics if it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "skyrelay", &mut script);
                out.write_all(&script)
            });
        }
    };
    let document = commands::open(&common.scenario)?.with(&common.overrides)?;
    let finished = request.run(document, common.out.as_deref(), line, progress)?;
    Ok(Output::Report { finished: finished.into(), as_json: common.json })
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
