//! The options of `import`. The doc comments are the help text.

use std::path::PathBuf;

use clap::Args;

use super::choice::choice;
use crate::import::{CoordinateOrder, DateOrder, ImportOptions, LogOptions, Place, Seconds};

/// Declares the arguments that fill a struct's fields of the same names. One that is missing does not compile.
macro_rules! arguments {
    ($name:ident => $options:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Debug, Args)]
        pub struct $name {
            $($(#[$about])* $field: $type,)*
        }

        impl From<$name> for $options {
            fn from(given: $name) -> Self {
                Self { $($field: given.$field.into(),)* }
            }
        }
    };
}

fn usual() -> ImportOptions {
    ImportOptions::default()
}

arguments! {
    ImportArguments => ImportOptions {
        /// A CSV log of trips, with each one's start, end and time [default: made-up demand]
        #[arg(long, value_name = "CSV")]
        trips: Option<PathBuf>,
        /// How many trips a day to make up, without a log [default: 4 for each km of path]
        #[arg(long, value_name = "N")]
        trips_per_day: Option<f64>,
        /// The root of the made-up demand's random choices
        #[arg(long, value_name = "N", default_value_t = usual().seed)]
        seed: u64,
        /// The size of the fleet [default: about enough for the busiest hour]
        #[arg(long, value_name = "N", help_heading = "Fleet")]
        uavs: Option<u32>,
        /// In metres a second
        #[arg(long, value_name = "M/S", default_value_t = usual().walking_speed, help_heading = "Fleet")]
        walking_speed: f64,
        /// Of a UAV without a customer, in metres a second
        #[arg(long, value_name = "M/S", default_value_t = usual().flying_speed, help_heading = "Fleet")]
        flying_speed: f64,
        /// Minutes in the air on a full battery
        #[arg(long, value_name = "MIN", default_value_t = usual().endurance, help_heading = "Fleet")]
        endurance: f64,
        /// Minutes of that which are never used [default: a fifth]
        #[arg(long, value_name = "MIN", help_heading = "Fleet")]
        reserve: Option<f64>,
        /// Minutes to charge an empty battery [default: 30]
        #[arg(long, value_name = "MIN", help_heading = "Fleet")]
        charge_time: Option<f64>,
        /// Minutes to swap a battery, in place of charging
        #[arg(long, value_name = "MIN", help_heading = "Fleet")]
        swap_time: Option<f64>,
        /// How long a launch takes, with its unit, as in 45s or 1min
        #[arg(long, value_name = "TIME", default_value_t = usual().launch_time, help_heading = "Flight")]
        launch_time: Seconds,
        /// How long a landing takes, likewise
        #[arg(long, value_name = "TIME", default_value_t = usual().landing_time, help_heading = "Flight")]
        landing_time: Seconds,
        /// Let UAVs land at any node, and not only at stations
        #[arg(long, help_heading = "Flight")]
        land_anywhere: bool,
        /// Make empty UAVs follow the paths, and not fly straight
        #[arg(long, help_heading = "Flight")]
        follow_paths: bool,
        /// Polygons that flights and walks avoid
        #[arg(long, value_name = "GEOJSON", help_heading = "Flight")]
        no_fly: Option<PathBuf>,
        /// How many UAVs a station holds [default: all that come]
        #[arg(long, value_name = "N", help_heading = "Network")]
        pads: Option<u32>,
        /// A station, at the nearest node. Repeatable [default: placed to cover the map]
        #[arg(long = "station", value_name = "LAT,LON", allow_hyphen_values = true, help_heading = "Network")]
        stations: Vec<Place>,
        /// Add stations until every node is within so many metres of one [default: 2000, or none with --station]
        #[arg(long, value_name = "M", help_heading = "Network")]
        station_range: Option<f64>,
        /// The longest section, in metres. A small tank makes it shorter
        #[arg(long, value_name = "M", default_value_t = usual().section_length, help_heading = "Network")]
        section_length: f64,
        /// How many metres a trip's end or a station may be from the nearest node
        #[arg(long, value_name = "M", default_value_t = usual().snap_distance, help_heading = "Network")]
        snap_distance: f64,
        #[command(flatten, next_help_heading = "Log")]
        log: LogArguments,
    }
}

arguments! {
    LogArguments => LogOptions {
        /// The columns of a trip's start: its latitude and longitude, or one that holds both [default: by their names]
        #[arg(long, value_name = "LAT,LON")]
        start_columns: Option<String>,
        /// The same for its end
        #[arg(long, value_name = "LAT,LON")]
        end_columns: Option<String>,
        /// The column of its time, or those of its date and its time
        #[arg(long, value_name = "NAMES")]
        time_columns: Option<String>,
        /// Which coordinate comes first in the file, whatever its header says
        #[arg(long, value_name = "ORDER", value_parser = choice::<CoordinateOrder>())]
        coordinates: Option<CoordinateOrder>,
        /// How to read a date such as 01/02/2027
        #[arg(long, value_name = "ORDER", value_parser = choice::<DateOrder>())]
        dates: Option<DateOrder>,
        /// The zone, such as America/New_York, into which to turn times with an offset [default: as written]
        #[arg(long, value_name = "ZONE")]
        time_zone: Option<String>,
        /// How many days the log covers [default: those that have trips]
        #[arg(long, value_name = "N")]
        days: Option<u32>,
    }
}
