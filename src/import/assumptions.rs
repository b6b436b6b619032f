//! What an import takes for granted, in words.

use serde::Serialize;

use super::options::ImportOptions;
use super::scenario::Draft;
use crate::fleet::Scenario;
use crate::store::{Override, significant};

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
pub(super) fn list(scenario: &Scenario, draft: &Draft, changes: &[Override]) -> Vec<Assumption> {
    let &Draft { options, log, reach, .. } = draft;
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
            add("", format!("The service ran on {} day{}{closed}", log.days, plural(log.days)), "--days N");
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
    let ImportOptions { walking_speed, flying_speed, endurance, launch_time, landing_time, .. } = options;
    let guess = match (options.uavs, draft.enough_uavs()) {
        (Some(_), _) => String::new(),
        (None, enough) if enough as usize > scenario.uavs() => {
            format!(", all that the pads hold; the busiest hour suggests {enough}")
        }
        _ => ", a guess from the busiest hour".into(),
    };
    add("uavs", format!("The fleet has {} UAVs{guess}", scenario.uavs()), "--uavs N");
    add("escort", format!("Customers walk the shortest way, at {walking_speed} m/s"), "--walking-speed M/S");
    if scenario.travel().airspace().is_some() {
        add(
            "flight",
            format!("Empty UAVs fly straight, at {flying_speed} m/s"),
            "--follow-paths, --flying-speed M/S",
        );
    } else {
        add("fly", format!("Empty UAVs follow the paths, at {flying_speed} m/s"), "--flying-speed M/S");
    }
    let zones = match options.no_fly {
        Some(_) => "Walks and flights keep out of the no-fly zones and their holes",
        None => "There are no no-fly zones",
    };
    add("no_fly", zones.into(), "--no-fly GEOJSON");
    add("launch_time", format!("A launch takes {} s", significant(launch_time.0, 6)), "--launch-time 45s");
    add(
        "landing_time",
        format!("A landing takes {} s", significant(landing_time.0, 6)),
        "--landing-time 45s",
    );
    let (landing, option) = if options.land_anywhere {
        ("A UAV can land at any node", "no --land-anywhere")
    } else {
        ("A UAV lands only at stations, and hovers elsewhere", "--land-anywhere")
    };
    add("landing land_anywhere", landing.into(), option);
    add("fuel", format!("A battery lasts {endurance} min, at any speed"), "--endurance MIN");
    add("reserve", format!("{} min of that are never used", options.reserve()), "--reserve MIN");
    let refill = options.refill_time();
    if options.swap_time.is_some() {
        add(
            "refuel refuel_per_fuel leave_early",
            format!("A battery swap takes {refill} min, and is never cut short"),
            "--swap-time MIN",
        );
    } else {
        add(
            "refuel refuel_per_fuel",
            format!("Charging from empty takes {refill} min"),
            "--charge-time MIN, --swap-time MIN",
        );
        add(
            "leave_early",
            "A UAV may launch before it is fully charged".into(),
            "--set fleet.leave_early=false",
        );
    }
    add("", format!("A section is at most {:.0} m long", reach.longest_section), "--section-length M");
    if let Some(range) = reach.station_range {
        add(
            "",
            format!("Every node has a station within {range:.0} m"),
            "--station LAT,LON, --station-range M",
        );
    }
    let pads = options
        .pads
        .map_or("a pad for every UAV that comes".into(), |pads| format!("{pads} pad{}", plural(pads)));
    add("pads", format!("A station has {pads}"), "--pads N");
    if reach.has_pace {
        add(
            "pace timing",
            "A whole walk varies by 20%, with its customer's pace".into(),
            "--set pace.lognormal.cv=CV",
        );
    } else {
        add("timing", "The walk along each section varies by 20%".into(), "--set timing=…");
    }
    for (keys, statement, option) in [
        ("chargers", "A station charges every UAV that comes", "--set fleet.chargers=N"),
        ("pilots", "Every UAV has a pilot", "--set fleet.pilots=N"),
        ("patience", "Nobody gives up", "--set patience.mean=MIN"),
        ("limits", "Nobody is turned away", "--set limits.customers=N"),
        ("timing", "Flights and charging vary by 10%", "--set timing=…"),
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

fn plural(count: u32) -> &'static str {
    if count == 1 { "" } else { "s" }
}
