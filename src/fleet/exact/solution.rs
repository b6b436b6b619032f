//! The figures that come with a solved table.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::mdp::Bounds;

/// What solving a fleet finds, as `solve` prints it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The number of states.
    pub states: usize,
    /// Proven bounds on the best long-run reward rate. The table's policy earns at least the lower.
    /// Under a discount, it is the steady rate that is worth as much as the start.
    pub gain: Bounds,
    /// The discount for each unit of time, if there is one.
    pub discount: Option<f64>,
    /// How many sweeps it took.
    pub sweeps: u32,
    /// Why the MDP is only a simplified model of the scenario; empty if it is exact.
    pub simplifications: Vec<String>,
}

impl Solution {
    /// Under a discount, proven bounds on the best value of the start: full, idle UAVs and no customers.
    pub fn value(&self) -> Option<Bounds> {
        self.discount.map(|discount| start_value(self.gain, discount))
    }
}

/// What a steady reward rate is worth under `discount`, rounded outwards.
pub(super) fn start_value(rate: Bounds, discount: f64) -> Bounds {
    let (decay, rounding) = (-discount.ln(), 4.0 * f64::EPSILON * rate.size());
    Bounds { low: (rate.low - rounding) / decay, high: (rate.high + rounding) / decay }
}

/// A discounted solution gives `discount` and `value` in place of `gain`.
impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut entries = out.serialize_map(None)?;
        entries.serialize_entry("states", &self.states)?;
        if let Some(value) = self.value() {
            entries.serialize_entry("discount", &self.discount)?;
            entries.serialize_entry("value", &value)?;
        } else {
            entries.serialize_entry("gain", &self.gain)?;
        }
        entries.serialize_entry("sweeps", &self.sweeps)?;
        entries.serialize_entry("simplifications", &self.simplifications)?;
        entries.end()
    }
}
