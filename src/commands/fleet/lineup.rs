//! From the policies that a user names to policies that are ready to run.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;

use super::learners;
use super::suitable::{BUILT_IN, default_policies, optimum_mdp};
use crate::Result;
use crate::commands::host::Guest;
use crate::commands::options::{CompareOptions, Optimum};
use crate::commands::policy_source::{NoSettings, Origin, PolicySource};
use crate::fleet::{Contender, FleetMdp, Greedy, Learned, Learner, RollingHorizon, Scenario, ValueTable};
use crate::mdp::{Bounds, Stopping};
use crate::progress::{Parts, Progress};
use crate::store::TensorFile;

/// The policies of one comparison, and what preparing them found out.
pub(super) struct Lineup {
    policies: Vec<(String, Entrant)>,
    /// A table that was solved only for its optimum.
    reference: Option<ValueTable>,
    pub optimum: Option<Bounds>,
    pub notes: Vec<String>,
}

/// A policy whose settings are known to be good. All are checked before any long work begins.
enum Entrant {
    ToSolve(Box<FleetMdp>, Stopping),
    ToTrain(Learner),
    Greedy,
    Guest(Arc<dyn Guest>, Box<Scenario>),
    RollingHorizon(Box<RollingHorizon>),
    Table(Box<ValueTable>),
    Learned(Box<Learned>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MdpSettings {
    tolerance: Option<f64>,
}

impl Lineup {
    /// The policies of `options`, or else those that suit, with notes on the ones left out.
    pub fn sources(
        scenario: &Scenario,
        options: &CompareOptions,
    ) -> Result<(Vec<PolicySource>, Vec<String>)> {
        let (named, notes) = if options.policies.is_empty() {
            default_policies(scenario, options.run)
        } else {
            (options.policies.clone(), Vec::new())
        };
        Ok((PolicySource::resolve_all(&named, &BUILT_IN, &options.host.guests)?, notes))
    }

    /// Checks the policies' settings. `on_a_budget` shortens any training.
    pub fn enrol(
        scenario: &Scenario,
        origin: &str,
        options: &CompareOptions,
        on_a_budget: bool,
    ) -> Result<Self> {
        let (sources, notes) = Self::sources(scenario, options)?;
        let mut lineup = Self { policies: Vec::new(), reference: None, optimum: None, notes };
        for source in sources {
            let entrant = match Entrant::new(source.origin, scenario, origin)? {
                Entrant::ToTrain(learner) if on_a_budget => {
                    Entrant::ToTrain(learners::on_a_budget(learner, scenario))
                }
                other => other,
            };
            lineup.policies.push((source.name, entrant));
        }
        if options.optimum == Optimum::Always {
            optimum_mdp(scenario, Optimum::Always)
                .map_err(|why| why.within(format_args!("{origin}: the optimum cannot be known")))?;
        }
        Ok(lineup)
    }

    /// Solves and trains whatever needs it.
    pub fn prepare(
        mut self,
        scenario: &Scenario,
        wanted: Optimum,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        for (_, entrant) in &mut self.policies {
            if let Entrant::ToSolve(mdp, stopping) = entrant {
                *entrant = Entrant::Table(mdp.solve(*stopping, progress)?.into());
            }
        }
        let known: Vec<_> = self.policy_tables().filter_map(ValueTable::optimum).collect();
        self.settle_optimum(known, scenario, wanted, progress)?;
        self.train(scenario, seed, progress)?;
        Ok(self)
    }

    /// For each policy, whether it must first be solved or trained.
    pub fn needs_work(&self) -> impl Iterator<Item = bool> {
        self.policies.iter().map(|(_, entrant)| matches!(entrant, Entrant::ToSolve(..) | Entrant::ToTrain(_)))
    }

    pub fn contenders(&self) -> Vec<Contender<'_>> {
        self.policies.iter().map(|(name, entrant)| entrant.contender(name)).collect()
    }

    /// The tables on which policies act.
    pub fn policy_tables(&self) -> impl Iterator<Item = &ValueTable> {
        self.policies.iter().filter_map(|(_, entrant)| {
            if let Entrant::Table(table) = entrant { Some(&**table) } else { None }
        })
    }

    /// A table of the scenario's own optimum, if one was solved.
    pub fn exact_table(&self) -> Option<&ValueTable> {
        self.reference.iter().chain(self.policy_tables()).find(|table| table.optimum().is_some())
    }

    /// Takes the tightest of the `known` bounds, or else solves the scenario if that is `wanted`.
    pub fn settle_optimum(
        &mut self,
        known: Vec<Bounds>,
        scenario: &Scenario,
        wanted: Optimum,
        progress: &dyn Progress,
    ) -> Result<()> {
        self.optimum = known.into_iter().min_by(|a, b| a.width().total_cmp(&b.width()));
        // Even an outline takes time on a large network.
        if self.optimum.is_none()
            && wanted != Optimum::Never
            && let Ok(outline) = optimum_mdp(scenario, wanted)
        {
            self.optimum =
                self.reference.insert(outline.compile()?.solve(Stopping::default(), progress)?).optimum();
        }
        Ok(())
    }

    /// A table learns on one thread, so the learners run side by side.
    fn train(&mut self, scenario: &Scenario, seed: u64, progress: &dyn Progress) -> Result<()> {
        let untrained = self.policies.iter_mut().filter_map(|(name, entrant)| match *entrant {
            Entrant::ToTrain(learner) => Some((name.as_str(), (learner, entrant))),
            _ => None,
        });
        let (names, untrained): (Vec<_>, Vec<_>) = untrained.unzip();
        if names.is_empty() {
            return Ok(());
        }
        let parts = Parts::begin(progress, &format!("Training {}", names.join(", ")), names.len());
        let train = |(index, (learner, entrant)): (usize, (Learner, &mut Entrant))| {
            learner
                .train(scenario, seed, &parts.part(index))
                .map(|learned| *entrant = Entrant::Learned(learned.into()))
        };
        untrained.into_par_iter().enumerate().map(train).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Entrant {
    fn new(policy: Origin, scenario: &Scenario, origin: &str) -> Result<Self> {
        Ok(match policy {
            Origin::Saved(path) => TensorFile::open_with(&path, |file| {
                if ValueTable::is_in(file) {
                    return Ok(Self::Table(ValueTable::from_file(file, scenario)?.into()));
                }
                Ok(Self::Learned(Learned::from_file(file, scenario)?.into()))
            })?,
            Origin::Guest(guest) => Self::Guest(guest, scenario.clone().into()),
            Origin::BuiltIn("greedy", settings) => settings.read(|NoSettings {}| Ok(Self::Greedy))?,
            Origin::BuiltIn("mdp", settings) => {
                let stopping = settings.read(|MdpSettings { tolerance }| Stopping::new(tolerance, None))?;
                Self::ToSolve(FleetMdp::new(scenario).map_err(|error| error.within(origin))?.into(), stopping)
            }
            Origin::BuiltIn("rolling-horizon", settings) => Self::RollingHorizon(
                settings.read(|settings| RollingHorizon::new(scenario, &settings))?.into(),
            ),
            Origin::BuiltIn(name, settings) => Self::ToTrain(learners::read(name, &settings)?),
        })
    }

    fn contender(&self, name: &str) -> Contender<'_> {
        match self {
            Self::Greedy => Contender::new(name, |_| Greedy::default()),
            Self::Guest(guest, scenario) => {
                Contender::new(name, |random| guest.policy(scenario, random)).within(&**guest)
            }
            Self::RollingHorizon(planner) => Contender::new(name, |_| planner.policy()),
            Self::Table(table) => Contender::new(name, |_| table.policy()).with_notes(table.notes()),
            Self::Learned(learned) => learned.contender(name),
            Self::ToSolve(..) | Self::ToTrain(_) => unreachable!("a lineup is prepared"),
        }
    }
}
