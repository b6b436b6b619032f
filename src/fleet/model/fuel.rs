//! Exact amounts of fuel.

use std::fmt;
use std::ops::{Add, Sub};

/// An amount of fuel in billionths of the scenario's unit, so that "just enough" is exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fuel(i64);

impl Fuel {
    /// An empty tank, or a job that is free.
    pub const ZERO: Self = Self(0);
    /// More than any tank holds: the way to a station that cannot be reached.
    pub const UNREACHABLE: Self = Self(i64::MAX);
    /// The least amount above none.
    pub(crate) const DROP: Self = Self(1);
    /// One of the scenario's units.
    pub(crate) const UNIT: Self = Self(Self::PARTS as i64);
    /// The largest amount that a scenario may state.
    pub(crate) const MOST: f64 = 1e9;
    const PARTS: f64 = 1e9;

    /// The nearest exact amount.
    pub fn new(amount: f64) -> Self {
        // Scaling a large amount whole would turn its binary rounding error into billionths.
        let digits = if amount < 1e6 { Self::PARTS } else { 1e6 };
        Self(((amount * digits).round() as i64).saturating_mul((Self::PARTS / digits) as i64))
    }

    /// The nearest amount to this one times `factor`. Neither may be negative, and a factor of 1 changes nothing.
    #[inline(always)]
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        if factor == 1.0 { self } else { Self((self.0 as f64 * factor + 0.5) as i64) }
    }

    /// The amount in the scenario's unit.
    pub fn amount(self) -> f64 {
        self.0 as f64 / Self::PARTS
    }

    /// The amount to about seven digits, without a division.
    #[inline]
    pub(crate) fn rough_amount(self) -> f32 {
        self.0 as f32 * (1.0 / Self::PARTS) as f32
    }

    /// How many whole `step`s it holds.
    pub fn steps(self, step: Self) -> i64 {
        self.0 / step.0
    }

    pub(crate) fn rounded_down(self, step: Self) -> Self {
        Self(self.0 - self.0 % step.0)
    }

    pub(crate) fn rounded_up(self, step: Self) -> Self {
        Self(self.0 + step.0 - 1).rounded_down(step)
    }

    /// The largest amount that divides both.
    pub(crate) fn common_step(self, other: Self) -> Self {
        if other == Self::ZERO { self } else { other.common_step(Self(self.0 % other.0)) }
    }
}

impl Add for Fuel {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fuel {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Fuel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.amount().fmt(f)
    }
}
