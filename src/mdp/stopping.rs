//! When a solver may stop.

use crate::Result;
use crate::error::require;

/// How close is close enough, and when to give up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stopping {
    tolerance: Option<f64>,
    pub(super) max_sweeps: u32,
}

impl Default for Stopping {
    fn default() -> Self {
        Self { tolerance: None, max_sweeps: 1_000_000 }
    }
}

impl Stopping {
    /// `tolerance` is how far apart the proven bounds may be; each solver documents its default. Reaching
    /// `max_sweeps`, by default a million, is an error that gives the bounds so far.
    pub fn new(tolerance: Option<f64>, max_sweeps: Option<u32>) -> Result<Self> {
        if let Some(tolerance) = tolerance {
            require!(
                tolerance > 0.0 && tolerance.is_finite(),
                "tolerance",
                "must be above 0, not {tolerance}"
            );
        }
        require!(max_sweeps != Some(0), "--max-sweeps", "must be at least 1");
        Ok(Self { tolerance, max_sweeps: max_sweeps.unwrap_or(Self::default().max_sweeps) })
    }

    /// Whether a limit on sweeps was asked for.
    pub fn limits_sweeps(self) -> bool {
        self.max_sweeps != Self::default().max_sweeps
    }

    /// The tolerance, if one was given, and otherwise the solver's own.
    pub fn tolerance_or(self, default: f64) -> f64 {
        self.tolerance.unwrap_or(default)
    }
}
