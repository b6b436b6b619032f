//! When customers come, and on which route: steadily, by the hour of the day, or as in a log.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Distribution, Exp1};

use super::ids::RouteId;
use crate::engine::{Stream, Time, TimeUnit};

/// How demand changes with time.
#[derive(Debug, Clone)]
pub(in crate::fleet) enum Schedule {
    Steady(Arc<Chooser>),
    Hourly(Arc<Hours>),
    Replay(Arc<Log>),
}

#[derive(Debug)]
pub(in crate::fleet) struct Hours {
    rates: [f64; 24],
    /// One for each hour, or one for all.
    choosers: Vec<Chooser>,
    days: Option<Days>,
}

/// Days that differ. Each draws one of the factors, by which it multiplies the hours' rates.
#[derive(Debug)]
pub(in crate::fleet) struct Days {
    /// Their mean is 1.
    factors: Vec<f64>,
    largest: f64,
    /// The time after midnight at which a day begins.
    start: Time,
}

impl Days {
    pub fn new(factors: Vec<f64>, start: Time) -> Self {
        Self { largest: factors.iter().copied().fold(0.0, f64::max), factors, start }
    }

    fn end_after(&self, time: Time) -> Time {
        self.start + Time::DAY.times((time - self.start).ticks().div_euclid(Time::DAY.ticks()) + 1)
    }
}

#[derive(Debug)]
pub(in crate::fleet) struct Log {
    /// In order of time.
    requests: Vec<(Time, RouteId)>,
    period: Time,
    /// Each request has so many copies, each of which comes with this chance.
    copies: u64,
    chance: f64,
    rates: [f64; 24],
}

/// Draws among the routes whose rate is above 0.
#[derive(Debug)]
pub(in crate::fleet) struct Chooser {
    routes: Vec<RouteId>,
    table: Option<WeightedAliasIndex<f64>>,
    rate: f64,
}

impl Chooser {
    fn new(rates: Vec<f64>) -> Self {
        let rate: f64 = rates.iter().sum();
        let used = rates.into_iter().enumerate().filter(|&(_, own)| own > 0.0);
        let (routes, shares): (_, Vec<f64>) =
            used.map(|(index, own)| (RouteId::new(index), own / rate)).unzip();
        Self { routes, table: WeightedAliasIndex::new(shares).ok(), rate }
    }

    /// Some rate must be above 0.
    #[inline(always)]
    fn draw(&self, stream: &mut Stream) -> RouteId {
        self.routes[self.table.as_ref().map_or(0, |table| table.sample(stream))]
    }
}

impl Schedule {
    pub fn steady(rates: Vec<f64>) -> Self {
        Self::Steady(Arc::new(Chooser::new(rates)))
    }

    /// `rates_at` gives the routes' rates in an hour, before its factor. If `is_steady` they never change.
    pub fn hourly(
        factors: [f64; 24],
        is_steady: bool,
        days: Option<Days>,
        rates_at: impl Fn(usize) -> Vec<f64>,
    ) -> Self {
        let hours = if is_steady { 1 } else { 24 };
        let choosers: Vec<_> = (0..hours).map(|hour| Chooser::new(rates_at(hour))).collect();
        let rates = std::array::from_fn(|hour| factors[hour] * choosers[hour % hours].rate);
        Self::Hourly(Arc::new(Hours { rates, choosers, days }))
    }

    /// The sorted `requests`, again after each `period`, each `scale` times on average.
    pub fn replay(requests: Vec<(Time, RouteId)>, period: Time, scale: f64, unit: TimeUnit) -> Self {
        let mut rates = [0.0; 24];
        requests.iter().for_each(|(time, _)| rates[time.hour()] += 24.0 * scale / unit.amount(period));
        let copies = scale.ceil().max(1.0);
        Self::Replay(Arc::new(Log { requests, period, copies: copies as u64, chance: scale / copies, rates }))
    }

    pub fn hourly_rates(&self) -> Option<&[f64; 24]> {
        match self {
            Self::Steady(_) => None,
            Self::Hourly(hours) => Some(&hours.rates),
            Self::Replay(log) => Some(&log.rates),
        }
    }

    /// The demand of the busiest day over the mean day's.
    pub fn busiest_day(&self) -> f64 {
        self.days().map_or(1.0, |days| days.largest)
    }

    fn days(&self) -> Option<&Days> {
        if let Self::Hourly(hours) = self { hours.days.as_ref() } else { None }
    }

    /// How much busier than the mean day the typical customer finds theirs.
    pub fn daily_crowding(&self) -> Option<f64> {
        let factors = &self.days()?.factors;
        Some(factors.iter().map(|factor| factor * factor).sum::<f64>() / factors.len() as f64)
    }

    pub fn period(&self) -> Option<Time> {
        match self {
            Self::Steady(_) => None,
            Self::Hourly(_) => Some(Time::DAY),
            Self::Replay(log) => Some(log.period),
        }
    }
}

impl Hours {
    /// When `expected` more customers are due after `now`.
    fn after(&self, now: Time, mut expected: f64, unit: TimeUnit) -> Time {
        let per_day = self.rates.iter().sum::<f64>() * unit.amount(Time::HOUR);
        let days = (expected / per_day).floor();
        expected = (expected - days * per_day).clamp(0.0, per_day);
        let mut time = now + Time::DAY.times(days as i64);
        while time < Time::NEVER {
            let left = Time::HOUR.ticks() - time.ticks() % Time::HOUR.ticks();
            let per_tick = self.rates[time.hour()] / unit.ticks();
            if expected < per_tick * left as f64 {
                return time + Time::from_ticks(((expected / per_tick) as i64).min(left - 1));
            }
            expected -= per_tick * left as f64;
            time += Time::from_ticks(left);
        }
        time
    }
}

impl Log {
    /// The request of which `place` is a copy, in the endless repetition of the log.
    fn request(&self, place: u64) -> (Time, RouteId) {
        let (nth, length) = (place / self.copies, self.requests.len() as u64);
        let (time, route) = self.requests[(nth % length) as usize];
        (if place == u64::MAX { Time::NEVER } else { time + self.period.times((nth / length) as i64) }, route)
    }
}

/// The arrivals of one run.
#[derive(Debug, Clone)]
pub(in crate::fleet) struct Arrivals<'a> {
    schedule: &'a Schedule,
    unit: TimeUnit,
    stream: Stream,
    mean_gap: f64,
    /// In a replay, the place of the copy that is due.
    place: Option<u64>,
    /// Where days differ, the end and the factor of the last that was drawn.
    day: (Time, f64),
}

impl<'a> Arrivals<'a> {
    /// At this mean `rate`. Also gives the time of the first.
    pub fn new(schedule: &'a Schedule, rate: f64, unit: TimeUnit, stream: Stream) -> (Self, Time) {
        let mean_gap = unit.ticks() / rate;
        let mut arrivals = Self { schedule, unit, stream, mean_gap, place: None, day: (Time::ZERO, 0.0) };
        let first = if mean_gap.is_finite() { arrivals.next_time(Time::ZERO) } else { Time::NEVER };
        (arrivals, first.max(Time::TICK))
    }

    /// The route of the arrival that is due `now`, and the time of the next.
    #[inline(always)]
    pub fn take(&mut self, now: Time) -> (RouteId, Time) {
        let route = match self.schedule {
            Schedule::Steady(chooser) => {
                let next = self.steady_time(now);
                return (chooser.draw(&mut self.stream), next);
            }
            Schedule::Hourly(hours) => {
                hours.choosers[now.hour() % hours.choosers.len()].draw(&mut self.stream)
            }
            Schedule::Replay(log) => log.request(self.place.unwrap_or_default()).1,
        };
        (route, self.next_time(now))
    }

    #[inline(always)]
    fn steady_time(&mut self, now: Time) -> Time {
        let gap: f64 = Exp1.sample(&mut self.stream);
        now + Time::nearest(gap * self.mean_gap)
    }

    /// Where days differ, it draws as for the busiest, and keeps each arrival with the chance that its day gives.
    fn hourly_time(&mut self, hours: &Hours, mut time: Time, unit: TimeUnit) -> Time {
        loop {
            let expected: f64 = Exp1.sample(&mut self.stream);
            let Some(days) = &hours.days else { return hours.after(time, expected, unit) };
            time = hours.after(time, expected / days.largest, unit);
            if time >= Time::NEVER {
                return time;
            }
            if time >= self.day.0 {
                self.day =
                    (days.end_after(time), days.factors[self.stream.random_range(0..days.factors.len())]);
            }
            if self.stream.random::<f64>() * days.largest < self.day.1 {
                return time;
            }
        }
    }

    #[inline(never)]
    fn next_time(&mut self, now: Time) -> Time {
        match self.schedule {
            Schedule::Steady(_) => self.steady_time(now),
            Schedule::Hourly(hours) => self.hourly_time(hours, now, self.unit),
            Schedule::Replay(log) => {
                // The copies that do not come before the next that does are geometric in number.
                let skipped = (-self.stream.random::<f64>()).ln_1p() / (-log.chance).ln_1p();
                let place =
                    self.place.map_or(0, |place| place.saturating_add(1)).saturating_add(skipped as u64);
                log.request(*self.place.insert(place)).0.max(now)
            }
        }
    }
}
