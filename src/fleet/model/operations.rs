//! The constraints of a real service, each of which changes nothing where it is absent.

use rand::Rng;

use super::cost::Cost;
use super::fuel::Fuel;
use crate::engine::{Sampler, Time};

/// What limits a fleet beside its size and its tanks.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Operations {
    /// The most UAVs in the air at once, if that is fewer than there are.
    pub pilots: Option<u32>,
    /// The time that each unit of fuel adds to a refuelling.
    pub refuel_per_fuel: f64,
    /// The part of a tank that is never used. No other amount of fuel includes it.
    pub reserve: Fuel,
    /// The fuel that hovering burns for each unit of time.
    pub hover_fuel: f64,
    /// Whether there is a node where UAVs cannot land.
    pub limits_landing: bool,
    /// Whether some station can have a queue.
    pub limits_chargers: bool,
    /// Whether some station cannot hold the whole fleet.
    pub limits_pads: bool,
    /// What it takes to get into the air.
    pub launch: Cost,
    /// What it takes to get down again.
    pub landing: Cost,
    /// Whether a UAV may launch before its tank is full.
    pub leaves_early: bool,
    /// The mean time until a customer who has not been picked up gives up, if they ever do.
    pub patience: Option<Time>,
    pub(in crate::fleet) patience_timing: Sampler,
    pub(in crate::fleet) pace: Pace,
}

impl Operations {
    /// Whether a UAV that ends a flight is still in the air, though it could land there.
    #[inline(always)]
    pub(in crate::fleet) fn takes_time_to_land_or_launch(&self) -> bool {
        self.launch.time > Time::ZERO || self.landing.time > Time::ZERO
    }
}

/// The factor by which one customer's whole walk takes more or less time and fuel than the mean.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Pace {
    sampler: Sampler,
    /// The standard deviation.
    pub spread: f64,
}

impl Pace {
    pub fn new(sampler: Sampler) -> Self {
        Self { sampler, spread: sampler.cv() }
    }

    pub fn slowest(&self) -> f64 {
        slowest_pace(self.spread)
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut impl Rng) -> f64 {
        if self.spread == 0.0 { 1.0 } else { self.sampler.factor(stream).min(self.slowest()) }
    }
}

/// The cap on paces with this coefficient of variation, which keeps every section in reach.
#[inline(always)]
pub(crate) fn slowest_pace(spread: f64) -> f64 {
    const MOST_DEVIATIONS: f64 = 5.0;
    1.0 + MOST_DEVIATIONS * spread
}
