//! How durations vary about their means.

use rand::Rng;
use rand_distr::{Distribution, Exp1, Gamma, LogNormal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::time::Time;
use crate::Result;
use crate::error::require;

/// A family of distributions, scaled to each job's mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Variation {
    /// Memoryless, as the MDP assumes.
    #[default]
    Exponential,
    /// Always the mean.
    Deterministic,
    /// Gamma.
    Gamma {
        /// The standard deviation over the mean, from 0 to 10.
        cv: f64,
    },
    /// Lognormal.
    Lognormal {
        /// The standard deviation over the mean, from 0 to 10.
        cv: f64,
    },
}

/// Draws durations of one [`Variation`].
#[derive(Debug, Clone, Copy)]
pub(crate) enum Sampler {
    Exponential,
    Constant,
    Gamma(Gamma<f64>, f64),
    Lognormal(LogNormal<f64>, f64),
}

impl Sampler {
    /// Below this spread a duration is its mean to within the clock's step.
    const NO_SPREAD: f64 = 1e-12;

    pub fn new(variation: Variation) -> Result<Self> {
        if let Variation::Gamma { cv } | Variation::Lognormal { cv } = variation {
            require!((0.0..=10.0).contains(&cv), "cv", "must be from 0 to 10, not {cv}");
            if cv < Self::NO_SPREAD {
                return Ok(Self::Constant);
            }
        }
        Ok(match variation {
            Variation::Exponential | Variation::Gamma { cv: 1.0 } => Self::Exponential,
            Variation::Deterministic => Self::Constant,
            Variation::Gamma { cv } => {
                Self::Gamma(Gamma::new(1.0 / (cv * cv), cv * cv).expect("cv is positive"), cv)
            }
            Variation::Lognormal { cv } => {
                Self::Lognormal(LogNormal::from_mean_cv(1.0, cv).expect("cv is positive"), cv)
            }
        })
    }

    /// Its family and coefficient of variation, unless it is exponential.
    pub fn spread(&self) -> Option<(&'static str, f64)> {
        match *self {
            Self::Exponential => None,
            Self::Constant => Some(("deterministic", 0.0)),
            Self::Gamma(_, cv) => Some(("gamma", cv)),
            Self::Lognormal(_, cv) => Some(("lognormal", cv)),
        }
    }

    /// The standard deviation over the mean.
    pub fn cv(&self) -> f64 {
        self.spread().map_or(1.0, |(_, cv)| cv)
    }

    pub fn is_exponential(&self) -> bool {
        matches!(self, Self::Exponential)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Constant)
    }

    /// A rough mean of what is left of a duration that has lasted `spent`.
    #[inline]
    pub fn time_left(&self, mean: Time, spent: Time) -> Time {
        match self {
            Self::Exponential => mean,
            Self::Constant => (mean - spent).max(Time::ZERO),
            Self::Gamma(_, cv) | Self::Lognormal(_, cv) => {
                (mean - spent).max(Time::nearest(cv.min(1.0) * mean.ticks() as f64))
            }
        }
    }

    /// What a mean is multiplied by.
    #[inline(always)]
    pub fn factor(&self, stream: &mut impl Rng) -> f64 {
        match self {
            Self::Exponential => Exp1.sample(stream),
            Self::Constant => 1.0,
            Self::Gamma(gamma, _) => out_of_line(gamma, stream),
            Self::Lognormal(lognormal, _) => out_of_line(lognormal, stream),
        }
    }

    /// A duration with this mean. It is at least one tick, so a job never ends at the instant it began.
    #[inline(always)]
    pub fn sample(&self, mean: Time, stream: &mut impl Rng) -> Time {
        mean.scaled(self.factor(stream)).max(Time::TICK)
    }
}

/// Keeps a long sampler out of the simulation's inner loop.
#[inline(never)]
fn out_of_line(distribution: &impl Distribution<f64>, stream: &mut impl Rng) -> f64 {
    distribution.sample(stream)
}
