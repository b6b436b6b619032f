//! Policies against each other, on each scenario of a sweep.

use serde::Serialize;
use serde_json::{Map, Value};

use super::cell::Cell;
use crate::experiment::is_ahead;
use crate::stats::Estimate;

/// One policy less another, paired by replication.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Pair {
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
        let difference = |name: &str| {
            policy.measure(name).and(baseline.measure(name))?;
            Estimate::difference(
                policy.found.as_ref()?.samples.get(name)?,
                baseline.found.as_ref()?.samples.get(name)?,
            )
        };
        Self {
            values: policy.values.clone(),
            policy: policy.policy.clone(),
            baseline: baseline.policy.clone(),
            cost: difference("cost"),
            reward_rate: difference("reward_rate"),
            wait: difference("wait"),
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

/// The policy that is significantly ahead of every other.
pub(super) fn winner<'a>(rivals: &[&'a Cell]) -> Option<&'a str> {
    let serves_all = |cell: &Cell| {
        ["turned_away_share", "abandoned_share"]
            .iter()
            .all(|lost| cell.measure(lost).is_some_and(|share| share.mean == 0.0))
    };
    let beats = |policy: &Cell, other: &Cell| {
        let Pair { cost, reward_rate, wait, .. } = Pair::new(policy, other);
        is_ahead(reward_rate, cost.or(wait.filter(|_| serves_all(policy) && serves_all(other))))
    };
    let is_best =
        |policy: &&&Cell| rivals.iter().all(|other| other.policy == policy.policy || beats(policy, other));
    rivals.iter().find(is_best).map(|cell| cell.policy.as_str())
}
