//! The course of a training: how long it may be, and what it earns on the way.

use serde::Serialize;

/// One point of a learning curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CurvePoint {
    /// Steps so far.
    pub steps: u64,
    /// What was earned per unit of time since the point before, exploration included.
    pub reward_rate: Option<f64>,
    /// The entries of the table so far, or the number of weights.
    pub entries: usize,
}

/// Sums rewards and times between the points of a curve.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Earnings {
    pub reward: f64,
    pub elapsed: f64,
}

impl Earnings {
    #[inline]
    pub fn add(&mut self, reward: f64, elapsed: f64) {
        self.reward += reward;
        self.elapsed += elapsed;
    }

    pub fn rate(&self) -> Option<f64> {
        (self.elapsed > 0.0).then(|| self.reward / self.elapsed)
    }
}

impl std::iter::Sum for Earnings {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            reward: sum.reward + part.reward,
            elapsed: sum.elapsed + part.elapsed,
        })
    }
}

/// The most steps that one training may take.
const MOST_STEPS: u64 = 1_000_000_000_000;

pub(crate) fn check_steps(steps: u64) -> crate::Result<()> {
    crate::error::require!(
        (1..=MOST_STEPS).contains(&steps),
        "steps",
        "must be from 1 to 10^12, not {steps}"
    );
    Ok(())
}
