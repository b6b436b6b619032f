//! Checks the keys that say when customers come.

use super::by_hour::Rate;
use super::file::{ArrivalMode, DailyEntry, ScenarioFile};
use super::numbers::amount;
use crate::Result;
use crate::engine::{Time, TimeUnit};
use crate::error::require;
use crate::fleet::model::ids::RouteId;
use crate::fleet::model::schedule::{Days, Schedule};

const MOST_LOGGED_DAYS: u32 = 36_500;
const MOST_DAILY_FACTOR: f64 = 1e6;

/// When customers come, and each route's mean rate.
pub(super) fn schedule(file: &ScenarioFile, unit: TimeUnit) -> Result<(Schedule, Vec<f64>)> {
    let scale = amount(file.demand_scale.unwrap_or(1.0), f64::MAX, "demand_scale")?;
    for (index, route) in file.routes.iter().enumerate() {
        if let Rate::Steady(rate) = route.rate {
            amount(rate, f64::MAX, format_args!("routes[{index}].rate"))?;
        }
    }
    if file.arrivals == Some(ArrivalMode::Replay) {
        return replay(file, scale, unit);
    }
    let (days, mean_day) = file.daily.as_ref().map(days).transpose()?.unzip();
    let scale = scale * mean_day.unwrap_or(1.0);
    let is_steady = file.routes.iter().all(|route| matches!(route.rate, Rate::Steady(_)));
    let rates_at = |hour| file.routes.iter().map(move |route| route.rate.at(hour) * scale);
    if is_steady && file.hourly.is_none() && days.is_none() {
        return Ok((Schedule::steady(rates_at(0).collect()), rates_at(0).collect()));
    }
    let factors: [f64; 24] = std::array::from_fn(|hour| file.hourly.as_ref().map_or(1.0, |all| all.at(hour)));
    let mut means = vec![0.0; file.routes.len()];
    for (hour, factor) in factors.iter().enumerate() {
        means.iter_mut().zip(rates_at(hour)).for_each(|(mean, rate)| *mean += rate * factor / 24.0);
    }
    Ok((Schedule::hourly(factors, is_steady, days, |hour| rates_at(hour).collect()), means))
}

/// The days, and the mean factor that has been taken out of them.
fn days(DailyEntry { factors, from_hour }: &DailyEntry) -> Result<(Days, f64)> {
    let (count, hour) = (factors.len(), from_hour.unwrap_or(0));
    require!(count <= MOST_LOGGED_DAYS as usize, "daily.factors", "has {count} numbers; the limit is 36,500");
    for (index, &factor) in factors.iter().enumerate() {
        amount(factor, MOST_DAILY_FACTOR, format_args!("daily.factors[{index}]"))?;
    }
    let mean = factors.iter().sum::<f64>() / count as f64;
    require!(mean > 0.0, "daily.factors", "needs a number above 0");
    require!(hour < 24, "daily.from_hour", "must be from 0 to 23, not {hour}");
    Ok((Days::new(factors.iter().map(|factor| factor / mean).collect(), Time::HOUR.times(hour.into())), mean))
}

fn replay(file: &ScenarioFile, scale: f64, unit: TimeUnit) -> Result<(Schedule, Vec<f64>)> {
    require!(
        file.hourly.is_none(),
        "hourly",
        "cannot change a replayed log; remove it, or set `arrivals` to `poisson`"
    );
    let most_days = file.logged_days.unwrap_or(MOST_LOGGED_DAYS);
    require!(
        (1..=MOST_LOGGED_DAYS).contains(&most_days),
        "logged_days",
        "must be from 1 to 36,500, not {most_days}"
    );
    let end = Time::DAY.times(most_days.into());
    let mut requests = Vec::new();
    for (index, route) in file.routes.iter().enumerate() {
        for &time in &route.requests {
            require!(
                time >= 0.0 && unit.time(time) < end,
                format_args!("routes[{index}].requests"),
                "has {time}, but the log runs from 0 to just before {} {unit}",
                unit.amount(end)
            );
            requests.push((unit.time(time), RouteId::new(index)));
        }
    }
    requests.sort_unstable();
    require!(!requests.is_empty(), "arrivals", "is `replay`, but no route has `requests`");
    let days_used = requests[requests.len() - 1].0.ticks() / Time::DAY.ticks() + 1;
    let period = Time::DAY.times(file.logged_days.map_or(days_used, i64::from));
    let rates = file.routes.iter().map(|route| route.requests.len() as f64 * scale / unit.amount(period));
    Ok((Schedule::replay(requests, period, scale, unit), rates.collect()))
}
