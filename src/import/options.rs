//! What `import` is told. Each field is a keyword in Python, and has its option in `cli/import.rs`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plane::Place;
use super::seconds::Seconds;
use crate::Result;
use crate::error::require;

/// The least that a battery must leave for work, in minutes.
const LEAST_WORK: f64 = 0.5;

/// How to make a scenario of a map.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ImportOptions {
    /// A CSV log of trips, with each one's start, end and time. By default, made-up demand.
    pub trips: Option<PathBuf>,
    /// How many trips a day to make up, without a log. By default, 4 for each km of path.
    pub trips_per_day: Option<f64>,
    /// The root of the made-up demand's random choices.
    pub seed: u64,
    /// The size of the fleet. By default, about enough for the busiest hour.
    pub uavs: Option<u32>,
    /// In metres a second.
    pub walking_speed: f64,
    /// Of a UAV without a customer, in metres a second.
    pub flying_speed: f64,
    /// Minutes in the air on a full battery.
    pub endurance: f64,
    /// Minutes of that which are never used. By default, a fifth.
    pub reserve: Option<f64>,
    /// Minutes to charge an empty battery. By default, 30.
    pub charge_time: Option<f64>,
    /// Minutes to swap a battery, which takes the place of charging.
    pub swap_time: Option<f64>,
    /// How long a launch takes.
    pub launch_time: Seconds,
    /// How long a landing takes.
    pub landing_time: Seconds,
    /// Whether UAVs can land at any node, and not only at stations.
    pub land_anywhere: bool,
    /// Whether empty UAVs follow the paths, and do not fly straight.
    pub follow_paths: bool,
    /// A GeoJSON file of polygons that flights and walks avoid.
    pub no_fly: Option<PathBuf>,
    /// How many UAVs a station holds. By default, all that come.
    pub pads: Option<u32>,
    /// Stations, each at the nearest node. By default, placed to cover the map.
    pub stations: Vec<Place>,
    /// Add stations until every node is within so many metres of one. By default, 2000, or none with `stations`.
    pub station_range: Option<f64>,
    /// The longest section, in metres. A small tank makes it shorter.
    pub section_length: f64,
    /// How many metres a trip's end or a station may be from the nearest node.
    pub snap_distance: f64,
    /// How to read the log.
    #[serde(flatten)]
    pub log: LogOptions,
}

/// What a log may leave open.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LogOptions {
    /// The columns of a trip's start: its latitude and longitude, or one that holds both. By default, by their names.
    pub start_columns: Option<String>,
    /// The same for its end.
    pub end_columns: Option<String>,
    /// The column of its time, or those of its date and its time.
    pub time_columns: Option<String>,
    /// Which coordinate comes first in the file, whatever its header says.
    pub coordinates: Option<CoordinateOrder>,
    /// How to read a date such as 01/02/2027.
    pub dates: Option<DateOrder>,
    /// The zone, such as America/New_York, into which to turn times with an offset. By default, as written.
    pub time_zone: Option<String>,
    /// How many days the log covers. By default, those that have trips.
    pub days: Option<u32>,
}

/// Which of a place's two numbers comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CoordinateOrder {
    /// Latitude, then longitude.
    LatLon,
    /// Longitude, then latitude.
    LonLat,
}

/// Which of a date's two small numbers comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    /// 01/02 is 1 February.
    DayFirst,
    /// 01/02 is 2 January.
    MonthFirst,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            trips: None,
            trips_per_day: None,
            seed: crate::experiment::DEFAULT_SEED,
            uavs: None,
            walking_speed: 1.3,
            flying_speed: 10.0,
            endurance: 30.0,
            reserve: None,
            charge_time: None,
            swap_time: None,
            launch_time: Seconds(30.0),
            landing_time: Seconds(30.0),
            land_anywhere: false,
            follow_paths: false,
            no_fly: None,
            pads: None,
            stations: Vec::new(),
            station_range: None,
            section_length: 200.0,
            snap_distance: 250.0,
            log: LogOptions::default(),
        }
    }
}

impl ImportOptions {
    pub(super) fn check(&self) -> Result<()> {
        require!(
            self.trips.is_none() || self.trips_per_day.is_none(),
            "--trips-per-day",
            "cannot be used with --trips"
        );
        require!(
            self.swap_time.is_none() || self.charge_time.is_none(),
            "--swap-time",
            "cannot be used with --charge-time, as a battery is either swapped or charged"
        );
        for (key, value) in serde_json::json!(self.log).as_object().expect("it is a struct") {
            let option = format!("--{}", key.replace('_', "-"));
            require!(
                self.trips.is_some() || value.is_null(),
                option,
                "needs --trips, the log that it is about"
            );
        }
        for (option, value, least, most) in [
            ("--walking-speed", Some(self.walking_speed), 0.1, 50.0),
            ("--flying-speed", Some(self.flying_speed), 0.1, 200.0),
            ("--endurance", Some(self.endurance), 1.0, 1e5),
            ("--reserve", self.reserve, 0.0, self.endurance - LEAST_WORK),
            ("--charge-time", self.charge_time, 0.1, 1e5),
            ("--swap-time", self.swap_time, 0.1, 1e5),
            ("--launch-time, in seconds", Some(self.launch_time.0), 0.0, 3600.0),
            ("--landing-time, in seconds", Some(self.landing_time.0), 0.0, 3600.0),
            ("--pads", self.pads.map(f64::from), 1.0, 1e5),
            ("--station-range", self.station_range, 10.0, 1e7),
            ("--section-length", Some(self.section_length), 5.0, 1e5),
            ("--snap-distance", Some(self.snap_distance), 1.0, 1e5),
            ("--trips-per-day", self.trips_per_day, 0.01, 1e7),
            ("--uavs", self.uavs.map(f64::from), 1.0, 1e5),
            ("--days", self.log.days.map(f64::from), 1.0, 36_500.0),
        ] {
            let value = value.unwrap_or(least);
            require!((least..=most).contains(&value), option, "must be from {least} to {most}, not {value}");
        }
        require!(
            self.working_minutes() >= LEAST_WORK - 1e-9,
            "--endurance",
            "{} min leaves less than {LEAST_WORK} min for work, after a --reserve of {} min, a --launch-time of {} \
             and a --landing-time of {}",
            self.endurance,
            self.reserve(),
            self.launch_time,
            self.landing_time
        );
        Ok(())
    }

    pub(super) fn reserve(&self) -> f64 {
        self.reserve.unwrap_or(crate::store::significant(self.endurance / 5.0, 6))
    }

    /// The minutes in which an empty battery is charged or swapped.
    pub(super) fn refill_time(&self) -> f64 {
        self.swap_time.or(self.charge_time).unwrap_or(30.0)
    }

    /// In minutes.
    pub(super) fn launch_and_landing(&self) -> f64 {
        self.launch_time.minutes() + self.landing_time.minutes()
    }

    /// What a full battery leaves for flights and escorts.
    pub(super) fn working_minutes(&self) -> f64 {
        self.endurance - self.reserve() - self.launch_and_landing()
    }
}
