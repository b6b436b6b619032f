//! The `train` command.

use std::path::PathBuf;

use super::fleet::learners::{self, LEARNERS};
use super::kind::Kind;
use super::output::open_output;
use super::policy_source::{PolicySource, Settings};
use super::{explicit, pipeline};
use crate::Result;
use crate::experiment::DEFAULT_SEED;
use crate::fleet::Scenario;
use crate::mdp::learning::{ExplicitSettings, LearnedValues, Target};
use crate::mdp::{ExplicitMdp, Stopping};
use crate::progress::Progress;
use crate::report::{ExplicitTraining, FleetTraining, Report, StateTable};
use crate::store::{Document, Override, PendingFile};

/// A model of up to this many transitions is also solved, to say how near the learner came.
const MOST_TRANSITIONS_SOLVED: usize = 1_000_000;

/// What [`train`] is asked to do.
#[derive(Debug, Clone, Default)]
pub struct TrainOptions {
    /// A learner's name, or a file of settings for one.
    pub method: String,
    /// Changes to the learner's settings.
    pub settings: Vec<Override>,
    /// The root of every random stream.
    pub seed: Option<u64>,
    /// Where to save what is learned.
    pub output: Option<PathBuf>,
}

/// Learns a policy from experience.
pub fn train(
    document: &Document,
    options: &TrainOptions,
    progress: &dyn Progress,
) -> Result<Box<dyn Report>> {
    let output = options.output.as_ref().map(|path| open_output(path, document)).transpose()?;
    let method =
        |names: &[&'static str]| PolicySource::resolve_method(&options.method, names, &options.settings);
    let seed = options.seed.unwrap_or(DEFAULT_SEED);
    match Kind::of(document)? {
        Kind::Fleet => {
            let (scenario, (name, settings)) = (Scenario::new(document)?, method(&LEARNERS)?);
            let learned = learners::read(name, &settings)?.train(&scenario, seed, progress)?;
            output.map(|file| learned.save(file)).transpose()?;
            Ok(Box::new(FleetTraining::new(&scenario, &learned)))
        }
        Kind::Pipeline => {
            let (name, settings) = method(&pipeline::LEARNERS)?;
            Ok(Box::new(pipeline::train(document, (name, &settings), seed, output, progress)?))
        }
        kind @ (Kind::Grid | Kind::Mdp) => {
            let (name, settings) = method(&[Target::Best, Target::Taken].map(Target::name))?;
            let target = Target::named(name).expect("it is one of those offered");
            Ok(Box::new(train_explicit(document, kind, (target, &settings), seed, output, progress)?))
        }
    }
}

fn train_explicit(
    document: &Document,
    kind: Kind,
    (target, settings): (Target, &Settings),
    seed: u64,
    output: Option<PendingFile>,
    progress: &dyn Progress,
) -> Result<ExplicitTraining> {
    let (mdp, map) = explicit::read(document, kind)?;
    let settings = settings.read(|settings: ExplicitSettings| settings.complete(target, mdp.criterion()))?;
    let in_file = |error: crate::Error| error.within(document.origin());
    let optimal = optimal_values(&mdp, progress).map_err(in_file)?;
    let LearnedValues { values, policy, gain, curve } =
        mdp.learn(&settings, seed, progress).map_err(in_file)?;
    let errors =
        values.iter().zip(optimal).filter_map(|(learned, optimal)| Some((learned.as_ref()? - optimal).abs()));
    let training = ExplicitTraining {
        scenario: mdp.name().to_owned(),
        discount: mdp.criterion(),
        method: target.name(),
        steps: settings.steps,
        seed,
        gain_estimate: gain,
        largest_error: errors.reduce(f64::max),
        unvisited: values.iter().filter(|value| value.is_none()).count(),
        table: StateTable::new(mdp, map, values, policy),
        curve,
    };
    explicit::save(&training, output)?;
    Ok(training)
}

/// Empty if they are not quick to find. A model whose values are not even defined is refused.
fn optimal_values(mdp: &ExplicitMdp, progress: &dyn Progress) -> Result<Vec<f64>> {
    if mdp.transition_count() > MOST_TRANSITIONS_SOLVED {
        return Ok(Vec::new());
    }
    match mdp.solve(None, Stopping::new(None, Some(10_000))?, progress) {
        Err(crate::Error::Limit(_)) => Ok(Vec::new()),
        solved => Ok(solved?.values),
    }
}
