//! A short time that is written with its unit.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{Error, Result};

/// Written as `30s` or `0.5min`. A bare number other than 0 is refused, since it could mean either.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seconds(pub f64);

impl Seconds {
    pub(super) fn minutes(self) -> f64 {
        self.0 / 60.0
    }
}

impl FromStr for Seconds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        match (number.trim().parse::<f64>(), &text.trim()[number.len()..]) {
            (Ok(0.0), "") => Ok(Self(0.0)),
            (Ok(seconds), "s" | "sec") if seconds >= 0.0 => Ok(Self(seconds)),
            (Ok(minutes), "min") if minutes >= 0.0 => Ok(Self(60.0 * minutes)),
            _ => Err(Error::Input("expected 0, or a time with its unit, as in 30s or 0.5min".into())),
        }
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.0)
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

// A number is read as text too, so that its error asks for the unit.
impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        value.as_str().unwrap_or(&value.to_string()).parse().map_err(serde::de::Error::custom)
    }
}
