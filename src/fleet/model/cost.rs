//! Time and fuel together.

use std::ops::Add;

use super::fuel::Fuel;
use crate::engine::Time;

/// What a job or an order takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// The mean duration in the scenario's unit.
    pub mean: f64,
    /// The mean duration on the clock.
    pub time: Time,
    /// The fuel, whatever the duration turns out to be.
    pub fuel: Fuel,
}

impl Cost {
    /// No time and no fuel.
    pub const NOTHING: Self = Self { mean: 0.0, time: Time::ZERO, fuel: Fuel::ZERO };
}

impl Add for Cost {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { mean: self.mean + other.mean, time: self.time + other.time, fuel: self.fuel + other.fuel }
    }
}
