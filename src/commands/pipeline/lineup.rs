//! From the policies that a user names to policies that are ready to run.

use std::sync::Arc;

use super::settings::{NetworkSettings, Workshop};
use crate::Result;
use crate::commands::policy_source::{NoSettings, Origin, PolicySource};
use crate::pipeline::network::IterationSettings;
use crate::pipeline::policy::{Policy, Rollout};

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

/// Settings are all checked before a policy's network is trained.
enum Checked {
    Ready(Entrant),
    ToTrain((Rollout, IterationSettings)),
}

/// The policies `named`, or else the built-in ones that suit.
pub(super) fn prepare(workshop: &mut Workshop, named: &[String]) -> Result<Vec<(String, Entrant)>> {
    let is_default = named.is_empty();
    let mut named = if is_default { BUILT_IN.map(String::from).into() } else { named.to_vec() };
    if is_default && workshop.pipeline.segments() > MOST_SEGMENTS_BY_DEFAULT {
        named.retain(|name| !SLOW.contains(&name.as_str()));
        workshop.notes.push(format!(
            "Left out {}: they are slow with over {MOST_SEGMENTS_BY_DEFAULT} segments.",
            SLOW.join(", ")
        ));
    }
    let mut checked = Vec::new();
    for PolicySource { name, origin } in PolicySource::resolve_all(&named, &BUILT_IN)? {
        let policy = match origin {
            Origin::Saved(path) => Checked::Ready(Entrant::Other(workshop.saved_policy(&path)?)),
            Origin::BuiltIn("rollout", file) => Checked::Ready(Entrant::Rollout(
                file.read(|settings| workshop.rollout(&settings, file.folder()))?,
            )),
            Origin::BuiltIn("network", file) => Checked::ToTrain(file.read(|settings| {
                workshop
                    .course(if is_default { NetworkSettings::on_a_budget() } else { settings }, file.folder())
            })?),
            Origin::BuiltIn(rule, file) => {
                Checked::Ready(Entrant::Other(file.read(|NoSettings {}| workshop.base(rule, file.folder()))?))
            }
        };
        checked.push((name, policy));
    }
    let ready = |(name, policy)| match policy {
        Checked::Ready(entrant) => Ok((name, entrant)),
        Checked::ToTrain(course) => Ok((name, Entrant::Other(workshop.network(&course)?))),
    };
    checked.into_iter().map(ready).collect()
}
