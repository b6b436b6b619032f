//! What a model supplies to the exact solvers.

use super::bounds::Bounds;
use super::values::Values;

/// A model that can improve its own table of values.
pub trait Model {
    /// Applies the Bellman equation once to every state.
    fn sweep(&mut self, sweep: Sweep) -> Change;

    /// Proven bounds on the Bellman residual of the values as they stand, with no gain charged and rounding
    /// included. Without a discount, they are bounds on the best gain. The last sweep must not have followed.
    fn residual(&mut self) -> Bounds;

    /// The table.
    fn values(&mut self) -> &mut Values;

    /// Moves the values towards those of the stored policy, until a sweep changes them all alike to within
    /// `accuracy`, or for as long as is worthwhile. Returns the sweeps taken, at most `budget`.
    fn evaluate(&mut self, sweep: Sweep, accuracy: f64, budget: u32) -> u32 {
        const WORTHWHILE: u32 = 8;
        let (most, follow) = (budget.min(WORTHWHILE), Sweep { actions: Actions::Stored, ..sweep });
        (1..=most).find(|_| self.sweep(follow).range.width() <= accuracy).unwrap_or(most)
    }
}

/// What one sweep is to do.
#[derive(Debug, Clone, Copy)]
pub struct Sweep {
    /// The charge for each step or unit of time.
    pub gain: f64,
    /// From 0 to 1, asks for a share of each old value to be kept.
    pub damping: f64,
    /// Which action each state takes.
    pub actions: Actions,
}

/// Which action each state takes in a sweep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actions {
    /// The best.
    Best,
    /// The best, which becomes the stored policy.
    BestAndStore,
    /// That of the stored policy.
    Stored,
}

/// How a sweep changed the values that the next sweep will read before it updates them.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub(super) range: Bounds,
    pub(super) values: Bounds,
}

impl Change {
    /// No values yet.
    pub const NONE: Self = Self { range: Bounds::EMPTY, values: Bounds::EMPTY };

    /// The change of one value.
    #[inline(always)]
    pub fn of(before: f64, after: f64) -> Self {
        Self { range: Bounds::exactly(after - before), values: Bounds::exactly(after) }
    }

    /// Both together.
    #[must_use]
    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { range: self.range.join(other.range), values: self.values.join(other.values) }
    }
}
