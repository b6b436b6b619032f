//! The states of one UAV, compiled from the rules.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::fleet::model::demand::Stage;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;

/// More one-UAV states than this are not even listed.
pub(super) const MOST_UAV_STATES: usize = 2_000_000;

/// What a UAV is doing, and where and with what fuel it will then stand. Waiting is [`Action::Wait`].
pub(super) type Activity = (Action, Position);

/// One UAV's state. Numbers refer to other states.
#[derive(Debug, Clone)]
pub(super) enum UavState {
    /// With what it can start without a customer, and with one of each stage.
    Idle { moves: Vec<u32>, escorts: Vec<(StageId, u32)> },
    /// Flying or refuelling.
    Moving { rate: f64, then: u32 },
    /// Leaves the customer at the stage `leaves`, unless the walk ends.
    Escorting { rate: f64, then: u32, reward: f64, leaves: Option<StageId> },
}

/// Every state that a UAV can reach, in order of rising fuel.
///
/// States fall into *levels*. Every transition changes the level, and starting a job always lowers it.
#[derive(Debug, Clone)]
pub(super) struct UavStates {
    pub states: Vec<UavState>,
    pub levels: Vec<u32>,
    /// Whether some lower state leads here, so that a sweep reads this one before it updates it.
    pub is_read_early: Vec<bool>,
    pub numbers: FxHashMap<Activity, u32>,
}

/// Activities that behave alike from here on, and so are one state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Likeness {
    Idle,
    Flying { mean_bits: u64 },
    Escorting(StageId),
    Refuelling,
}

impl UavStates {
    /// Lists the states of `grid`, which is `real` with its fuel rounded. `None` if they are too many.
    pub fn compile(real: &Scenario, grid: &Scenario) -> Option<Self> {
        let mut stages_at = vec![Vec::new(); grid.network().nodes().len()];
        for (index, stage) in grid.demand().stages().iter().enumerate() {
            stages_at[stage.node].push(StageId::new(index));
        }
        let found = explore(real, grid, &stages_at)?;
        let likeness = |(action, end): Activity| match action {
            Action::Fly(job) => {
                (Likeness::Flying { mean_bits: grid.network().job(job).fly.mean.to_bits() }, end)
            }
            Action::Escort(stage) => (Likeness::Escorting(stage), end),
            Action::Refuel => (Likeness::Refuelling, end),
            _ => (Likeness::Idle, end),
        };

        // A job follows the idle states with its fuel, so that a sweep has just updated what it leads to.
        // One that can be started for no fuel must precede them, and refuelling precedes everything.
        let mut heights: FxHashMap<(Likeness, Position), (Fuel, u8)> = FxHashMap::default();
        for (&activity, &is_free) in &found {
            let height = match activity {
                (Action::Refuel, _) => (Fuel::ZERO, 0),
                (Action::Wait, end) => (end.fuel, 2),
                (_, end) => (end.fuel, if is_free { 1 } else { 3 }),
            };
            heights
                .entry(likeness(activity))
                .and_modify(|known| *known = height.min(*known))
                .or_insert(height);
        }
        let mut order: Vec<_> = heights.into_iter().map(|(alike, height)| (height, alike)).collect();
        order.sort_unstable();
        let number_of: FxHashMap<_, u32> =
            order.iter().zip(0..).map(|(&(_, alike), number)| (alike, number)).collect();
        let number = |activity| number_of[&likeness(activity)];

        let states = order.iter().map(|&(_, (alike, at))| {
            let then = number((Action::Wait, at));
            match alike {
                Likeness::Idle => {
                    let (mut moves, mut escorts) = (Vec::new(), Vec::new());
                    for (action, step) in grid.jobs(at, &stages_at[at.node]) {
                        match action {
                            Action::Escort(stage) => escorts.push((stage, number((action, step.end)))),
                            _ => moves.push(number((action, step.end))),
                        }
                    }
                    UavState::Idle { moves, escorts }
                }
                Likeness::Flying { mean_bits } => {
                    UavState::Moving { rate: 1.0 / f64::from_bits(mean_bits), then }
                }
                Likeness::Refuelling => UavState::Moving { rate: 1.0 / grid.refuel().mean, then },
                Likeness::Escorting(stage) => {
                    let Stage { cost, reward, next, .. } = grid.demand().stages()[stage];
                    UavState::Escorting { rate: 1.0 / cost.mean, then, reward, leaves: next }
                }
            }
        });
        let levels =
            order.chunk_by(|a, b| a.0 == b.0).zip(0..).flat_map(|(alike, level)| vec![level; alike.len()]);
        let states: Vec<UavState> = states.collect();
        let mut is_read_early = vec![false; states.len()];
        for (number, state) in states.iter().enumerate() {
            if let UavState::Moving { then, .. } | UavState::Escorting { then, .. } = *state {
                is_read_early[then as usize] |= then as usize > number;
            }
        }
        Some(Self {
            states,
            is_read_early,
            levels: levels.collect(),
            numbers: found.into_keys().map(|activity| (activity, number(activity))).collect(),
        })
    }

    /// For each state, whether it holds a customer.
    pub fn escorting(&self) -> Vec<bool> {
        self.states.iter().map(|state| matches!(state, UavState::Escorting { .. })).collect()
    }
}

/// Every activity that a full UAV can come to, each with whether it can be started for no fuel.
fn explore(
    real: &Scenario,
    grid: &Scenario,
    stages_at: &[Vec<StageId>],
) -> Option<FxHashMap<Activity, bool>> {
    let full = |node: NodeId| Position { node, fuel: grid.tank() };
    let mut open: Vec<Position> = grid.network().stations().iter().map(|&station| full(station)).collect();
    let mut found: FxHashMap<Activity, bool> = open.iter().map(|&at| ((Action::Wait, at), false)).collect();
    while let Some(at) = open.pop() {
        for (action, step) in grid.jobs(at, &stages_at[at.node]) {
            *found.entry((action, step.end)).or_default() |= step.end.fuel == at.fuel;
            // Where a cost was rounded up, a real tank may end one step higher than the grid's.
            let rounded = real.transition(at, action).is_ok_and(|exact| exact.cost.fuel != step.cost.fuel);
            let higher = rounded.then(|| Position { fuel: step.end.fuel + grid.fuel_step(), ..step.end });
            for end in std::iter::once(step.end).chain(higher) {
                found.entry((action, end)).or_default();
                if let Entry::Vacant(idle) = found.entry((Action::Wait, end)) {
                    idle.insert(false);
                    open.push(end);
                }
            }
        }
        if found.len() > MOST_UAV_STATES {
            return None;
        }
    }
    Some(found)
}
