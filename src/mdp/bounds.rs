//! Proven bounds on a number.

use serde::{Deserialize, Serialize};

/// A number is known to lie from `low` to `high`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// It is at least this.
    pub low: f64,
    /// It is at most this.
    pub high: f64,
}

impl Bounds {
    /// The bounds of no numbers at all, from which [`join`](Self::join) starts.
    pub(crate) const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// Bounds with no width.
    #[inline(always)]
    pub fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// The largest size of a number within.
    pub fn size(&self) -> f64 {
        self.high.max(-self.low)
    }

    /// Halfway between the two.
    pub fn middle(&self) -> f64 {
        self.low.midpoint(self.high)
    }

    /// The distance between the two.
    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// Whether `value` lies within.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How far `value` is below the middle, as a share of the middle's size. `None` if that may be 0.
    pub fn shortfall(&self, value: f64) -> Option<f64> {
        (!self.contains(0.0)).then(|| (self.middle() - value) / self.middle().abs())
    }

    /// The least bounds that hold both.
    #[inline(always)]
    pub(crate) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}
