//! The ways of learning, and training by any of them.

use super::acting::{Knowledge, Learned, Training};
use super::anticipatory::training::{self, AnticipatorySettings};
use super::check::GreedyCheck;
use super::environment::FleetEnvironment;
use super::features::{self, Features};
use super::keys::{Keys, Terms};
use super::scales::Scales;
use super::settings::TableSettings;
use crate::Result;
use crate::engine::Seed;
use crate::experiment::training_seeds;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::learning::{
    CurvePoint, LinearSettings, SparseTable, Target, TdOutcome, learn_table, learn_weights,
};
use crate::progress::{Progress, Task};

/// A way of learning a fleet policy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Learner {
    /// Q-learning or SARSA, on a table of the states that it meets.
    Table(Target, TableSettings),
    /// Q as a weighted sum of named features.
    Linear(LinearSettings),
    /// The value of the whole state, as a sum of small local networks.
    Anticipatory(AnticipatorySettings),
}

impl Learner {
    /// Its name as a built-in policy.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Table(target, _) => target.name(),
            Self::Linear(_) => "linear",
            Self::Anticipatory(_) => "anticipatory",
        }
    }

    /// Fails, naming the setting, if one is out of range.
    pub fn checked(self) -> Result<Self> {
        match &self {
            Self::Table(target, settings) => settings.check(*target)?,
            Self::Linear(settings) => settings.check()?,
            Self::Anticipatory(settings) => settings.check()?,
        }
        Ok(self)
    }

    /// Learns a policy, and checks it against `greedy`. No stream is shared with the evaluation of any seed.
    pub fn train(&self, scenario: &Scenario, seed: u64, progress: &dyn Progress) -> Result<Learned> {
        self.checked()?;
        scenario.check_is_sections_only()?;
        let seeds = training_seeds(seed);
        let task = Task::begin(progress, &format!("Training {}", self.name()));
        let (knowledge, curve, table_filled) =
            self.learn(scenario, seeds.named(self.name()), &|share| task.reach(share))?;
        drop(task);
        let check = GreedyCheck::run(
            scenario,
            &knowledge.contender("what was learned"),
            seeds.named("check"),
            progress,
        )?;
        let steps = curve.last().map_or(0, |point| point.steps);
        let training = Training { method: self.name().into(), steps, seed, table_filled, check };
        Ok(Learned::new(scenario, knowledge, training, curve))
    }

    fn learn(
        &self,
        scenario: &Scenario,
        seed: Seed,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<(Knowledge, Vec<CurvePoint>, bool)> {
        let ticks = scenario.time_unit().ticks();
        match self {
            Self::Table(target, settings) => {
                let reduction = settings.reduction_for(scenario);
                let (terms, mut table) =
                    (Terms::new(scenario, reduction), SparseTable::new(settings.max_entries));
                let mut environment = FleetEnvironment::new(scenario, seed, Keys::new(&terms), (1.0, ticks));
                let random = &mut seed.named("exploration").stream();
                let TdOutcome { curve, trust, .. } = learn_table(
                    &mut environment,
                    &mut table,
                    &settings.complete(*target, reduction),
                    random,
                    |_, share| progress(share),
                )?;
                let believed = table.sorted(settings.trust).into_iter().collect();
                Ok((Knowledge::Table { table: believed, trust, reduction, terms }, curve, table.is_full()))
            }
            Self::Anticipatory(settings) => {
                let (network, curve) = training::train(scenario, settings, seed, progress)?;
                Ok((Knowledge::Network(network.into()), curve, false))
            }
            Self::Linear(settings) => {
                let scales = Scales::new(scenario);
                let make = |seed| FleetEnvironment::new(scenario, seed, Features::new(&scales), scales.units);
                let (weights, mut curve) =
                    learn_weights(make, features::first_preferences(), settings, seed, progress)?;
                let to_own_units = scales.units.0 * ticks / scales.units.1;
                curve
                    .iter_mut()
                    .for_each(|point| point.reward_rate = point.reward_rate.map(|rate| rate * to_own_units));
                Ok((Knowledge::Linear { weights: weights.into(), scales }, curve, false))
            }
        }
    }
}
