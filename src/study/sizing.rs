//! The smallest fleet that meets a goal, among those that a sweep tried.

use serde::Serialize;
use serde_json::{Map, Value};

use super::cell::Cell;
use super::goal::ServiceGoal;
use crate::stats::Estimate;

/// The scenario's key for the number of UAVs.
pub const FLEET_SIZE: &str = "fleet.uavs";

/// One policy's answer for one combination of the other keys.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Sizing {
    pub values: Map<String, Value>,
    pub policy: String,
    /// The smallest fleet that meets the goal, as every larger one that ran does.
    pub uavs: Option<u64>,
    /// Whether one UAV fewer is known to fall short.
    pub is_tight: bool,
    /// That fleet's share, or else the largest's.
    pub within_goal: Option<Estimate>,
    /// What is known of smaller fleets, or why none was enough.
    #[serde(skip)]
    pub shortfall: Shortfall,
}

/// What became of the largest fleet that did not meet the goal. `within` is its share of customers who did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shortfall {
    AllFailed,
    /// One UAV is enough.
    NoSmallerFleet,
    NoSmallerRan,
    NoCustomers,
    Overloaded {
        uavs: u64,
    },
    /// Its interval holds the goal.
    TooClose {
        uavs: u64,
        within: f64,
    },
    /// The scenario's limits alone lose too large a `share`.
    TurnedAway {
        uavs: u64,
        share: f64,
    },
    Missed {
        uavs: u64,
        within: f64,
    },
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
    let may_meet = |cell: &Cell| {
        cell.measure("within_goal").and_then(|within| within.high).is_some_and(|high| high >= goal.share)
    };
    let too_few = missed.filter(|(_, cell)| !may_meet(cell)).map_or(0, |(size, _)| size);
    let is_tight = met.is_none_or(|(size, _)| size == too_few + 1);
    let shortfall = match (missed, met) {
        (None, None) => Shortfall::AllFailed,
        (None, Some((1, _))) => Shortfall::NoSmallerFleet,
        (None, Some(_)) => Shortfall::NoSmallerRan,
        (Some((uavs, cell)), met) => {
            let mean = |name| cell.measure(name).map(|share| share.mean);
            match (mean("within_goal"), mean("turned_away_share")) {
                _ if cell.found.as_ref().is_some_and(|found| found.overloaded) => {
                    Shortfall::Overloaded { uavs }
                }
                (None, _) => Shortfall::NoCustomers,
                (Some(within), _) if may_meet(cell) => Shortfall::TooClose { uavs, within },
                (_, Some(share)) if met.is_none() && share > 1.0 - goal.share => {
                    Shortfall::TurnedAway { uavs, share }
                }
                (Some(within), _) => Shortfall::Missed { uavs, within },
            }
        }
    };
    let within_goal = met.or(missed).and_then(|(_, cell)| cell.measure("within_goal"));
    Sizing { values, policy, uavs: met.map(|(size, _)| size), is_tight, within_goal, shortfall }
}
