//! The smallest fleet that meets a goal, among those that a sweep tried.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Cell;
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
    /// That fleet's share, or else the largest's.
    pub within_goal: Option<Estimate>,
    /// What is known of smaller fleets, or why none was enough.
    pub remark: String,
}

pub(super) fn find(cells: &[Cell], goal: ServiceGoal) -> Vec<Sizing> {
    let (mut groups, mut places) = (Vec::<(Map<_, _>, Vec<_>)>::new(), rustc_hash::FxHashMap::default());
    for cell in cells {
        let mut values = cell.values.clone();
        let size = values.shift_remove(FLEET_SIZE).and_then(|size| size.as_f64()).unwrap_or(0.0) as u64;
        let place = *places.entry((Cell::label(&values), &cell.policy)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), || (values.clone(), Vec::new()));
        groups[place].1.push((size, cell));
    }
    groups.into_iter().map(|(values, tried)| size(values, tried, goal)).collect()
}

/// Going down from the largest, and stopping at the first miss, takes no more risk than one test does.
fn size(values: Map<String, Value>, mut tried: Vec<(u64, &Cell)>, goal: ServiceGoal) -> Sizing {
    let policy = tried[0].1.policy.clone();
    tried.retain(|(_, cell)| cell.error.is_none());
    tried.sort_by_key(|&(size, _)| size);
    let misses = tried.iter().rposition(|(_, cell)| !cell.meets(goal.share)).map_or(0, |last| last + 1);
    let (missed, met) = (misses.checked_sub(1).map(|last| tried[last]), tried.get(misses).copied());
    let fleet = |size: u64| counted(size as usize, "UAV");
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
            } else if within.and_then(|within| within.high).is_some_and(|high| high >= goal.share) {
                format!("{reached} with {fleet} is too close to call; add replications")
            } else if met.is_none() && turned_away > Some(1.0 - goal.share) {
                format!("with {fleet}, the scenario's limits turn away {}", percent(turned_away, 1))
            } else {
                format!("{reached} with {fleet}")
            }
        }
    };
    let within_goal = met.or(missed).and_then(|(_, cell)| cell.measure("within_goal"));
    Sizing { values, policy, uavs: met.map(|(size, _)| size), within_goal, remark }
}
