//! The scenario file as it is written. The doc comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::by_hour::{ByHour, Rate};
use super::timing::Timing;
use crate::engine::{TimeUnit, Variation};
use crate::fleet::model::network::NodeKind;
use crate::store::{optional_whole, whole};

/// A fleet of UAVs that escort customers through a network.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a scenario")]
#[schemars(title = "skyrelay fleet scenario")]
pub(crate) struct ScenarioFile {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The format's version.
    #[serde(rename = "version")]
    #[schemars(extend("const" = 1))]
    _version: f64,
    /// The kind of scenario.
    #[serde(rename = "kind")]
    #[schemars(extend("const" = "fleet"))]
    _kind: String,
    /// A label for reports. By default, the file's name.
    pub name: Option<String>,
    /// The unit of every time and rate. By default, `min`.
    pub time_unit: Option<TimeUnit>,
    /// How durations vary about their means. By default, exponentially.
    pub timing: Option<Timing>,
    /// How customers' paces vary. One draw scales the time and fuel of a whole walk. By default, all are alike.
    #[serde(default, deserialize_with = "super::timing::pace")]
    #[schemars(with = "Option<Variation>")]
    pub pace: Option<Variation>,
    /// With this, empty UAVs fly straight between any two nodes. By default they follow the sections.
    pub flight: Option<FlightEntry>,
    /// Stations and holding points.
    pub nodes: Vec<NodeEntry>,
    /// Links between nodes, at most one for a pair. Each can be flown both ways.
    pub sections: Vec<SectionEntry>,
    /// The walks that customers ask for.
    pub routes: Vec<RouteEntry>,
    /// Multiplies every route's rate. By default, 1.
    #[schemars(range(min = 0))]
    pub demand_scale: Option<f64>,
    /// What every rate is multiplied by in each hour of the day. Time 0 is a midnight.
    pub hourly: Option<ByHour>,
    /// How days differ. By default they are alike. A replay ignores it.
    pub daily: Option<DailyEntry>,
    /// Where arrivals come from. By default, `poisson`.
    pub arrivals: Option<ArrivalMode>,
    /// How many days the routes' `requests` cover. By default, up to the day of the last.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub logged_days: Option<u32>,
    /// How long a customer waits to be picked up before giving up. By default, for ever.
    pub patience: Option<PatienceEntry>,
    /// The UAVs.
    pub fleet: FleetEntry,
    /// When customers are turned away. By default, never.
    pub limits: Option<Limits>,
    /// What is subtracted from the rewards.
    pub objective: Option<Objective>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `factors`")]
pub(crate) struct DailyEntry {
    /// Each day draws one of these, and multiplies every rate by it.
    #[schemars(length(min = 1), inner(range(min = 0)))]
    pub factors: Vec<f64>,
    /// The hour at which a day begins, so that a night is not cut in two. By default, 0.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(max = 23))]
    pub from_hour: Option<u32>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `speed`")]
pub(crate) struct FlightEntry {
    /// Metres for each unit of time.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub speed: f64,
    /// The fuel burnt for each unit of time. By default, 1.
    #[schemars(range(min = 0))]
    pub fuel: Option<f64>,
    /// Polygons that flights go round, each as a list of `[x, y]`.
    #[serde(default)]
    pub no_fly: Vec<Vec<[f64; 2]>>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a node with `id` and `kind`")]
pub(crate) struct NodeEntry {
    /// The name by which sections and routes refer to the node.
    pub id: String,
    /// What the node is for.
    pub kind: NodeKind,
    /// Metres east, for drawing and for straight flight.
    pub x: Option<f64>,
    /// Metres north.
    pub y: Option<f64>,
    /// How many UAVs an RSS can charge at once. By default, `fleet.chargers`.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub chargers: Option<u32>,
    /// How many UAVs an RSS holds. By default, `fleet.pads`.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub pads: Option<u32>,
    /// Whether a UAV can land here. If not, it hovers while it waits. By default, `fleet.land_anywhere`; at an RSS, always.
    pub landing: Option<bool>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a section with `from`, `to` and `fly`")]
pub(crate) struct SectionEntry {
    /// The id of one end.
    pub from: String,
    /// The id of the other end.
    pub to: String,
    /// The mean time to fly it empty. It is needed unless there is straight `flight`, which takes its place.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fly: Option<f64>,
    /// The mean time to escort a customer along it. Without one, no route may use the section.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub escort: Option<f64>,
    /// The fuel to fly it empty. By default, equal to `fly`.
    #[schemars(range(min = 0))]
    pub fly_fuel: Option<f64>,
    /// The fuel to escort a customer along it. By default, equal to `escort`.
    #[schemars(range(min = 0))]
    pub escort_fuel: Option<f64>,
    /// What an escort along it earns. By default, 1.
    #[schemars(range(min = 0))]
    pub reward: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a route with `path` and `rate`")]
pub(crate) struct RouteEntry {
    /// A name for reports and for `--set`.
    pub id: Option<String>,
    /// Node ids from a CAS or an RSS, along sections with an `escort` time.
    #[schemars(length(min = 2))]
    pub path: Vec<String>,
    /// Poisson arrivals per unit of time: one number, or one for each hour of the day.
    pub rate: Rate,
    /// When its customers came in a log, counted from the first midnight. Used if `arrivals` is `replay`.
    #[serde(default)]
    pub requests: Vec<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ArrivalMode {
    /// At random, at the routes' rates.
    #[default]
    Poisson,
    /// The routes' logged `requests`, over and over.
    Replay,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `mean`")]
pub(crate) struct PatienceEntry {
    /// The mean time until a customer gives up.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub mean: f64,
    /// How that varies from customer to customer. By default, exponentially.
    #[serde(default)]
    pub timing: Variation,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `uavs`, `fuel` and `refuel`")]
pub(crate) struct FleetEntry {
    /// How many UAVs there are.
    #[serde(deserialize_with = "whole")]
    #[schemars(range(min = 1))]
    pub uavs: u32,
    /// The fuel in a full tank.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fuel: f64,
    /// The mean time to refuel, however little is needed.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub refuel: f64,
    /// The further time for each unit of fuel that is needed. By default, 0.
    #[schemars(range(min = 0))]
    pub refuel_per_fuel: Option<f64>,
    /// The part of a tank that is never used. By default, 0.
    #[schemars(range(min = 0))]
    pub reserve: Option<f64>,
    /// How many UAVs each RSS can charge at once. By default, all that come.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub chargers: Option<u32>,
    /// How many UAVs each RSS holds. By default, all that come.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub pads: Option<u32>,
    /// Whether a UAV may launch before its tank is full, with what it has gained. By default, not.
    pub leave_early: Option<bool>,
    /// The time that a launch takes. By default, 0.
    #[schemars(range(min = 0))]
    pub launch_time: Option<f64>,
    /// The time that a landing takes. By default, 0.
    #[schemars(range(min = 0))]
    pub landing_time: Option<f64>,
    /// Whether a UAV can land at a node that is no RSS, and does not say. By default, it can.
    pub land_anywhere: Option<bool>,
    /// The fuel burnt for each unit of time in hovering, launching and landing. By default, 1.
    #[schemars(range(min = 0))]
    pub hover_fuel: Option<f64>,
    /// The most UAVs in the air at once. By default, all.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub pilots: Option<u32>,
    /// The fuel grid of table policies. By default, the coarsest step that divides every amount.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fuel_step: Option<f64>,
}

/// When an arriving customer is turned away.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `customers` or `queue`")]
pub struct Limits {
    /// The most customers in the system, waiting or escorted.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub customers: Option<u32>,
    /// A customer is turned away if this many already wait for the route's first E-job.
    #[serde(default, deserialize_with = "optional_whole")]
    #[schemars(range(min = 1))]
    pub queue: Option<u32>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `waiting_cost`")]
pub(crate) struct Objective {
    /// The cost of each waiting customer for each unit of time. By default, 0.
    #[schemars(range(min = 0))]
    pub waiting_cost: Option<f64>,
}
