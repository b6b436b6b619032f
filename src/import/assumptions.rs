//! What an import takes for granted, in words.

use serde::Serialize;

use super::log::LogSummary;
use super::options::ImportOptions;
use crate::fleet::Scenario;
use crate::store::Override;

/// Something that the map and the log do not say.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Assumption {
    /// What was assumed.
    pub statement: String,
    /// The option that changes it.
    pub option: &'static str,
}

/// Each assumption, but for those about a key that one of `changes` has set.
pub(super) fn list(
    scenario: &Scenario,
    options: &ImportOptions,
    log: Option<&LogSummary>,
    changes: &[Override],
) -> Vec<Assumption> {
    let mut all = Vec::new();
    let mut add = |keys: &str, statement: String, option| {
        let names =
            |change: &Override| keys.split(' ').any(|key| change.key().split('.').any(|part| part == key));
        if !changes.iter().any(names) {
            all.push(Assumption { statement, option });
        }
    };
    match log {
        None => add(
            "",
            "THE DEMAND IS MADE UP: random walks, most after dark".into(),
            "--trips CSV, --trips-per-day N",
        ),
        Some(log) => {
            let [start, end, time] = log.columns.each_ref().map(|names| names.join(", "));
            add("", format!("Trips start at {start}"), "--start-columns LAT,LON");
            add("", format!("They end at {end}"), "--end-columns LAT,LON");
            if !time.is_empty() {
                add("", format!("They are wanted at {time}"), "--time-columns NAMES");
            }
            let closed =
                log.span.checked_sub(log.days).filter(|&closed| closed > 0 && options.log.days.is_none());
            let closed = closed.map_or(String::new(), |closed| format!(", and was closed on {closed} more"));
            add(
                "",
                format!(
                    "The service ran on {} day{}{closed}",
                    log.days,
                    if log.days == 1 { "" } else { "s" }
                ),
                "--days N",
            );
            add(
                "",
                format!("A trip's ends are within {} m of a node", options.snap_distance),
                "--snap-distance M",
            );
            if log.has_hours {
                add(
                    "arrivals",
                    "Customers come at random, at the log's hourly rates".into(),
                    if log.can_replay { "--set arrivals=replay" } else { "a log with dates" },
                );
            } else {
                add(
                    "hourly",
                    "Demand is steady, as the log has no times of day".into(),
                    "--time-columns NAMES",
                );
            }
            if log.is_on_the_hour {
                add(
                    "arrivals",
                    "Times are rounded to the hour, and a replay bunches them".into(),
                    "a log with minutes",
                );
            }
            if let Some(daily) = &log.daily {
                let [least, most] = daily.extremes();
                add(
                    "daily arrivals",
                    format!("A day has {least:.2} to {most:.2} times the mean demand"),
                    "--set daily=null",
                );
            }
            if log.is_in_utc {
                add("", "Hours are in UTC, as in the log".into(), "--time-zone ZONE");
            }
        }
    }
    let ImportOptions { walking_speed, flying_speed, endurance, charge_time, .. } = options;
    let guess = if options.uavs.is_none() { ", a guess from the busiest hour" } else { "" };
    add("uavs", format!("The fleet has {} UAVs{guess}", scenario.uavs()), "--uavs N");
    add("escort", format!("Customers walk the shortest way, at {walking_speed} m/s"), "--walking-speed M/S");
    add("fly", format!("Empty UAVs follow the paths, at {flying_speed} m/s"), "--flying-speed M/S");
    add("fuel", format!("A battery lasts {endurance} min, at any speed"), "--endurance MIN");
    add("reserve", format!("{} min of that are never used", options.reserve()), "--reserve MIN");
    add(
        "refuel refuel_per_fuel",
        format!("Charging from empty takes {charge_time} min"),
        "--charge-time MIN",
    );
    add("", format!("A section is at most {:.0} m long", options.longest_section()), "--section-length M");
    if let Some(range) = options.range() {
        add(
            "",
            format!("Every node has a station within {range:.0} m"),
            "--station LAT,LON, --station-range M",
        );
    }
    for (keys, statement, option) in [
        ("chargers", "A station charges every UAV that comes", "--set fleet.chargers=N"),
        ("pilots", "Every UAV has a pilot", "--set fleet.pilots=N"),
        ("landing", "A UAV can land at any node", "--set 'nodes.*.landing=false'"),
        ("patience", "Nobody gives up", "--set patience.mean=MIN"),
        ("limits", "Nobody is turned away", "--set limits.customers=N"),
        ("timing", "Walks vary by 20%, flights and charging by 10%", "--set timing=…"),
        (
            "objective reward",
            "A minute's wait costs what a minute's escort earns",
            "--set objective.waiting_cost=C",
        ),
    ] {
        add(keys, statement.into(), option);
    }
    all
}
