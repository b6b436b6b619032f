//! Value iteration and policy iteration, as rounds of sweeps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::{Actions, Change, Model, Sweep};
use super::stopping::Stopping;
use crate::Error;

/// An exact method. Both stop on the same proven bounds, so tied actions cannot make either go on for ever.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Every sweep takes the best actions.
    ValueIteration,
    /// Each sweep that takes the best actions is followed by an evaluation of them.
    PolicyIteration,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::ValueIteration { "value iteration" } else { "policy iteration" })
    }
}

/// A policy is evaluated to this share of the changes that came with choosing it.
const ACCURACY: f64 = 0.2;
/// Each evaluation is also finer than the last by this factor, so that their errors cannot sustain a cycle.
const TIGHTENING: f64 = 0.8;
/// Changes within this many roundings of the largest value are mostly noise.
const NOISE: f64 = 4.0;
/// Double precision is given up on after this many failed proofs at the level of noise.
const MOST_NOISY_PROOFS: u32 = 100;

/// Runs a method, and counts its work against the limits.
#[derive(Debug, Clone)]
pub(super) struct Rounds {
    method: Method,
    sweeps: u32,
    max_sweeps: u32,
    noisy_proofs: u32,
    /// How finely to evaluate the stored policy, once there is one.
    accuracy: Option<f64>,
    /// No finer evaluation than this is of use.
    finest: f64,
}

impl Rounds {
    pub fn new(method: Method, stopping: Stopping) -> Self {
        Self {
            method,
            sweeps: 0,
            max_sweeps: stopping.max_sweeps,
            noisy_proofs: 0,
            accuracy: None,
            finest: 0.0,
        }
    }

    /// Begins on another model or other rewards, with the count of sweeps kept. Evaluations need be no
    /// more accurate than `finest`.
    pub fn restart(&mut self, finest: f64) {
        (self.accuracy, self.noisy_proofs, self.finest) = (None, 0, finest);
    }

    /// One round. It ends with a sweep that takes the best actions, whose changes are returned.
    pub fn run(&mut self, model: &mut impl Model, gain: f64, damping: f64) -> Change {
        self.sweeps = self.sweeps.saturating_add(1);
        if self.method == Method::ValueIteration {
            return model.sweep(Sweep { gain, damping, actions: Actions::Best });
        }
        let sweep = Sweep { gain, damping, actions: Actions::BestAndStore };
        if let Some(accuracy) = self.accuracy {
            self.evaluate(model, sweep, accuracy.max(self.finest));
        }
        let change = model.sweep(sweep);
        let tightened = self.accuracy.map_or(f64::INFINITY, |last| TIGHTENING * last);
        self.accuracy = Some(tightened.min(ACCURACY * change.range.size()).max(noise(model, change) / NOISE));
        change
    }

    /// Evaluates the stored policy, and leaves one of the sweeps that remain.
    pub fn evaluate(&mut self, model: &mut impl Model, sweep: Sweep, accuracy: f64) {
        self.sweeps +=
            model.evaluate(sweep, accuracy, self.max_sweeps.saturating_sub(self.sweeps).saturating_sub(1));
    }

    pub fn sweeps(&self) -> u32 {
        self.sweeps
    }

    pub fn is_last(&self) -> bool {
        self.sweeps >= self.max_sweeps
    }

    /// Takes note of a proof that fell short, and says whether that is the end.
    pub fn gives_up(&mut self, is_noise: bool) -> bool {
        self.noisy_proofs += u32::from(is_noise);
        self.finest /= 4.0;
        self.is_last() || self.noisy_proofs > MOST_NOISY_PROOFS
    }

    /// The error for having given up, with what is `known`.
    pub fn failure(&self, known: impl std::fmt::Display) -> Error {
        let (cause, advice) = if self.is_last() {
            ("the limit on sweeps was reached", "")
        } else {
            ("double precision can do no better", ". Try a larger --tolerance, or the other --method")
        };
        Error::Limit(format!("{cause} after {} sweeps; so far {known}{advice}", self.sweeps))
    }
}

/// How much of a sweep's changes may be rounding.
pub(super) fn noise(model: &mut impl Model, change: Change) -> f64 {
    NOISE * model.values().precision() * change.values.size()
}
