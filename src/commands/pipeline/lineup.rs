//! From the policies that a user names to policies that are ready to run.

use std::sync::Arc;

use super::settings::{NetworkSettings, Workshop};
use crate::commands::options::CompareOptions;
use crate::commands::policy_source::{NoSettings, Origin, PolicySource};
use crate::pipeline::Pipeline;
use crate::pipeline::network::IterationSettings;
use crate::pipeline::policy::{Policy, Rollout};
use crate::{Error, Result};

/// In the order of a default comparison.
pub(in crate::commands) const BUILT_IN: [&str; 6] =
    ["rollout", "network", "index", "threshold", "idealized", "greedy"];
/// Beyond this many segments these policies take minutes, and are run only when asked for.
pub(super) const MOST_SEGMENTS_BY_DEFAULT: usize = 60;
const SLOW: [&str; 3] = ["rollout", "network", "idealized"];

/// A policy that is ready to run.
pub(super) enum Entrant {
    Rollout(Rollout),
    Other(Arc<dyn Policy>),
}

impl Entrant {
    pub fn policy(&self) -> &dyn Policy {
        match self {
            Self::Rollout(rollout) => rollout,
            Self::Other(policy) => &**policy,
        }
    }
}

/// A policy whose settings are known to be good. All are checked before a network is trained.
pub(super) enum Checked {
    Ready(Entrant),
    ToTrain((Rollout, IterationSettings)),
}

impl Checked {
    pub fn train(self, workshop: &mut Workshop) -> Result<Entrant> {
        match self {
            Self::Ready(entrant) => Ok(entrant),
            Self::ToTrain(course) => Ok(Entrant::Other(workshop.network(&course)?)),
        }
    }
}

/// The policies of `options`, or else the built-in ones that suit, with a note on any that are left out.
pub(super) fn sources(
    pipeline: &Pipeline,
    options: &CompareOptions,
) -> Result<(Vec<PolicySource>, Option<String>)> {
    let is_default = options.policies.is_empty();
    let mut named = if is_default { BUILT_IN.map(String::from).into() } else { options.policies.clone() };
    let note = (is_default && pipeline.segments() > MOST_SEGMENTS_BY_DEFAULT).then(|| {
        named.retain(|name| !SLOW.contains(&name.as_str()));
        format!("Left out {}: they are slow with over {MOST_SEGMENTS_BY_DEFAULT} segments.", SLOW.join(", "))
    });
    Ok((PolicySource::resolve_all(&named, &BUILT_IN, &options.host.guests)?, note))
}

/// `on_a_budget` shortens any training.
pub(super) fn check(
    workshop: &mut Workshop,
    options: &CompareOptions,
    on_a_budget: bool,
) -> Result<Vec<(String, Checked)>> {
    let (sources, note) = sources(workshop.pipeline, options)?;
    workshop.notes.extend(note);
    let mut checked = Vec::new();
    for PolicySource { name, origin } in sources {
        let policy = match origin {
            Origin::Guest(_) => {
                return Err(Error::at(
                    name,
                    "is a policy for fleets; play a pipeline through its environment",
                ));
            }
            Origin::Saved(path) => Checked::Ready(Entrant::Other(workshop.saved_policy(&path)?)),
            Origin::BuiltIn("rollout", file) => Checked::Ready(Entrant::Rollout(
                file.read(|settings| workshop.rollout(&settings, file.folder()))?,
            )),
            Origin::BuiltIn("network", file) => Checked::ToTrain(file.read(|settings| {
                workshop.course(
                    if on_a_budget { NetworkSettings::on_a_budget() } else { settings },
                    file.folder(),
                )
            })?),
            Origin::BuiltIn(rule, file) => {
                Checked::Ready(Entrant::Other(file.read(|NoSettings {}| workshop.base(rule, file.folder()))?))
            }
        };
        checked.push((name, policy));
    }
    Ok(checked)
}
