//! The settings of a pipeline's policies, and the policies and terminal costs that they name.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::pipeline::Pipeline;
use crate::pipeline::network::{CostNetwork, CostSettings, IterationSettings, Network, PolicyNetwork};
use crate::pipeline::policy::{
    Greedy, Idealized, Index, NoCost, Policy, Rollout, RolloutSize, StageCost, TerminalCost, Threshold,
};
use crate::progress::Progress;
use crate::store::{optional_whole, unknown, whole};
use crate::{Error, Result};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RolloutSettings {
    base: Option<String>,
    terminal: String,
    #[serde(deserialize_with = "whole")]
    lookahead: u32,
    #[serde(deserialize_with = "optional_whole")]
    steps: Option<u32>,
    #[serde(deserialize_with = "optional_whole")]
    trajectories: Option<u32>,
}

impl Default for RolloutSettings {
    fn default() -> Self {
        Self { base: None, terminal: "stage-cost".into(), lookahead: 1, steps: None, trajectories: None }
    }
}

/// The default base and trajectories of a rollout that acts.
const ACTING: (&str, u32) = ("index", 12);
/// The same of a first teacher. Policy iteration needs no good base, and a network averages out the noise.
const TEACHING: (&str, u32) = ("greedy", 3);

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NetworkSettings {
    #[serde(deserialize_with = "whole")]
    iterations: u32,
    #[serde(deserialize_with = "whole", alias = "steps")]
    samples: usize,
    hidden: Vec<usize>,
    teacher: RolloutSettings,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self { iterations: 4, samples: 25_600, hidden: vec![200; 3], teacher: RolloutSettings::default() }
    }
}

impl NetworkSettings {
    /// What a default comparison can afford.
    pub fn on_a_budget() -> Self {
        let teacher = RolloutSettings {
            base: Some(ACTING.0.into()),
            trajectories: Some(ACTING.1),
            ..RolloutSettings::default()
        };
        Self { iterations: 1, samples: 12_800, teacher, ..Self::default() }
    }
}

/// Makes policies for one pipeline, training any networks that they need.
pub(super) struct Workshop<'a> {
    pub pipeline: &'a Pipeline,
    pub seed: u64,
    pub progress: &'a dyn Progress,
    /// What a report must say of what was made.
    pub notes: Vec<String>,
}

impl Workshop<'_> {
    /// Files that the settings name are found from `folder`.
    pub fn rollout(&mut self, settings: &RolloutSettings, folder: &Path) -> Result<Rollout> {
        self.rollout_with(settings, folder, ACTING)
    }

    /// The first teacher, and the rest of the settings, all checked.
    pub fn course(
        &mut self,
        settings: NetworkSettings,
        folder: &Path,
    ) -> Result<(Rollout, IterationSettings)> {
        let NetworkSettings { iterations, samples, hidden, teacher } = settings;
        let course = IterationSettings { iterations, samples, hidden };
        course.check(self.pipeline)?;
        Ok((self.rollout_with(&teacher, folder, TEACHING).map_err(|error| error.within("teacher"))?, course))
    }

    pub fn network(
        &mut self,
        (teacher, course): &(Rollout, IterationSettings),
    ) -> Result<Arc<PolicyNetwork>> {
        let (iterations, samples) = (course.iterations, crate::store::grouped(course.samples as u64));
        self.notes.push(format!("A network was trained on {iterations} × {samples} labelled beliefs."));
        Ok(PolicyNetwork::train(self.pipeline, teacher, course, self.seed, self.progress)?.0)
    }

    pub fn saved_policy(&mut self, path: &Path) -> Result<Arc<dyn Policy>> {
        match self.load(path)? {
            Network::Policy(network) => Ok(network),
            Network::Cost(_) => {
                Err(Error::at(path.display(), "is a cost network, for a rollout's `terminal`; it cannot act"))
            }
        }
    }

    fn rollout_with(
        &mut self,
        settings: &RolloutSettings,
        folder: &Path,
        (base, trajectories): (&str, u32),
    ) -> Result<Rollout> {
        let size = RolloutSize {
            lookahead: settings.lookahead,
            steps: settings.steps.unwrap_or(RolloutSize::usual_steps(self.pipeline)),
            trajectories: settings.trajectories.unwrap_or(trajectories),
        };
        size.check(self.pipeline)?;
        let terminal = self.terminal(&settings.terminal, folder).map_err(|error| error.within("terminal"))?;
        let base = self
            .base(settings.base.as_deref().unwrap_or(base), folder)
            .map_err(|error| error.within("base"))?;
        Rollout::new(self.pipeline, base, terminal, size)
    }

    pub fn base(&mut self, name: &str, folder: &Path) -> Result<Arc<dyn Policy>> {
        Ok(match name {
            "greedy" => Arc::new(Greedy),
            "threshold" => Arc::new(Threshold),
            "index" => Arc::new(Index),
            "idealized" => Arc::new(Idealized),
            "network" => {
                self.course(NetworkSettings::default(), folder).and_then(|course| self.network(&course))?
            }
            _ if is_file(name, folder) => self.saved_policy(&folder.join(name))?,
            _ => {
                return Err(Error::Input(unknown(
                    "policy",
                    name,
                    ["greedy", "threshold", "idealized", "index", "network"],
                )));
            }
        })
    }

    fn terminal(&mut self, name: &str, folder: &Path) -> Result<Arc<dyn TerminalCost>> {
        Ok(match name {
            "none" => Arc::new(NoCost),
            "stage-cost" => Arc::new(StageCost),
            "idealized" => Arc::new(Idealized),
            "network" => Arc::new(
                CostNetwork::fit(self.pipeline, &CostSettings::default(), self.seed, self.progress)?.0,
            ),
            _ if is_file(name, folder) => match self.load(&folder.join(name))? {
                Network::Cost(network) => network,
                Network::Policy(_) => return Err(Error::at(name, "is a policy network, not a cost network")),
            },
            _ => {
                return Err(Error::Input(unknown(
                    "terminal cost",
                    name,
                    ["none", "stage-cost", "idealized", "network"],
                )));
            }
        })
    }

    fn load(&mut self, path: &Path) -> Result<Network> {
        let (network, differences) = Network::load(path, self.pipeline)?;
        let note = || format!("{} was trained with another {}.", path.display(), differences.join(" and "));
        self.notes.extend((!differences.is_empty()).then(note));
        Ok(network)
    }
}

fn is_file(name: &str, folder: &Path) -> bool {
    name.contains(['.', '/', '\\']) || folder.join(name).is_file()
}
