//! From a log's dates and times to the days that it covers.

use std::collections::BTreeMap;

use jiff::civil::date;
use jiff::tz::TimeZone;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::stamp::Stamp;
use crate::import::options::DateOrder;
use crate::store::significant;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// A day with under this share of a typical day's rows is a stray, such as a mistyped year, and does not count.
const STRAY_SHARE: f64 = 0.02;

/// Days without a row count if they would have had at most so many. Otherwise the service was closed.
const MOST_ROWS_MISSED: f64 = 5.0;
/// Days are taken to differ if equal ones would spread as widely less often than this.
const BY_CHANCE: f64 = 0.01;

/// The days on which a log's service ran, laid end to end.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Days {
    pub count: u32,
    /// From the first to the last, with those left out.
    pub span: u32,
    /// For each row, the seconds from the first midnight.
    pub times: Vec<Option<u64>>,
    quietest_hour: i64,
}

/// How a log's days differ by more than chance, as a scenario's `daily` has it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Daily {
    /// Each day's demand over the mean day's.
    pub factors: Vec<f64>,
    /// The hour at which a day begins: the quietest.
    pub from_hour: u32,
}

impl Daily {
    /// The factors of the quietest day and of the busiest.
    pub(in crate::import) fn extremes(&self) -> [f64; 2] {
        [f64::min, f64::max].map(|pick| self.factors.iter().copied().fold(1.0, pick))
    }
}

impl Days {
    /// `given` is the user's number of days.
    pub fn new(
        stamps: &[Option<Stamp>],
        order: DateOrder,
        zone: Option<&TimeZone>,
        given: Option<u32>,
    ) -> Self {
        let seconds: Vec<Option<i64>> =
            stamps.iter().map(|stamp| local_seconds(stamp.as_ref()?, order, zone)).collect();
        let mut by_hour = [0; 24];
        seconds.iter().flatten().for_each(|time| by_hour[(time.rem_euclid(DAY) / HOUR) as usize] += 1);
        // A night's service that runs past midnight is one day, so a day may begin amid the quietest hours instead.
        let around = |hour: usize, reach: usize| {
            (24 - reach..=24 + reach).map(|step| by_hour[(hour + step) % 24]).sum::<u64>()
        };
        let quietest =
            (0..24).min_by_key(|&hour| [0, 2, 6].map(|reach| around(hour, reach))).unwrap_or(0) as i64;
        let counted = [0, quietest * HOUR]
            .map(|dawn| (open_days(seconds.iter().flatten().map(|time| time - dawn)), dawn));
        let (days, dawn) = counted.into_iter().min_by_key(|(days, _)| days.len()).expect("there are two");
        let count = given.unwrap_or(days.len().max(1) as u32);
        let laid = |time: i64| {
            let nth = days.partition_point(|&day| day <= (time - dawn).div_euclid(DAY)).saturating_sub(1);
            ((nth as i64 * DAY + (time - dawn).rem_euclid(DAY) + dawn) % (i64::from(count) * DAY)) as u64
        };
        let span = days.last().map_or(1, |last| last - days[0] + 1) as u32;
        Self {
            count,
            span,
            times: seconds.iter().map(|time| time.map(laid)).collect(),
            quietest_hour: quietest,
        }
    }

    /// How the days of these `times` differ, unless chance explains it. The factors are drawn in towards 1 by the
    /// part that chance does explain, since a simulation adds that anew.
    pub fn differences(&self, times: &[u64]) -> Option<Daily> {
        let (mut counts, freedom) = (vec![0.0; self.count as usize], f64::from(self.count - 1));
        for &time in times {
            counts[(time as i64 - self.quietest_hour * HOUR).div_euclid(DAY).rem_euclid(self.count.into())
                as usize] += 1.0;
        }
        let mean = times.len() as f64 / f64::from(self.count);
        let spread = counts.iter().map(|count| (count - mean) * (count - mean) / mean).sum::<f64>();
        let factor =
            |count: &f64| significant(1.0 + (1.0 - freedom / spread).sqrt() * (count / mean - 1.0), 4);
        (ChiSquared::new(freedom).ok()?.sf(spread) < BY_CHANCE).then(|| Daily {
            factors: counts.iter().map(factor).collect(),
            from_hour: self.quietest_hour as u32,
        })
    }
}

/// Spreadsheets leave out a time of midnight.
fn local_seconds(stamp: &Stamp, order: DateOrder, zone: Option<&TimeZone>) -> Option<i64> {
    let epoch = date(2000, 1, 1);
    let day = if stamp.has_date() { stamp.date(order)? } else { epoch };
    let mut moment = day.to_datetime(stamp.time.unwrap_or_default());
    if let Some((offset, zone)) = stamp.offset.zip(zone) {
        moment = zone.to_datetime(offset.to_timestamp(moment).ok()?);
    }
    Some(moment.duration_since(epoch.at(0, 0, 0, 0)).as_secs())
}

/// The days that are no strays, and those between that may be empty by chance, in order.
fn open_days(times: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut by_day: BTreeMap<i64, f64> = BTreeMap::new();
    times.for_each(|time| *by_day.entry(time.div_euclid(DAY)).or_default() += 1.0);
    let all: f64 = by_day.values().sum();
    let typical = by_day.values().map(|rows| rows * rows).sum::<f64>() / all;
    by_day.retain(|_, rows| *rows >= STRAY_SHARE * typical);
    let (mean, mut days) = (all / by_day.len() as f64, Vec::new());
    for day in by_day.into_keys() {
        let gap = days.last().map_or(0, |last| day - last - 1);
        days.extend(day - if gap as f64 * mean <= MOST_ROWS_MISSED { gap } else { 0 }..=day);
    }
    days
}
