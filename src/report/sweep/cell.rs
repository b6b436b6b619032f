//! One policy on one scenario of a sweep.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::mdp::Bounds;
use crate::stats::Estimate;
use crate::store::Override;

/// What a cell finds.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measures {
    /// Each measure by name, as an estimate or null. A percentile has no interval.
    pub(in crate::report) measures: Map<String, Value>,
    pub(in crate::report) overloaded: bool,
    /// Known if the policy is an exact table.
    pub(in crate::report) optimum: Option<Bounds>,
    /// The size and seed of the run.
    pub(in crate::report) run: Value,
    pub(in crate::report) notes: Vec<String>,
    /// For the measures that are paired, each replication's numerator and denominator. A report drops them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(in crate::report) samples: BTreeMap<String, Vec<(f64, f64)>>,
}

impl Measures {
    pub(in crate::report) fn with(mut self, name: &str, estimate: Option<Estimate>) -> Self {
        self.measures.insert(name.into(), serde_json::json!(estimate));
        self
    }
}

/// A policy's measures on one scenario, or why there are none.
#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub(super) values: Map<String, Value>,
    pub(super) policy: String,
    #[serde(flatten)]
    pub(super) found: Option<Measures>,
    pub(super) error: Option<String>,
}

impl Cell {
    /// Of the scenario with these changes.
    pub fn new(changes: &[Override], policy: &str, result: Result<Measures, String>) -> Self {
        let values = changes.iter().map(|change| (change.key().into(), change.value().clone())).collect();
        Self { values, policy: policy.into(), error: result.as_ref().err().cloned(), found: result.ok() }
    }

    /// Why it failed, if it did.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// One measure, such as `reward_rate`.
    pub fn measure(&self, name: &str) -> Option<Estimate> {
        Estimate::deserialize(self.found.as_ref()?.measures.get(name)?).ok()
    }

    /// Whether the whole interval of `within_goal` is at or above `share`, and the queues were stable.
    pub fn meets(&self, share: f64) -> bool {
        let is_stable = self.found.as_ref().is_some_and(|found| !found.overloaded);
        is_stable && self.measure("within_goal").and_then(|within| within.low).is_some_and(|low| low >= share)
    }

    /// Cells with the same key together, in the order in which each key first comes.
    pub(super) fn grouped<'a>(
        cells: impl Iterator<Item = &'a Self>,
        key: impl Fn(&Self) -> String,
    ) -> Vec<Vec<&'a Self>> {
        let (mut groups, mut places) = (Vec::new(), rustc_hash::FxHashMap::default());
        for cell in cells {
            let place = *places.entry(key(cell)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(cell);
        }
        groups
    }

    /// The keys and values, as in `fleet.uavs=3, timing=deterministic`.
    pub(super) fn label(values: &Map<String, Value>) -> String {
        values.iter().map(|(key, value)| format!("{key}={}", plain(value))).collect::<Vec<_>>().join(", ")
    }
}

/// A value as it is typed.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
