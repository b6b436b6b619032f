//! One policy on one scenario of a sweep.

use serde::Serialize;
use serde_json::{Map, Value};

use super::measures::Measures;
use crate::stats::Estimate;
use crate::store::Override;

/// A policy's measures on one scenario, or why there are none.
#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub(crate) values: Map<String, Value>,
    pub(crate) policy: String,
    #[serde(flatten)]
    pub(crate) found: Option<Measures>,
    pub(crate) error: Option<String>,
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
        self.found.as_ref()?.get(name)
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
    pub(crate) fn label(values: &Map<String, Value>) -> String {
        values.iter().map(|(key, value)| format!("{key}={}", plain(value))).collect::<Vec<_>>().join(", ")
    }
}

/// A value as it is typed.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
