//! Policies against each other, on each scenario of a sweep.

use serde::Serialize;
use serde_json::{Map, Value};

use super::cell::Cell;
use super::measures::Measure;
use crate::stats::Estimate;

/// One policy less another, paired by replication.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Pair {
    pub values: Map<String, Value>,
    pub policy: String,
    pub baseline: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward_rate: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<Estimate>,
}

impl Pair {
    fn new(policy: &Cell, baseline: &Cell) -> Self {
        let difference = |measure| policy.found.as_ref()?.less(baseline.found.as_ref()?, measure);
        Self {
            values: policy.values.clone(),
            policy: policy.policy.clone(),
            baseline: baseline.policy.clone(),
            cost: difference(Measure::Cost),
            reward_rate: difference(Measure::RewardRate),
            wait: difference(Measure::Wait),
        }
    }
}

/// The cells that did not fail, by scenario, where there are two or more.
pub(super) fn rivals(cells: &[Cell]) -> Vec<Vec<&Cell>> {
    let mut groups =
        Cell::grouped(cells.iter().filter(|cell| cell.error.is_none()), |cell| Cell::label(&cell.values));
    groups.retain(|rivals| rivals.len() > 1);
    groups
}

/// Each policy against each later one.
pub(super) fn pairs(rivals: &[&Cell]) -> Vec<Pair> {
    let against_later = |(index, policy): (usize, &&Cell)| {
        rivals[index + 1..].iter().map(|baseline| Pair::new(policy, baseline)).collect::<Vec<_>>()
    };
    rivals.iter().enumerate().flat_map(against_later).collect()
}
