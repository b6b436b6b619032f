//! The `timing` key: one family of durations for all jobs, or one for each kind.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::engine::Variation;
use crate::store::unknown;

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

/// Reads `pace`, which is written like one timing for all jobs.
pub(super) fn pace<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Variation>, D::Error> {
    match Option::deserialize(input)? {
        Some(Timing::Uniform(variation)) => Ok(Some(variation)),
        Some(Timing::ByJob(_)) => {
            Err(D::Error::custom(r#"expected one spread, as in {"lognormal": {"cv": 0.2}}"#))
        }
        None => Ok(None),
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
        f.write_str(r#"a distribution such as "exponential" or {"gamma": {"cv": 0.3}}"#)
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
