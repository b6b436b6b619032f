//! A CSV log of trips, however it was saved.

mod columns;
mod days;
mod stamp;

use std::collections::BTreeMap;
use std::path::Path;

use columns::Columns;
pub use days::Daily;
use days::Days;
use jiff::tz::{Offset, TimeZone};
use rayon::prelude::*;
use serde::Serialize;
use stamp::Stamp;

use super::options::{CoordinateOrder, DateOrder, ImportOptions, LogOptions};
use super::plane::Place;
use super::streets::{Miss, Streets};
use crate::store::read_text;
use crate::{Error, Result};

/// A usable row: two nodes, and the seconds from the first midnight if the log has times of day.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trip {
    pub start: usize,
    pub end: usize,
    pub time: Option<u64>,
}

/// What became of a log's rows.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LogSummary {
    /// Those below the header that are not blank.
    pub rows: usize,
    /// Those that became demand.
    pub used: usize,
    /// The others, by reason.
    pub unused: Vec<Unused>,
    /// The days over which the trips are spread.
    pub days: u32,
    /// The days from the log's first to its last.
    pub span: u32,
    /// How the days differ, if they do by more than chance.
    pub daily: Option<Daily>,
    /// The names of the columns of the start, of the end and of the time.
    pub columns: [Vec<String>; 3],
    /// Whether it is known when each trip was, and not just at what time of day.
    pub can_replay: bool,
    /// Whether the log gives times of day.
    pub has_hours: bool,
    /// Whether those are all on the hour.
    pub is_on_the_hour: bool,
    /// Whether they are taken as they stand although they are in UTC.
    pub is_in_utc: bool,
}

/// The rows that could not be used for one reason.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Unused {
    /// Why.
    pub reason: &'static str,
    /// How many.
    pub rows: usize,
    /// The line of the first.
    pub first_line: u64,
}

struct Row {
    line: u64,
    /// Each end's numbers, in the file's order.
    ends: [Option<[f64; 2]>; 2],
    is_too_long: bool,
    when: String,
}

/// The node of a row's start, and of its end.
type Snapped = [Result<usize, Miss>; 2];

struct Reading<'a> {
    streets: &'a Streets,
    options: &'a ImportOptions,
    columns: Columns,
    rows: Vec<Row>,
    stamps: Vec<Option<Stamp>>,
}

pub(super) fn read(
    path: &Path,
    streets: &Streets,
    options: &ImportOptions,
) -> Result<(Vec<Trip>, LogSummary)> {
    // Only numbers and dates are read, so a name in some old encoding does no harm.
    let (text, _) = read_text(path)?;
    Reading::new(&text, streets, options)
        .and_then(Reading::trips)
        .map_err(|error| error.within(path.display()))
}

impl<'a> Reading<'a> {
    fn new(text: &str, streets: &'a Streets, options: &'a ImportOptions) -> Result<Self> {
        if text.starts_with("PK\u{3}") {
            return Err(Error::Input("is a workbook or an archive; save it as CSV".into()));
        }
        let (columns, mut reader) = columns::find(text, &options.log)?;
        let (mut rows, mut stamps) = (Vec::new(), Vec::new());
        let (mut counted, mut line) = (0, 1);
        for record in reader.records() {
            let record = record.map_err(|cause| Error::Input(cause.to_string()))?;
            // The reader's own line is that of any blank lines before the row.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let start = start + text[start..].bytes().take_while(|byte| b"\r\n".contains(byte)).count();
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count() as u64;
            if record.iter().all(str::is_empty) || record == columns.header {
                continue;
            }
            if let Some(cell) = record.iter().find(|cell| cell.matches('\n').count() > 1 && cell.len() > 2000)
            {
                let cause =
                    format!("a quotation mark is not closed, and takes in {} lines", cell.lines().count());
                return Err(Error::at(format_args!("line {line}"), cause));
            }
            let [date, time] = [columns.date, columns.time].map(|column| record.get(column?));
            let (day, clock) =
                (date.and_then(Stamp::read), time.filter(|time| !time.is_empty()).map(Stamp::read));
            // A date beside an empty time is no midnight.
            let alone = day.filter(|day| time.is_none() || day.has_time());
            stamps.push(clock.flatten().map(|clock| clock.on(day)).or(alone));
            rows.push(Row {
                line,
                ends: columns.ends.map(|end| end.read(&record)),
                is_too_long: record.iter().skip(columns.header.len()).any(|cell| !cell.is_empty()),
                when: [date, time].into_iter().flatten().collect::<Vec<_>>().join(" "),
            });
        }
        if stamps.iter().flatten().any(Stamp::has_date) {
            stamps.iter_mut().for_each(|stamp| *stamp = stamp.filter(Stamp::has_date));
        }
        Ok(Self { streets, options, columns, rows, stamps })
    }

    fn trips(self) -> Result<(Vec<Trip>, LogSummary)> {
        let (nodes, days) = (self.snapped()?, self.days()?);
        let [has_hours, has_dates] =
            [Stamp::has_time, Stamp::has_date].map(|has| self.stamps.iter().flatten().any(has));
        let (mut trips, mut times, mut unused) = (Vec::new(), Vec::new(), BTreeMap::new());
        for ((row, nodes), &time) in self.rows.iter().zip(nodes).zip(&days.times) {
            let reason = match (row.ends, nodes) {
                _ if row.is_too_long => "more cells than the header",
                ([None, _], _) => "no start",
                ([_, None], _) => "no end",
                _ if nodes.contains(&Err(Miss::Far)) => "far off the map",
                (_, [Err(Miss::InZone), _]) => "starts in a no-fly zone",
                (_, [_, Err(Miss::InZone)]) => "ends in a no-fly zone",
                (_, [Err(_), _] | [_, Err(_)]) => "cut off by a no-fly zone",
                (_, [start, end]) if start == end => "the same start and end",
                _ if time.is_none() && has_hours => "no time",
                (_, [Ok(start), Ok(end)]) => {
                    trips.push(Trip { start, end, time: time.filter(|_| has_hours) });
                    times.extend(time);
                    continue;
                }
            };
            unused.entry(reason).or_insert(Unused { reason, rows: 0, first_line: row.line }).rows += 1;
        }
        let unused: Vec<Unused> = unused.into_values().collect();
        if trips.is_empty() {
            let why = unused
                .iter()
                .map(|rows| format!("; {}: {}, from line {}", rows.reason, rows.rows, rows.first_line));
            let has_degrees = self.rows.is_empty() || self.rows.iter().any(|row| row.ends[0].is_some());
            let advice = if has_degrees {
                ""
            } else {
                "; a place must be a latitude and a longitude, as names are not looked up"
            };
            return Err(Error::Input(format!(
                "has no row that can be used{}{advice}",
                why.collect::<String>()
            )));
        }
        let is_in_utc = self.options.log.time_zone.is_none()
            && self.stamps.iter().flatten().any(|stamp| stamp.offset == Some(Offset::UTC));
        let summary = LogSummary {
            rows: self.rows.len(),
            used: trips.len(),
            unused,
            days: days.count,
            span: days.span,
            daily: (has_dates && !times.is_empty()).then(|| days.differences(&times)).flatten(),
            columns: self.columns.names(),
            can_replay: has_hours && (has_dates || days.count == 1),
            has_hours,
            is_on_the_hour: has_hours && times.iter().all(|time| time % 3600 == 0),
            is_in_utc,
        };
        Ok((trips, summary))
    }

    /// Each row's nodes. Where the header does not say which number is the latitude, the map does.
    fn snapped(&self) -> Result<Vec<Snapped>> {
        let snap_all = |is_swapped: bool| {
            let node = |row: &Row, end: usize| {
                let [first, second] = row.ends[end].ok_or(Miss::Far)?;
                let lon_first = (self.columns.ends[end].order == Some(CoordinateOrder::LonLat)) != is_swapped;
                let place = if lon_first { Place::new(second, first) } else { Place::new(first, second) };
                self.streets.snap(place.ok_or(Miss::Far)?, self.options.snap_distance)
            };
            let nodes: Vec<_> = self.rows.par_iter().map(|row| [node(row, 0), node(row, 1)]).collect();
            (nodes.iter().filter(|ends| !ends.contains(&Err(Miss::Far))).count(), nodes)
        };
        let (found, nodes) = snap_all(false);
        let order = self.columns.ends[0].order;
        if self.options.log.coordinates.is_some() || order.is_some() && 2 * found > nodes.len() {
            return Ok(nodes);
        }
        let (found_swapped, swapped) = snap_all(true);
        match order {
            Some(order) if found_swapped > found => Err(Error::Input(format!(
                "latitude and longitude seem to be swapped: {found} rows lie on the map as the header has them, and \
                 {found_swapped} the other way round; if so, use --coordinates {}",
                if order == CoordinateOrder::LatLon { "lon-lat" } else { "lat-lon" }
            ))),
            None if 10 * found.min(found_swapped) > found.max(found_swapped) => Err(Error::Input(
                "it is ambiguous whether latitude or longitude comes first, as rows lie on the map either way; use \
                 --coordinates lat-lon or --coordinates lon-lat"
                    .into(),
            )),
            _ => Ok(if found_swapped > found { swapped } else { nodes }),
        }
    }

    fn days(&self) -> Result<Days> {
        let LogOptions { dates, days, ref time_zone, .. } = self.options.log;
        let zone = time_zone
            .as_deref()
            .map(TimeZone::get)
            .transpose()
            .map_err(|cause| Error::at("--time-zone", cause))?;
        if !self.rows.is_empty() {
            self.check_times()?;
        }
        let read = |order| Days::new(&self.stamps, order, zone.as_ref(), days);
        let (by_day, by_month) = (DateOrder::DayFirst, DateOrder::MonthFirst);
        let only =
            |order, other| self.first(|stamp| stamp.date(order).is_some() && stamp.date(other).is_none());
        match (dates, only(by_day, by_month), only(by_month, by_day)) {
            (Some(order), ..) => Ok(read(order)),
            (_, Some(one), Some(other)) => Err(Error::Input(format!(
                "the day comes first in {one}, but the month in {other}; use --dates day-first or --dates month-first"
            ))),
            (_, Some(_), _) => Ok(read(by_day)),
            (.., Some(_)) => Ok(read(by_month)),
            _ => match (read(by_day), self.first(|stamp| stamp.date(by_day) != stamp.date(by_month))) {
                (days, Some(example)) if days != read(by_month) => Err(Error::Input(format!(
                    "it is ambiguous whether the day or the month comes first, as in {example}; use --dates day-first \
                     or --dates month-first"
                ))),
                (days, _) => Ok(days),
            },
        }
    }

    /// Refuses a log whose rates could only be guessed.
    fn check_times(&self) -> Result<()> {
        // Without any time of day, a number such as 43200 may as well be seconds as a spreadsheet's day.
        let has_time = self.stamps.iter().flatten().any(|stamp| stamp.time.is_some());
        let is_doubtful = |row: &Row| !has_time && row.when.len() == 5 && row.when.parse::<u32>().is_ok();
        let timed = || {
            self.rows
                .iter()
                .zip(&self.stamps)
                .filter(|(row, _)| !row.when.is_empty() && row.ends[0].is_some())
        };
        let unread = || timed().filter(|(row, stamp)| stamp.is_none() || is_doubtful(row));
        match unread().next() {
            Some((row, _))
                if 5 * unread().count() > timed().count() + 5 || unread().count() == timed().count() =>
            {
                Err(Error::Input(format!(
                    "{} is no date or time that can be read; write it as 2027-01-31 21:05, or name another column with --time-columns",
                    row.example()
                )))
            }
            _ if self.options.log.days.is_none() && !self.stamps.iter().flatten().any(Stamp::has_date) => Err(Error::Input(
                "no column has dates that can be read, with their years; name it with --time-columns, or give the \
                 log's length with --days"
                    .into(),
            )),
            _ => Ok(()),
        }
    }

    /// The first time that passes `test`, in words.
    fn first(&self, test: impl Fn(&Stamp) -> bool) -> Option<String> {
        self.stamps
            .iter()
            .position(|stamp| stamp.as_ref().is_some_and(&test))
            .map(|index| self.rows[index].example())
    }
}

impl Row {
    fn example(&self) -> String {
        format!("`{}` on line {}", self.when.chars().take(60).collect::<String>().escape_debug(), self.line)
    }
}
