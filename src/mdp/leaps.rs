//! What to do when sweeps stop making headway.
//!
//! The values may be going round in a cycle, which damping breaks. Or they may be creeping along a straight
//! line, as when two ways of working earn almost the same, and then they can leap along it.

use super::bounds::Bounds;
use super::method::Rounds;
use super::model::{Change, Model};
use super::values::Values;

/// Sweeps in which the changes are expected to halve.
const HALVING_SWEEPS: u32 = 24;
const DAMPING: f64 = 0.25;
/// Values creep if some move by less than this share of the rest, which slow by less than this in a sweep.
const STILL: f64 = 0.01;
const STEADY: f64 = 0.01;

#[derive(Debug, Clone)]
pub(super) struct Leaps {
    damping: f64,
    /// The size of the changes when they last halved or a remedy was tried, and the sweeps since.
    mark: Option<f64>,
    sweeps: u32,
    /// How many sweeps a leap may stand for, and how many the next one will.
    reach: f64,
    due: Option<f64>,
}

impl Leaps {
    pub fn new() -> Self {
        Self { damping: 0.0, mark: None, sweeps: 0, reach: 100.0, due: None }
    }

    /// A round, after a leap if it is time for one. A leap after which values fall went too far, and is undone.
    pub fn round(&mut self, model: &mut impl Model, rounds: &mut Rounds, gain: f64) -> Change {
        if let Some(factor) = self.due.take()
            && let Some(snapshot) = model.values().snapshot()
        {
            let before = rounds.run(model, gain, self.damping).range;
            model.values().extrapolate(&snapshot, factor);
            let after = rounds.run(model, gain, self.damping);
            if after.range.low >= -STILL * STILL * before.high {
                self.reach = 4.0 * factor;
                return after;
            }
            *model.values() = Values::Double(snapshot);
            self.reach = (factor / 4.0).max(f64::from(HALVING_SWEEPS));
        }
        rounds.run(model, gain, self.damping)
    }

    /// Takes in the range of a sweep's changes, of which `noise` may be rounding.
    pub fn follow(&mut self, change: Bounds, noise: f64) {
        self.sweeps += 1;
        let (size, mark) = (change.size(), *self.mark.get_or_insert(change.size()));
        if size > mark / 2.0 {
            if self.sweeps < HALVING_SWEEPS {
                return;
            }
            let decay = (mark / size).ln().abs() / f64::from(HALVING_SWEEPS);
            if self.damping > 0.0 && decay < STEADY && (-noise..STILL * size).contains(&change.low) {
                self.due = Some(self.reach.min(0.5 / decay));
            }
            self.damping = DAMPING;
        }
        (self.mark, self.sweeps) = (None, 0);
    }
}
