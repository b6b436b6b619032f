//! `--goal`: the service that a fleet must give.

use std::str::FromStr;

use serde::Serialize;

use crate::engine::TimeUnit;
use crate::store::deserialize_from_str;
use crate::{Error, Result};

/// A share of all customers who must wait less than some time, as in `95% under 3 min`.
///
/// A time with no unit is in the scenario's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Goal {
    pub(super) share: f64,
    wait: f64,
    unit: Option<TimeUnit>,
}

/// A share of all customers who must be escorted to the end with less than this wait.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ServiceGoal {
    /// From 0 to 1.
    pub share: f64,
    /// In the scenario's unit.
    pub wait: f64,
}

impl Goal {
    /// The same for a scenario whose times are in `unit`.
    pub(crate) fn in_unit(&self, unit: TimeUnit) -> ServiceGoal {
        ServiceGoal { share: self.share, wait: self.wait_in(unit) }
    }

    /// The time in `unit`.
    pub(crate) fn wait_in(&self, unit: TimeUnit) -> f64 {
        self.wait * self.unit.unwrap_or(unit).ticks() / unit.ticks()
    }
}

deserialize_from_str!(Goal);

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FILLERS: &str = "of all the customers wait waits waiting served are is for in under within below less than at most";
        let expected = || Error::Input("expected a share and a time, as in \"95% under 3 min\"".into());
        let text = text.to_lowercase();
        let (percent, rest) = text.split_once('%').ok_or_else(expected)?;
        let (words, time) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit() || c == '.').ok_or_else(expected)?);
        let (wait, unit) = time.split_at(time.find(char::is_alphabetic).unwrap_or(time.len()));
        let mut words = words.split([' ', '<', '=']).filter(|word| !word.is_empty());
        let unit = match unit.trim().trim_end_matches('.') {
            _ if !words.all(|word| FILLERS.split(' ').any(|filler| filler == word)) => return Err(expected()),
            "" => None,
            "s" | "sec" | "secs" | "second" | "seconds" => Some(TimeUnit::Second),
            "m" | "min" | "mins" | "minute" | "minutes" => Some(TimeUnit::Minute),
            "h" | "hr" | "hour" | "hours" => Some(TimeUnit::Hour),
            other => return Err(Error::Input(format!("`{other}` is no unit of time; use s, min or h"))),
        };
        let (Ok(percent), Ok(wait)) = (percent.trim().parse::<f64>(), wait.trim().parse::<f64>()) else {
            return Err(expected());
        };
        if !(percent > 0.0 && percent < 100.0) {
            return Err(Error::Input(
                "the share must be above 0% and below 100%, which no sample can show".into(),
            ));
        }
        if wait <= 0.0 {
            return Err(Error::Input("the time must be above 0".into()));
        }
        Ok(Self { share: percent / 100.0, wait, unit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_reads_as_people_write_it() {
        for text in ["95% of customers wait under 3 minutes", "95%<3", "95 % within 180s", "95% Under 0.05 h"]
        {
            let goal: Goal = text.parse().unwrap();
            assert!(goal.share == 0.95 && (goal.wait_in(TimeUnit::Minute) - 3.0).abs() < 1e-12, "{text}");
        }
        for text in [
            "95",
            "95%",
            "100% under 3",
            "5% over 3",
            "95% under 0",
            "95% under 3 days",
            "95% under -3",
            "95% under 1,5",
        ] {
            assert!(text.parse::<Goal>().is_err(), "{text}");
        }
    }
}
