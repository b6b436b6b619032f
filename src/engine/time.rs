//! The integer clock.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An instant or a length of time, in whole microseconds, so that ties are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(i64);

impl Time {
    /// The start of a simulation, or no time at all.
    pub const ZERO: Self = Self(0);
    /// One microsecond, the clock's step.
    pub const TICK: Self = Self(1);
    /// An hour.
    pub const HOUR: Self = Self(3_600_000_000);
    /// A day. Time 0 is a midnight.
    pub const DAY: Self = Self(24 * Self::HOUR.0);
    /// Later than any event. Sums stop here instead of overflowing.
    pub const NEVER: Self = Self(i64::MAX);

    /// This many microseconds.
    pub const fn from_ticks(ticks: i64) -> Self {
        Self(ticks)
    }

    /// The nearest whole number of microseconds to `ticks`, which must not be negative.
    pub fn nearest(ticks: f64) -> Self {
        Self((ticks + 0.5) as i64)
    }

    /// The hour of the day, from 0 to 23.
    pub const fn hour(self) -> usize {
        (self.0 / Self::HOUR.0 % 24) as usize
    }

    /// This many times as long, or [`NEVER`](Self::NEVER).
    pub const fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// The nearest time to this one times `factor`. A factor of 1 changes nothing.
    #[inline(always)]
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        if factor == 1.0 { self } else { Self::nearest(self.0 as f64 * factor) }
    }

    /// The number of microseconds.
    pub const fn ticks(self) -> i64 {
        self.0
    }
}

impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The unit of every time and rate in a scenario and its results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TimeUnit {
    /// Seconds.
    #[serde(rename = "s")]
    Second,
    /// Minutes.
    #[default]
    #[serde(rename = "min")]
    Minute,
    /// Hours.
    #[serde(rename = "h")]
    Hour,
}

impl TimeUnit {
    /// Clock ticks in one unit.
    pub const fn ticks(self) -> f64 {
        match self {
            Self::Second => 1e6,
            Self::Minute => 60e6,
            Self::Hour => 3600e6,
        }
    }

    /// The clock time nearest to `amount` units.
    pub fn time(self, amount: f64) -> Time {
        Time::nearest(amount * self.ticks())
    }

    /// A clock time in this unit.
    pub fn amount(self, time: Time) -> f64 {
        time.0 as f64 / self.ticks()
    }
}

impl fmt::Display for TimeUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
