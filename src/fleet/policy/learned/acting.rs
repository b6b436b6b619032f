//! Acting on what was learned.

use serde::{Deserialize, Serialize};

use super::anticipatory::network::ValueNetwork;
use super::anticipatory::policy::Anticipatory;
use super::check::{FALLBACK, GreedyCheck};
use super::features::{self, Features};
use super::keys::{Keys, Reduction, Terms};
use super::options::{Options, Perception};
use super::scales::Scales;
use crate::fleet::exact::fingerprint::Fingerprint;
use crate::fleet::measure::contender::Contender;
use crate::fleet::model::ids::UavId;
use crate::fleet::policy::greedy::Greedy;
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::asking::{Counter, Policy};
use crate::fleet::simulation::view::View;
use crate::mdp::learning::{CurvePoint, QTable, Softmax, SparseTable, Trust};
use crate::store::grouped;

/// A learned policy, ready to act in one scenario.
#[derive(Debug, Clone)]
pub struct Learned {
    pub(super) knowledge: Knowledge,
    pub(super) training: Training,
    pub(super) made_for: Fingerprint,
    pub(super) curve: Vec<CurvePoint>,
    /// How this scenario differs from the one that it was trained on.
    pub(super) differences: Option<String>,
}

/// How a policy was trained, and how that ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The learner's name.
    pub method: String,
    /// The decisions, or for `anticipatory` the states, that it learned from.
    pub steps: u64,
    /// The root of its random streams.
    pub seed: u64,
    /// Whether a table reached its most entries, after which it took in no new states.
    pub table_filled: bool,
    /// How it did against `greedy`.
    pub check: GreedyCheck,
}

#[derive(Debug, Clone)]
pub(super) enum Knowledge {
    /// Only the entries that are believed.
    Table {
        table: SparseTable,
        trust: Trust,
        reduction: Reduction,
        terms: Terms,
    },
    Linear {
        weights: Box<[f64; features::COUNT]>,
        scales: Scales,
    },
    Network(Box<ValueNetwork>),
}

impl Knowledge {
    pub fn contender(&self, name: &str) -> Contender<'_> {
        match self {
            Self::Table { table, trust, terms, .. } => Contender::new(name, |_| ByTable {
                table,
                trust: *trust,
                keys: Keys::new(terms),
                options: Options::default(),
                fallback: FALLBACK,
            }),
            Self::Network(network) => Contender::new(name, |_| Anticipatory::new(network)),
            Self::Linear { weights, scales } => Contender::new(name, |random| ByWeights {
                softmax: Softmax::new(**weights, random),
                features: Features::new(scales),
                options: Options::default(),
            }),
        }
    }
}

impl Learned {
    pub(super) fn new(
        scenario: &Scenario,
        knowledge: Knowledge,
        training: Training,
        curve: Vec<CurvePoint>,
    ) -> Self {
        Self { knowledge, training, made_for: Fingerprint::new(scenario), curve, differences: None }
    }

    /// The policy under this name, with the notes that its reports must carry.
    pub fn contender(&self, name: &str) -> Contender<'_> {
        let contender = if self.training.check.passed {
            self.knowledge.contender(name)
        } else {
            Contender::new(name, |_| AsGreedy(Greedy::default(), FALLBACK))
        };
        contender.with_notes(self.notes())
    }

    /// How it was trained.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// The learning curve. A policy that was loaded has none.
    pub fn curve(&self) -> &[CurvePoint] {
        &self.curve
    }

    /// For a table, the entries that are believed, and how states are merged.
    pub fn table(&self) -> Option<(usize, Reduction)> {
        if let Knowledge::Table { table, reduction, .. } = &self.knowledge {
            Some((table.entries(), *reduction))
        } else {
            None
        }
    }

    /// For `linear`, each feature's name and weight.
    pub fn weights(&self) -> Option<Vec<(&'static str, f64)>> {
        let Knowledge::Linear { weights, .. } = &self.knowledge else { return None };
        Some(features::NAMES.iter().copied().zip(**weights).collect())
    }

    /// What a report must say about the policy.
    pub fn notes(&self) -> Vec<String> {
        let Training { steps, table_filled, check, .. } = &self.training;
        let mut notes = vec![format!("Trained for {} steps.", grouped(*steps))];
        if !check.passed {
            notes[0].push_str(" It did NOT LEARN to beat greedy, so it acts as greedy does.");
        }
        if *table_filled {
            notes.push("The table reached max_entries, and took in no new states after that.".into());
        }
        let elsewhere =
            |list| format!("It was trained, and checked against greedy, on another scenario: {list}.");
        notes.extend(self.differences.iter().map(elsewhere));
        notes
    }
}

struct ByTable<'a> {
    table: &'a SparseTable,
    trust: Trust,
    keys: Keys<'a>,
    options: Options,
    fallback: Counter,
}

impl Policy for ByTable<'_> {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        self.options.fill(view, uav);
        self.keys.perceive(view, uav, &self.options);
        let (keys, guide) = (&self.keys.keys, self.options.guide);
        self.fallback.count += u64::from(self.trust.falls_back(self.table, keys, guide));
        self.fallback.out_of += 1;
        self.options.list[self.trust.best(self.table, keys, guide).0].0
    }

    fn appraise(&mut self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        let mut options = self.options.clone();
        options.fill(view, uav);
        self.keys.perceive(view, uav, &options);
        let entries = options
            .list
            .iter()
            .zip(&self.keys.keys)
            .map(|(&(action, _), &key)| (action, self.table.get(key)));
        entries.filter(|(_, entry)| entry.visits > 0).map(|(action, entry)| (action, entry.value)).collect()
    }

    fn counters(&self) -> Vec<Counter> {
        vec![self.fallback]
    }
}

struct ByWeights<'a> {
    softmax: Softmax<{ features::COUNT }>,
    features: Features<'a>,
    options: Options,
}

impl Policy for ByWeights<'_> {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        self.options.fill(view, uav);
        self.features.perceive(view, uav, &self.options);
        self.options.list[self.softmax.draw(&self.features.rows)].0
    }

    fn appraise(&mut self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        let mut options = self.options.clone();
        options.fill(view, uav);
        self.features.perceive(view, uav, &options);
        options
            .list
            .iter()
            .zip(&self.features.rows)
            .map(|(&(action, _), &row)| (action, self.softmax.score(row)))
            .collect()
    }
}

/// `greedy`, with every decision counted as a fallback.
struct AsGreedy(Greedy, Counter);

impl Policy for AsGreedy {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        self.1.count += 1;
        self.1.out_of += 1;
        self.0.decide(view, uav)
    }

    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        self.0.next_uav(view, last)
    }

    fn counters(&self) -> Vec<Counter> {
        vec![self.1]
    }
}
