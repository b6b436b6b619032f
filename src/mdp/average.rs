//! Iteration towards the best long-run reward rate, stopped by proven bounds.

use super::bounds::Bounds;
use super::gain_search::GainSearch;
use super::leaps::Leaps;
use super::method::{Method, Rounds, noise};
use super::model::Model;
use super::stopping::Stopping;
use crate::Result;
use crate::progress::{Progress, Task};

/// What is known of a gain beforehand, and how closely it is wanted.
#[derive(Clone, Copy)]
pub struct GainGoal<'a> {
    /// Bounds within which it must lie.
    pub known: Bounds,
    /// How far apart the proven bounds may be, for a gain of this size.
    pub allowed: &'a dyn Fn(f64) -> f64,
    /// What these bounds on the gain prove, in words, for when the solver gives up.
    pub describe: &'a dyn Fn(Bounds) -> String,
}

/// What [`solve_average`] finds. The values stay with the model.
#[derive(Debug, Clone, Copy)]
pub struct AverageSolution {
    /// Proven bounds on the best gain.
    pub gain: Bounds,
    /// How many sweeps it took.
    pub sweeps: u32,
}

/// Iterates until the proven bounds on the gain are as close as the goal asks.
pub fn solve_average(
    model: &mut impl Model,
    goal: GainGoal,
    method: Method,
    stopping: Stopping,
    progress: &dyn Progress,
) -> Result<AverageSolution> {
    let mut rounds = Rounds::new(method, stopping);
    let gain = bound_gain(model, goal, &mut rounds, &Task::begin(progress, "Solving the MDP"))?;
    Ok(AverageSolution { gain, sweeps: rounds.sweeps() })
}

/// Proving bounds takes a pass of its own, so it is done only when the changes suggest that it will succeed.
pub(super) fn bound_gain(
    model: &mut impl Model,
    GainGoal { known, allowed, describe }: GainGoal,
    rounds: &mut Rounds,
    task: &Task,
) -> Result<Bounds> {
    rounds.restart(0.0);
    let mut search = GainSearch::new(known);
    let mut leaps = Leaps::new();
    let (mut width_per_change, mut first_width) = (None, None);
    for round in 1_u64.. {
        let change = leaps.round(model, rounds, search.gain());
        let noise = noise(model, change);
        search.follow(change.range, noise);
        // Only differences between values count, so a common offset just wastes digits.
        let is_offset = change.values.middle().abs() > change.values.width();
        if is_offset {
            model.values().shift(-change.values.middle());
        }
        leaps.follow(change.range, noise);
        let expected_width =
            change.range.size() * width_per_change.unwrap_or(4.0 / search.span().unwrap_or(1.0));
        let (first_width, wanted) =
            (*first_width.get_or_insert(expected_width), allowed(search.gain().abs()));
        task.reach((first_width / expected_width).ln() / (first_width / wanted).ln())?;
        let sweeps = rounds.sweeps();
        tracing::debug!(sweeps, gain = search.gain(), change = change.range.size(), "swept");

        let is_noise = !is_offset && change.range.size() <= 2.0 * noise;
        let is_due = round >= 128 && round.is_power_of_two();
        if !(expected_width <= wanted || is_noise || rounds.is_last() || is_due) {
            continue;
        }
        // The bounds must be those of the present values, which are what the policy acts on.
        let gain = model.residual();
        tracing::info!(sweeps, low = gain.low, high = gain.high, "proved bounds");
        if gain.width() <= allowed(if gain.contains(0.0) { 0.0 } else { gain.low.abs().min(gain.high.abs()) })
        {
            return Ok(gain);
        }
        width_per_change = Some(gain.width() / change.range.size());
        let proven = search.prove(gain);
        if rounds.gives_up(is_noise && !model.values().widen()?) {
            return Err(rounds.failure(describe(proven)));
        }
    }
    unreachable!("the limit on sweeps ends the loop")
}
