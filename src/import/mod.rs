//! From a street map and a log of trips to a fleet scenario.

mod assumptions;
mod demand;
mod log;
mod map;
mod options;
mod paths;
mod plane;
mod reach;
mod scenario;
mod seconds;
mod stations;
mod streets;
mod zones;

use std::path::Path;

pub use assumptions::Assumption;
pub use log::{Daily, LogSummary, Unused};
use map::StreetMap;
pub use options::{CoordinateOrder, DateOrder, ImportOptions, LogOptions};
pub use paths::NoFlySummary;
use paths::Paths;
pub use plane::Place;
use reach::Reach;
use scenario::Draft;
pub use seconds::Seconds;
use serde::Serialize;
use serde_json::Value;
use streets::Streets;

use crate::fleet::Scenario;
use crate::store::{Document, Override, write_readable};
use crate::{Error, Result};

const MADE_UP_TRIPS_PER_KM: f64 = 4.0;
const USUAL_PERCENT_USED: usize = 80;

/// A scenario that was made from a map, and what went into it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The scenario's name.
    pub scenario: String,
    /// How many nodes it has.
    pub nodes: usize,
    /// How many sections.
    pub sections: usize,
    /// How many routes.
    pub routes: usize,
    /// The length of its sections.
    pub path_km: f64,
    /// The length of the walkable paths that are not joined to those, and were left out.
    pub disconnected_km: f64,
    /// How many of the map's streets are closed to walkers, and were left out.
    pub closed_streets: usize,
    /// What the no-fly zones did, if any were given.
    pub no_fly: Option<NoFlySummary>,
    /// Where the stations `R1`, `R2` and so on stand.
    pub stations: Vec<Place>,
    /// The demand.
    pub trips_per_day: f64,
    /// The mean length of a trip.
    pub mean_trip_km: f64,
    /// What became of the log. Without one, the demand is made up.
    pub log: Option<LogSummary>,
    /// What was taken for granted.
    pub assumptions: Vec<Assumption>,
    /// The scenario file.
    #[serde(skip)]
    pub document: Document,
}

/// Makes a valid scenario of the OSM XML, GraphML or GeoJSON file `map`, and makes these changes to it.
pub fn import(map: &Path, options: &ImportOptions, changes: &[Override]) -> Result<Imported> {
    options.check()?;
    let street_map = StreetMap::read(map)?;
    let reach = Reach::new(options, changes);
    let streets = Streets::new(Paths::new(&street_map, options.no_fly.as_deref())?, reach.longest_section)?;
    let path_km = streets.metres() / 1000.0;
    let (trips, log): (Option<_>, Option<_>) =
        options.trips.as_deref().map(|path| log::read(path, &streets, options)).transpose()?.unzip();
    let walks = match trips.zip(log.as_ref()) {
        Some((trips, log)) => demand::logged(&streets, &trips, log.days),
        None => {
            let usual = (MADE_UP_TRIPS_PER_KM * path_km).ceil().max(1.0);
            demand::made_up(&streets, options.trips_per_day.unwrap_or(usual), options.seed)
        }
    };
    let stations = stations::choose(&streets, &walks, options, reach.station_range)?;
    let name = name(map, log.as_ref());
    let draft = Draft {
        name,
        streets: &streets,
        stations: &stations,
        walks: &walks,
        log: log.as_ref(),
        options,
        reach,
    };
    let (document, scenario) =
        finish(draft.to_json()?, changes).map_err(|error| with_advice(error, &draft))?;

    let trips_per_day: f64 = walks.iter().map(|walk| walk.trips_a_day).sum();
    Ok(Imported {
        scenario: scenario.name().to_owned(),
        nodes: scenario.network().nodes().len(),
        sections: scenario.network().jobs().len() / 2,
        routes: scenario.demand().routes().len(),
        path_km,
        disconnected_km: streets.paths.left_out / 1000.0,
        closed_streets: street_map.closed,
        no_fly: streets.paths.no_fly,
        stations: stations.iter().map(|&node| streets.paths.plane.place(streets.nodes[node])).collect(),
        trips_per_day,
        mean_trip_km: walks.iter().map(|walk| walk.trips_a_day * walk.metres).sum::<f64>()
            / trips_per_day
            / 1000.0,
        assumptions: assumptions::list(&scenario, &draft, changes),
        log,
        document,
    })
}

/// Every report opens with the name, so it says if the demand is not that of a log.
fn name(map: &Path, log: Option<&LogSummary>) -> String {
    let stem = map.file_stem().unwrap_or_default().to_string_lossy();
    match log.map(|log| 100 * log.used / log.rows) {
        None => format!("{stem}, with made-up demand"),
        Some(percent) if percent < USUAL_PERCENT_USED => format!("{stem}, from only {percent}% of its log"),
        Some(_) => stem.into_owned(),
    }
}

/// The file as text, once it is known to be valid.
fn finish(mut file: Value, changes: &[Override]) -> Result<(Document, Scenario)> {
    changes.iter().try_for_each(|change| change.apply(&mut file))?;
    let mut text = Vec::new();
    write_readable(file.as_object().expect("a change has a key"), &mut text).expect("memory takes it");
    drop(file);
    let document = Document::new("the imported scenario", String::from_utf8(text).expect("JSON is text"));
    let scenario = Scenario::new(&document)?;
    Ok((document, scenario))
}

/// Adds the options that would mend a scenario which was refused.
fn with_advice(error: Error, draft: &Draft) -> Error {
    let message = error.to_string();
    let advice = if draft.reach.station_range.is_none() && message.contains("out of reach") {
        "add a --station, raise --endurance, or have more placed with --station-range 2000"
    } else if message.contains("needs a pad") {
        "lower --uavs, raise --pads, or add stations with --station or a shorter --station-range"
    } else {
        return error;
    };
    Error::Input(format!("{message}; {advice}"))
}
