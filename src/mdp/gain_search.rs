//! Steers the gain that in-place sweeps charge for time.
//!
//! With the gain too low every value rises from sweep to sweep, by the error times the time that a sweep
//! spans. The gain is brought up from below, by the least rise over that time, because values can be very
//! slow to fall: wherever a quick, harmless loop exists, a sweep can go round it and lose almost nothing.
//! The span depends on the policy, so it is learned from the response. Nothing here needs to be right for the
//! solver's bounds to be: it only decides how soon they close.

use super::bounds::Bounds;

/// What the span is multiplied by after a step that went too far, and after one that was timid.
const CAUTION: f64 = 1.5;
const BOLDNESS: f64 = 0.8;
/// A step was timid if this much of the rise is left, and the least rise is this much of the greatest.
const SLOW: f64 = 0.6;
const IN_STEP: f64 = 0.35;

#[derive(Debug, Clone)]
pub(super) struct GainSearch {
    gain: f64,
    proven: Bounds,
    /// The latest gain at which no value fell.
    safe: f64,
    /// The time that one sweep seems to span.
    span: Option<f64>,
    /// The least rise in the sweep before, if there was one.
    last_rise: Option<f64>,
}

impl GainSearch {
    pub fn new(proven: Bounds) -> Self {
        Self { gain: proven.low, proven, safe: proven.low, span: None, last_rise: None }
    }

    pub fn gain(&self) -> f64 {
        self.gain
    }

    pub fn span(&self) -> Option<f64> {
        self.span
    }

    /// Takes in newly proven bounds, and returns the best so far.
    pub fn prove(&mut self, bounds: Bounds) -> Bounds {
        self.proven =
            Bounds { low: self.proven.low.max(bounds.low), high: self.proven.high.min(bounds.high) };
        self.proven
    }

    /// Moves the gain in answer to the range of a sweep's changes, of which `noise` may be rounding.
    pub fn follow(&mut self, change: Bounds, noise: f64) {
        if change.high <= 0.0 && self.span.is_none() {
            return;
        }
        let span = self.span.get_or_insert(change.high / self.proven.width());
        let last_rise = self.last_rise.take();
        if change.low < -noise {
            if last_rise.is_some() {
                *span *= CAUTION;
            }
            // If all fall by more than going back can mend, the safe gain only seemed so, through rounding.
            if change.high < 0.0 && self.gain - self.safe < -change.high / *span {
                self.safe = self.proven.low.min(self.safe);
            }
            self.gain = self.gain.midpoint(self.safe);
        } else if change.low > 0.0 {
            if last_rise.is_some_and(|last| change.low > SLOW * last) && change.low > IN_STEP * change.high {
                *span *= BOLDNESS;
            }
            let halfway = (self.proven.high - self.gain) / 2.0;
            if halfway > 0.0 && change.low > noise {
                *span = span.max(change.low / halfway);
            }
            self.safe = self.gain;
            self.gain += (change.low / *span).min(halfway);
            self.last_rise = Some(change.low);
        }
    }
}
