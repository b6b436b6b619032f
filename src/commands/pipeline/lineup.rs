//! From the policies that a user names to policies that are ready to run.

use std::sync::Arc;

use serde::Deserialize;

use crate::commands::policy_source::{NoSettings, Origin, PolicySource};
use crate::pipeline::Pipeline;
use crate::pipeline::policy::{
    Greedy, Idealized, NoCost, Policy, Rollout, RolloutSize, StageCost, TerminalCost, Threshold,
};
use crate::progress::Progress;
use crate::store::{optional_whole, unknown, whole};
use crate::{Error, Result};

/// In the order of a default comparison.
const BUILT_IN: [&str; 4] = ["rollout", "threshold", "idealized", "greedy"];

/// The policies of one comparison, and what a reader must know of them.
pub(super) struct Lineup {
    pub policies: Vec<(String, Arc<dyn Policy>)>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RolloutSettings {
    base: String,
    terminal: String,
    #[serde(deserialize_with = "whole")]
    lookahead: u32,
    #[serde(deserialize_with = "optional_whole")]
    steps: Option<u32>,
    #[serde(deserialize_with = "whole")]
    trajectories: u32,
}

impl Default for RolloutSettings {
    fn default() -> Self {
        Self {
            base: "threshold".into(),
            terminal: "stage-cost".into(),
            lookahead: 1,
            steps: None,
            trajectories: 10,
        }
    }
}

impl Lineup {
    pub fn prepare(
        pipeline: &Pipeline,
        named: &[String],
        _seed: u64,
        _progress: &dyn Progress,
    ) -> Result<Self> {
        let named = if named.is_empty() { BUILT_IN.map(String::from).into() } else { named.to_vec() };
        let ready = |source: PolicySource| {
            let policy = match source.origin {
                Origin::BuiltIn("rollout", settings) => {
                    Arc::new(settings.read(|settings: RolloutSettings| settings.build(pipeline))?)
                }
                Origin::BuiltIn(name, settings) => settings.read(|NoSettings {}| rule(name, "policy"))?,
                Origin::Saved(path) => {
                    return Err(Error::at(path.display(), "holds no policy for a pipeline"));
                }
            };
            Ok((source.name, policy))
        };
        let policies =
            PolicySource::resolve_all(&named, &BUILT_IN)?.into_iter().map(ready).collect::<Result<_>>()?;
        Ok(Self { policies, notes: Vec::new() })
    }
}

impl RolloutSettings {
    pub fn build(&self, pipeline: &Pipeline) -> Result<Rollout> {
        let terminal: Arc<dyn TerminalCost> = match self.terminal.as_str() {
            "none" => Arc::new(NoCost),
            "stage-cost" => Arc::new(StageCost),
            "idealized" => Arc::new(Idealized),
            other => {
                return Err(Error::at(
                    "terminal",
                    unknown("terminal cost", other, ["none", "stage-cost", "idealized"]),
                ));
            }
        };
        let steps = self.steps.unwrap_or(RolloutSize::usual_steps(pipeline));
        let size = RolloutSize { lookahead: self.lookahead, steps, trajectories: self.trajectories };
        Rollout::new(pipeline, rule(&self.base, "base")?, terminal, size)
    }
}

fn rule(name: &str, key: &str) -> Result<Arc<dyn Policy>> {
    Ok(match name {
        "greedy" => Arc::new(Greedy),
        "threshold" => Arc::new(Threshold),
        "idealized" => Arc::new(Idealized),
        _ => return Err(Error::at(key, unknown("policy", name, BUILT_IN[1..].iter().copied()))),
    })
}
