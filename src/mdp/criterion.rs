//! What a policy is judged by.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Result};

const EXPECTED: &str = "a number from 0 to 1, or \"average\"";

/// How rewards at different times add up. Files and options write it as the `discount`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Criterion {
    /// A reward counts this much, from 0 to below 1, for each step or unit of time that it lies ahead.
    Discounted(f64),
    /// The plain sum: a discount of 1.
    Total,
    /// The long-run reward for each step or unit of time.
    Average,
}

impl Criterion {
    /// What a reward one step ahead counts for.
    pub fn discount(self) -> f64 {
        if let Self::Discounted(discount) = self { discount } else { 1.0 }
    }

    fn from_discount(discount: f64) -> Result<Self> {
        match discount {
            0.0..1.0 => Ok(Self::Discounted(discount)),
            1.0 => Ok(Self::Total),
            _ => Err(Error::Input(format!("must be {EXPECTED}, not {discount}"))),
        }
    }
}

impl FromStr for Criterion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(discount) => Self::from_discount(discount),
            Err(_) if text == "average" => Ok(Self::Average),
            Err(_) => Err(Error::Input(format!("must be {EXPECTED}, not `{text}`"))),
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discounted(discount) => write!(f, "reward discounted by {discount}"),
            Self::Total => f.write_str("total reward"),
            Self::Average => f.write_str("average reward"),
        }
    }
}

impl Serialize for Criterion {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if *self == Self::Average { out.serialize_str("average") } else { out.serialize_f64(self.discount()) }
    }
}

impl<'de> Deserialize<'de> for Criterion {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(DiscountVisitor)
    }
}

struct DiscountVisitor;

impl Visitor<'_> for DiscountVisitor {
    type Value = Criterion;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_f64<E: de::Error>(self, discount: f64) -> Result<Criterion, E> {
        Criterion::from_discount(discount).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, discount: u64) -> Result<Criterion, E> {
        self.visit_f64(discount as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Criterion, E> {
        let average = (text == "average").then_some(Criterion::Average);
        average.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

impl JsonSchema for Criterion {
    fn schema_name() -> Cow<'static, str> {
        "Discount".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "number", "minimum": 0, "maximum": 1}, {"const": "average"}]})
    }
}
