//! Checks the numbers of a scenario file.

use crate::Result;
use crate::engine::{Time, TimeUnit};
use crate::error::require;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;

/// Rewards and costs stay far from the range of `f32`.
pub(super) const MOST_MONEY: f64 = 1e15;
/// About 32 years.
pub(super) const LONGEST_JOB: Time = Time::from_ticks(1_000_000_000_000_000);
/// A millisecond: escorts and gaps between arrivals must be long beside the clock's step.
pub(super) const SHORTEST_MEASURED: Time = Time::from_ticks(1000);

pub(super) fn amount(value: f64, most: f64, key: impl std::fmt::Display) -> Result<f64> {
    require!(value >= 0.0, key, "must not be negative, but is {value}");
    require!(value <= most, key, "is {value:e}; the limit is {most:e}");
    Ok(value)
}

pub(super) fn positive_fuel(value: f64, key: &str) -> Result<Fuel> {
    let fuel = Fuel::new(amount(value, Fuel::MOST, key)?);
    require!(fuel > Fuel::ZERO, key, "must be at least 1e-9, not {value}");
    Ok(fuel)
}

pub(super) fn cost(mean: f64, fuel: Option<f64>, unit: TimeUnit, key: &str) -> Result<Cost> {
    require!(mean >= 1e-12, key, "must be a time above 0 (at least 1e-12), not {mean}");
    amount(mean, unit.amount(LONGEST_JOB), key)?;
    let fuel = amount(fuel.unwrap_or(mean), Fuel::MOST, format_args!("{key}_fuel"))?;
    Ok(Cost { mean, time: unit.time(mean).max(Time::TICK), fuel: Fuel::new(fuel) })
}
