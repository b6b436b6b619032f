//! How long sections may be, and how far stations, so that a full battery serves every E-job.

use serde::Deserialize;
use serde_json::{Value, json};

use super::options::ImportOptions;
use crate::engine::{Sampler, Variation};
use crate::fleet::slowest_pace;
use crate::store::Override;

pub(super) fn usual_pace() -> Value {
    json!({"lognormal": {"cv": 0.2}})
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    /// In metres.
    pub longest_section: f64,
    /// In metres of path; `None` if the stations that are given are all.
    pub station_range: Option<f64>,
    /// Whether the changes leave the scenario a `pace`.
    pub has_pace: bool,
}

impl Reach {
    pub fn new(options: &ImportOptions, changes: &[Override]) -> Self {
        let spread = spread_of_pace(changes);
        // The seconds for each of the flight out, the escort and the flight back, with some left.
        let hop = 60.0 * options.working_minutes() / 3.2;
        let flying = options.flying_speed;
        let walking = options.walking_speed / slowest_pace(spread.unwrap_or(0.0));
        // A UAV that must return to its own pad flies the section back as well.
        let speed = match options.pads {
            Some(_) => (walking.recip() + flying.recip()).recip(),
            None => walking.min(flying),
        };
        let wanted = options.station_range.or(options.stations.is_empty().then_some(2000.0));
        Self {
            longest_section: options.section_length.min(hop * speed),
            station_range: wanted.map(|range| range.min(hop * flying)),
            has_pace: spread.is_some(),
        }
    }
}

/// `None` if the changes remove the pace, or spoil it, which the scenario's own check reports.
fn spread_of_pace(changes: &[Override]) -> Option<f64> {
    let mut file = json!({"pace": usual_pace()});
    for change in changes.iter().filter(|change| change.key().split('.').next() == Some("pace")) {
        change.apply(&mut file).ok()?;
    }
    Some(Sampler::new(Variation::deserialize(file.get("pace")?).ok()?).ok()?.cv())
}
