//! Iteration towards values that are a fixed point: those of discounted and of total reward.

use super::bounds::Bounds;
use super::method::{Rounds, noise};
use super::model::Model;
use crate::Result;
use crate::progress::Task;

/// What the Bellman residual must come to.
#[derive(Debug, Clone, Copy)]
pub(super) enum ResidualGoal {
    /// Bounds no more than `width` apart, where each step loses the share `decay` of the values.
    Narrow { width: f64, decay: f64 },
    /// Bounds between 0 and twice this charge for each step, which may be negative.
    Charged(f64),
}

/// The proven residual of the values that the model is left with.
#[derive(Debug, Clone, Copy)]
pub(super) struct Settled {
    pub residual: Bounds,
    /// If not, the rounds gave up.
    pub meets_goal: bool,
}

/// Iterates until the residual meets the goal, or a limit is reached.
pub(super) fn settle(
    model: &mut impl Model,
    goal: ResidualGoal,
    rounds: &mut Rounds,
    task: &Task,
) -> Result<Settled> {
    let (mut gain, wanted) = match goal {
        ResidualGoal::Narrow { width, .. } => (0.0, width),
        ResidualGoal::Charged(charge) => (charge, charge.abs()),
    };
    rounds.restart(wanted / 4.0);
    let (mut next_proof, mut first_width) = (4.0 * wanted, None);
    for round in 1_u64.. {
        let change = rounds.run(model, gain, 0.0);
        let (width, offset) = (change.range.width(), change.values.middle());
        // An offset wastes digits, and under a discount a charge for each step can stand for it.
        let mut is_noise = width <= 2.0 * noise(model, change);
        if let ResidualGoal::Narrow { decay, .. } = goal
            && offset.abs() > change.values.width()
        {
            model.values().shift(-offset);
            gain += decay * offset;
        }
        let first_width = *first_width.get_or_insert(width);
        task.reach((first_width / width).ln() / (first_width / wanted).ln())?;
        tracing::debug!(sweeps = rounds.sweeps(), change = width, "swept");

        is_noise |= width <= f64::EPSILON * gain.abs();
        let is_due = round >= 128 && round.is_power_of_two();
        if !(width <= next_proof || is_noise || rounds.is_last() || is_due) {
            continue;
        }
        let residual = model.residual();
        let meets_goal = match goal {
            ResidualGoal::Narrow { width, .. } => residual.width() <= width,
            ResidualGoal::Charged(_) => {
                (residual.low - gain).abs().max((residual.high - gain).abs()) <= wanted
            }
        };
        if meets_goal || rounds.gives_up(is_noise) {
            return Ok(Settled { residual, meets_goal });
        }
        next_proof = next_proof.min(width / 2.0);
    }
    unreachable!("the limit on sweeps ends the loop")
}
