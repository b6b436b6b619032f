//! From Python's keywords to the commands' options.

use std::path::PathBuf;

use skyrelay::commands::{
    self, CompareOptions, ExplainOptions, Finished, Host, Optimum, Request, SolveOptions, SweepOptions,
    TrainOptions,
};
use skyrelay::experiment::on_threads;
use skyrelay::fleet::Situation;
use skyrelay::mdp::Stopping;
use skyrelay::progress::Progress;
use skyrelay::store::{Document, Keywords, Override};
use skyrelay::{Error, Result};

/// A file or a built-in name, and the JSON that takes its place, if any.
pub type Source = (PathBuf, Option<String>);

pub fn open((name, json): Source) -> Result<Document> {
    json.map_or_else(|| commands::open(&name), |json| Ok(Document::new("scenario", json)))
}

/// Runs the package's `function` of this name. `record` is the call as its page shows it.
pub fn run(
    function: &str,
    source: Source,
    mut keywords: Keywords,
    record: &str,
    host: Host,
    progress: &dyn Progress,
) -> Result<Finished> {
    let (changes, threads): (Vec<Override>, _) = (keywords.take("set")?, keywords.take("threads")?);
    if function == "import_map" {
        let (options, output): (_, Option<PathBuf>) = (keywords.take_fields()?, keywords.take("output")?);
        keywords.finish()?;
        let imported =
            on_threads(threads, || commands::import(&source.0, &options, &changes, output.as_deref()))?;
        return Ok(Finished::new(imported.document.clone(), Box::new(imported), record));
    }
    let (request, out): (_, Option<PathBuf>) =
        (request(function, &mut keywords, host)?, keywords.take("out")?);
    keywords.finish()?;
    on_threads(threads, || request.run(open(source)?.with(&changes)?, out.as_deref(), record, progress))
}

fn request(function: &str, keywords: &mut Keywords, host: Host) -> Result<Request> {
    Ok(match function {
        "check" => Request::Check,
        "simulate" | "compare" => {
            let usual = if function == "simulate" { Optimum::Never } else { Optimum::Auto };
            Request::Compare(CompareOptions {
                policies: policies(keywords)?,
                run: keywords.take_fields()?,
                optimum: keywords.take::<Option<_>>("optimum")?.unwrap_or(usual),
                customers: keywords.take("customers")?,
                wait_limit: None,
                host,
            })
        }
        "solve" => Request::Solve(solve_options(keywords)?),
        "train" => {
            let mut settings = Vec::new();
            for key in ["steps", "omega", "epsilon"] {
                settings.extend(keywords.take::<Option<f64>>(key)?.map(|value| Override::new(key, value)));
            }
            settings.append(&mut keywords.take("settings")?);
            let (method, seed, output) =
                (keywords.take("method")?, keywords.take("seed")?, keywords.take("output")?);
            Request::Train(TrainOptions { method, settings, seed, output })
        }
        "sweep" => Request::Sweep(SweepOptions {
            axes: keywords.take("vary")?,
            policies: policies(keywords)?,
            run: keywords.take_fields()?,
            goal: keywords.take("goal")?,
            host,
        }),
        "explain" => Request::Explain(ExplainOptions {
            policy: keywords.take("policy")?,
            situation: Situation { uavs: keywords.take("uavs")?, customers: keywords.take("customers")? },
            run: keywords.take_fields()?,
            optimum: keywords.take("optimum")?,
        }),
        other => return Err(Error::at(other, "is no command")),
    })
}

fn policies(keywords: &mut Keywords) -> Result<Vec<String>> {
    Ok([keywords.take::<Vec<_>>("policies")?, keywords.take("policy")?].concat())
}

pub fn solve_options(keywords: &mut Keywords) -> Result<SolveOptions> {
    Ok(SolveOptions {
        method: keywords.take("method")?,
        criterion: keywords.take("discount")?,
        stopping: Stopping::new(keywords.take("tolerance")?, keywords.take("max_sweeps")?)?,
        output: keywords.take("output")?,
    })
}
