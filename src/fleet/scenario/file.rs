//! The scenario file as it is written. The doc comments here become the JSON Schema's descriptions.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::engine::{TimeUnit, Variation};
use crate::fleet::NodeKind;
use crate::store::{optional_whole, unknown, whole};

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
    /// Stations and holding points.
    pub nodes: Vec<NodeEntry>,
    /// Links between nodes, at most one for a pair. Each can be flown both ways.
    pub sections: Vec<SectionEntry>,
    /// The walks that customers ask for.
    pub routes: Vec<RouteEntry>,
    /// Multiplies every route's rate. By default, 1.
    #[schemars(range(min = 0))]
    pub demand_scale: Option<f64>,
    /// The UAVs.
    pub fleet: FleetEntry,
    /// When customers are turned away. By default, never.
    pub limits: Option<Limits>,
    /// What is subtracted from the rewards.
    pub objective: Option<Objective>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a node with `id` and `kind`")]
pub(crate) struct NodeEntry {
    /// The name by which sections and routes refer to the node.
    pub id: String,
    /// What the node is for.
    pub kind: NodeKind,
    /// Metres east, for drawing.
    pub x: Option<f64>,
    /// Metres north, for drawing.
    pub y: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a section with `from`, `to` and `fly`")]
pub(crate) struct SectionEntry {
    /// The id of one end.
    pub from: String,
    /// The id of the other end.
    pub to: String,
    /// The mean time to fly it empty.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fly: f64,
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
    /// Poisson arrivals per unit of time.
    #[schemars(range(min = 0))]
    pub rate: f64,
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
    /// The mean time to refuel, however much is needed.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub refuel: f64,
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

#[derive(Debug, Clone, Copy, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Timing {
    /// The same for every job.
    Uniform(Variation),
    /// One for each kind of job.
    ByJob(TimingByJob),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TimingByJob {
    /// Empty flights.
    pub fly: Variation,
    /// Escorts.
    pub escort: Variation,
    /// Refuelling.
    pub refuel: Variation,
}

impl Timing {
    pub fn by_job(self) -> TimingByJob {
        match self {
            Self::Uniform(all) => TimingByJob { fly: all, escort: all, refuel: all },
            Self::ByJob(each) => each,
        }
    }
}

// An untagged enum would only say that no variant matched. The first key tells which is meant, and the
// error is then that variant's own.
impl<'de> Deserialize<'de> for Timing {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(TimingVisitor)
    }
}

struct TimingVisitor;

impl<'de> Visitor<'de> for TimingVisitor {
    type Value = Timing;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a timing such as "exponential" or {"gamma": {"cv": 0.3}}"#)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Timing, E> {
        if matches!(name, "gamma" | "lognormal") {
            return Err(E::custom(format_args!(r#"needs a spread, as in {{"{name}": {{"cv": 0.3}}}}"#)));
        }
        Variation::deserialize(StrDeserializer::new(name)).map(Timing::Uniform)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<Timing, A::Error> {
        const KEYS: [&str; 5] = ["gamma", "lognormal", "fly", "escort", "refuel"];
        let Some(key) = rest.next_key::<String>()? else {
            return Ok(Timing::ByJob(TimingByJob::default()));
        };
        let position = KEYS.iter().position(|&known| known == key);
        let position = position.ok_or_else(|| A::Error::custom(unknown("key", &key, KEYS)))?;
        let entries = MapAccessDeserializer::new(Unread { key: Some(key), rest: &mut rest });
        if position >= 2 {
            return TimingByJob::deserialize(entries).map(Timing::ByJob);
        }
        let variation = Variation::deserialize(entries)?;
        match rest.next_key::<String>()? {
            Some(other) => {
                Err(A::Error::custom(format_args!("`{other}` cannot stand beside `{}`", KEYS[position])))
            }
            None => Ok(Timing::Uniform(variation)),
        }
    }
}

/// An object with its first key put back.
struct Unread<A> {
    key: Option<String>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Unread<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        match self.key.take() {
            Some(key) => seed.deserialize(StrDeserializer::new(&key)).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}
