//! What the cells of a sweep show together.

use serde::Serialize;
use serde_json::{Map, Value};

use super::cell::Cell;
use super::goal::ServiceGoal;
use super::pairs::{Pair, pairs, rivals};
use super::sizing::{self, Sizing};
use super::verdict::Verdict;

/// Each policy on each scenario of a grid.
#[derive(Debug, Clone)]
pub(crate) struct Sweep {
    pub goal: Option<ServiceGoal>,
    /// Empty without a goal.
    pub sizing: Vec<Sizing>,
    pub cells: Vec<Cell>,
    pub differences: Vec<Pair>,
    pub verdicts: Vec<Contest>,
}

/// A scenario on which two or more policies ran.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Contest {
    pub values: Map<String, Value>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Sweep {
    /// There must be a cell, and all must have the same keys.
    pub fn new(goal: Option<ServiceGoal>, mut cells: Vec<Cell>) -> Self {
        let sizing = goal.map(|goal| sizing::find(&cells, goal)).unwrap_or_default();
        let contest = |rivals: &Vec<&Cell>| {
            let policies =
                rivals.iter().filter_map(|cell| Some((cell.policy.as_str(), cell.found.as_ref()?)));
            Contest { values: rivals[0].values.clone(), verdict: Verdict::new(policies.collect()) }
        };
        let rivals = rivals(&cells);
        let verdicts = rivals.iter().map(contest).collect();
        let differences = rivals.iter().flat_map(|rivals| pairs(rivals)).collect();
        cells.iter_mut().flat_map(|cell| &mut cell.found).for_each(|found| found.samples.clear());
        Self { goal, sizing, cells, differences, verdicts }
    }
}
