//! The smallest fleet that meets a goal, among those that a sweep tried.

use serde::Serialize;
use serde_json::{Map, Value};

use super::cell::Cell;
use crate::report::text::{counted, percent};
use crate::stats::Estimate;

/// The scenario's key for the number of UAVs.
pub const FLEET_SIZE: &str = "fleet.uavs";

/// A share of all customers who must be escorted to the end with less than this wait.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ServiceGoal {
    /// From 0 to 1.
    pub share: f64,
    /// In the scenario's unit.
    pub wait: f64,
}

/// One policy's answer for one combination of the other keys.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Sizing {
    pub values: Map<String, Value>,
    pub policy: String,
    /// The smallest fleet that meets the goal, as every larger one that ran does.
    pub uavs: Option<u64>,
    /// Whether one UAV fewer is known to fall short.
    pub is_tight: bool,
    #[serde(skip)]
    pub has_failed: bool,
    /// That fleet's share, or else the largest's.
    pub within_goal: Option<Estimate>,
    /// What is known of smaller fleets, or why none was enough.
    pub remark: String,
}

pub(super) fn find(cells: &[Cell], goal: ServiceGoal) -> Vec<Sizing> {
    let others = |cell: &Cell| {
        cell.values.clone().into_iter().filter(|(key, _)| key != FLEET_SIZE).collect::<Map<_, _>>()
    };
    let groups = Cell::grouped(cells.iter(), |cell| format!("{:?}", (others(cell), &cell.policy)));
    let sized = |cell: &Cell| cell.values[FLEET_SIZE].as_f64().unwrap_or(0.0) as u64;
    let answer = |group: Vec<&Cell>| {
        size(others(group[0]), group.iter().map(|&cell| (sized(cell), cell)).collect(), goal)
    };
    groups.into_iter().map(answer).collect()
}

/// Going down from the largest, and stopping at the first miss, takes no more risk than one test does.
fn size(values: Map<String, Value>, mut tried: Vec<(u64, &Cell)>, goal: ServiceGoal) -> Sizing {
    let policy = tried[0].1.policy.clone();
    tried.retain(|(_, cell)| cell.error.is_none());
    tried.sort_by_key(|&(size, _)| size);
    let misses = tried.iter().rposition(|(_, cell)| !cell.meets(goal.share)).map_or(0, |last| last + 1);
    let (missed, met) = (misses.checked_sub(1).map(|last| tried[last]), tried.get(misses).copied());
    let fleet = |size: u64| counted(size as usize, "UAV");
    let may_meet = |cell: &Cell| {
        cell.measure("within_goal").and_then(|within| within.high).is_some_and(|high| high >= goal.share)
    };
    let too_few = missed.filter(|(_, cell)| !may_meet(cell)).map_or(0, |(size, _)| size);
    let is_tight = met.is_none_or(|(size, _)| size == too_few + 1);
    let remark = match (missed, met) {
        (None, None) => "every cell failed".into(),
        (None, Some((1, _))) => String::new(),
        (None, Some(_)) => "no smaller fleet ran".into(),
        (Some((size, cell)), met) => {
            let (within, turned_away) =
                (cell.measure("within_goal"), cell.measure("turned_away_share").map(|share| share.mean));
            let (fleet, reached) = (fleet(size), percent(within.map(|within| within.mean), 1));
            if cell.found.as_ref().is_some_and(|found| found.overloaded) {
                format!("overloaded with {fleet}")
            } else if may_meet(cell) {
                format!("{reached} with {fleet} is too close to call; add replications")
            } else if within.is_none() {
                "no customers came".into()
            } else if met.is_none() && turned_away > Some(1.0 - goal.share) {
                format!(
                    "with {fleet}, the scenario's limits turn away {}; try --set limits=null",
                    percent(turned_away, 1)
                )
            } else {
                format!("{reached} with {fleet}")
            }
        }
    };
    let within_goal = met.or(missed).and_then(|(_, cell)| cell.measure("within_goal"));
    Sizing {
        values,
        policy,
        uavs: met.map(|(size, _)| size),
        is_tight,
        has_failed: tried.is_empty(),
        within_goal,
        remark,
    }
}
