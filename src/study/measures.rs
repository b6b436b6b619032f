//! What policies are judged by.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::mdp::Bounds;
use crate::stats::Estimate;

/// A measure that can put one policy ahead of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// A fleet's reward rate. Higher is better.
    RewardRate,
    /// A fleet's mean wait. Lower is better.
    Wait,
    /// A pipeline's discounted cost. Lower is better.
    Cost,
}

impl Measure {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::RewardRate => "reward_rate",
            Self::Wait => "wait",
            Self::Cost => "cost",
        }
    }
}

/// One policy's figures on one scenario, whatever its kind. A sweep keeps them on disk.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measures {
    /// Each measure by name, as an estimate or null. A percentile has no interval.
    pub(crate) measures: Map<String, Value>,
    pub(crate) overloaded: bool,
    /// Known if the policy is an exact table.
    pub(crate) optimum: Option<Bounds>,
    /// The size and seed of the run.
    pub(crate) run: Value,
    pub(crate) notes: Vec<String>,
    /// For the measures that are paired, each replication's numerator and denominator. A finished sweep drops them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) samples: BTreeMap<String, Vec<(f64, f64)>>,
}

impl Measures {
    pub(super) fn with(mut self, name: &str, estimate: Option<Estimate>) -> Self {
        self.measures.insert(name.into(), serde_json::json!(estimate));
        self
    }

    /// One measure, such as `reward_rate`.
    pub fn get(&self, name: &str) -> Option<Estimate> {
        Estimate::deserialize(self.measures.get(name)?).ok()
    }

    /// These less the `baseline`, paired by replication, if both have the measure.
    pub(super) fn less(&self, baseline: &Self, measure: Measure) -> Option<Estimate> {
        let name = measure.name();
        self.get(name).and(baseline.get(name))?;
        Estimate::difference(self.samples.get(name)?, baseline.samples.get(name)?)
    }

    pub(super) fn serves_everyone(&self) -> bool {
        let is_none = |lost| self.get(lost).is_some_and(|share| share.mean == 0.0);
        is_none("turned_away_share") && is_none("abandoned_share")
    }
}
