//! Arguments in, results out. The work itself is in [`commands`](crate::commands).

mod arguments;
mod bars;
mod choice;
mod dispatch;
mod import;

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};

use arguments::Arguments;
pub use bars::Bars;
use clap::Parser;
use dispatch::Output;
use tracing_subscriber::EnvFilter;

use crate::commands::Finished;
use crate::experiment::on_threads;
use crate::report::shell_word;
use crate::{Error, Result};

/// Runs the program on `words`, of which the first is its name. Gives 2 on bad input, and 1 on any other failure.
pub fn main(words: Vec<OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(stop) => return stop.print().map_or(1, |()| stop.exit_code() as u8),
    };
    start_logs(arguments.verbose);
    let run = || dispatch::run(arguments.command, &command_line(&words), &Bars::default());
    match on_threads(arguments.threads, run).and_then(show) {
        Ok(()) => 0,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

fn show(output: Output) -> Result<()> {
    let (Finished { report, failure, .. }, as_json) = match output {
        Output::Text(write) => return print(write),
        Output::Report { finished, as_json } => (*finished, as_json),
    };
    let printed =
        print(|out| if as_json { report.write_json(out) } else { out.write_all(report.text().as_bytes()) });
    failure.map_or(printed, Err)
}

/// The command as it was typed, without the options that change no result.
fn command_line(words: &[OsString]) -> String {
    let mut words = words.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut kept = vec!["skyrelay".to_owned()];
    while let Some(word) = words.next() {
        match word.split('=').next() {
            Some("--threads" | "--out") if !word.contains('=') => drop(words.next()),
            Some("--threads" | "--out" | "--json" | "--verbose" | "-v" | "-vv") => {}
            _ => kept.push(shell_word(&word)),
        }
    }
    kept.join(" ")
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Output { path: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

fn start_logs(verbosity: u8) {
    let level = ["warn", "info", "debug"][usize::from(verbosity).min(2)];
    let _ = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(level)))
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .try_init();
}
