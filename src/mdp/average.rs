//! Iteration towards the best long-run reward rate, stopped by proven bounds.

use super::gain_search::GainSearch;
use super::leaps::Leaps;
use super::{Bounds, Stopping, Values};
use crate::progress::{Progress, Task};
use crate::{Error, Result};

/// A model that can improve its own table of relative values.
pub trait AverageModel {
    /// Applies the Bellman equation once to every state, in place, charging `gain` for each unit of time.
    /// `damping`, from 0 to 1, asks for a share of each old value to be kept.
    fn sweep(&mut self, gain: f64, damping: f64) -> Change;

    /// Proven bounds on the gain from the values as they stand, rounding included.
    fn gain_bounds(&mut self) -> Bounds;

    /// The table.
    fn values(&mut self) -> &mut Values;
}

/// How a sweep changed the values that the next sweep will read before it updates them.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub(super) range: Bounds,
    values: Bounds,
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

/// What [`solve_average`] finds. The values stay with the model.
#[derive(Debug, Clone, Copy)]
pub struct AverageSolution {
    /// Proven bounds on the best gain.
    pub gain: Bounds,
    /// How many sweeps it took.
    pub sweeps: u32,
}

/// The default tolerance, as a share of the gain.
const TOLERANCE: f64 = 5e-4;
/// Double precision is given up on after this many failed proofs at the level of noise.
const MOST_NOISY_PROOFS: u32 = 100;
/// Changes within this many roundings of the largest value are mostly noise.
const NOISE: f64 = 4.0;

/// Sweeps until the proven bounds are no further apart than the tolerance, by default 0.05%, times the larger
/// of the gain's size and `least_scale`. The gain must be `known` to lie within those bounds beforehand.
///
/// Proving bounds takes a pass of its own, so it is done only when the changes suggest that it will succeed.
pub fn solve_average(
    model: &mut impl AverageModel,
    known: Bounds,
    least_scale: f64,
    stopping: Stopping,
    progress: &dyn Progress,
) -> Result<AverageSolution> {
    let tolerance = stopping.tolerance.unwrap_or(TOLERANCE);
    let allowed = |gain: f64| tolerance * gain.abs().max(least_scale);
    let task = Task::begin(progress, "Solving the MDP");
    let mut search = GainSearch::new(known);
    let mut leaps = Leaps::new();
    let (mut width_per_change, mut first_width) = (None, None);
    let mut noisy_proofs = 0;
    for sweeps in 1.. {
        let change = leaps.sweep(model, search.gain());
        let noise = NOISE * model.values().precision() * change.values.size();
        search.follow(change.range, noise);
        // Only differences between values count, so a common offset just wastes digits.
        let is_offset = change.values.middle().abs() > change.values.width();
        if is_offset {
            model.values().shift(-change.values.middle());
        }
        leaps.follow(change.range, noise);
        let expected_width =
            change.range.size() * width_per_change.unwrap_or(4.0 / search.span().unwrap_or(1.0));
        let first_width = *first_width.get_or_insert(expected_width);
        task.reach((first_width / expected_width).ln() / (first_width / allowed(search.gain())).ln())?;
        tracing::debug!(sweeps, gain = search.gain(), change = change.range.size(), "swept");

        let is_noise = !is_offset && change.range.size() <= 2.0 * noise;
        let is_last = sweeps >= stopping.max_sweeps;
        let is_due = sweeps >= 128 && sweeps.is_power_of_two();
        if !(expected_width <= allowed(search.gain()) || is_noise || is_last || is_due) {
            continue;
        }
        // The bounds must be those of the present values, which are what the policy acts on.
        let gain = model.gain_bounds();
        tracing::info!(sweeps, low = gain.low, high = gain.high, "proved bounds");
        if gain.width() <= allowed(if gain.contains(0.0) { 0.0 } else { gain.low.abs().min(gain.high.abs()) })
        {
            return Ok(AverageSolution { gain, sweeps });
        }
        width_per_change = Some(gain.width() / change.range.size());
        let Bounds { low, high } = search.prove(gain);
        noisy_proofs += u32::from(is_noise && !model.values().widen()?);
        if is_last || noisy_proofs > MOST_NOISY_PROOFS {
            let cause =
                if is_last { "the limit on sweeps was reached" } else { "double precision can do no better" };
            return Err(Error::Limit(format!(
                "{cause} after {sweeps} sweeps; so far the gain is proven to be from {low} to {high}"
            )));
        }
    }
    unreachable!("the limit on sweeps ends the loop")
}
