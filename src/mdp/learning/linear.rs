//! Q as a weighted sum of features, for the long-run reward rate.
//!
//! Each round plays the softmax of the weights so far, and fits that policy's Q by least squares. Q is a sum
//! over features of the state alone, which soaks up most of the noise, plus one over features of the option.
//! The options' weights add up the rounds' fits, so the softmax sharpens around their average Q.

use nalgebra::{SMatrix, SVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::curve::{CurvePoint, Earnings, check_steps};
use super::environment::{Environment, Outcome, Sequel};
use super::softmax::Softmax;
use crate::Result;
use crate::engine::Seed;
use crate::error::require;
use crate::store::whole;

/// An environment with `N` features of each option and `M` of the state. They should be of the order of 1, as
/// should a typical reward, and time should be in units of a typical job.
pub trait FeaturedEnvironment<const N: usize, const M: usize>: Environment + Send {
    /// The features of each option at the present decision. There is at least one.
    fn options(&self) -> &[[f64; N]];

    /// The features of the present state, a constant among them.
    fn state(&self) -> [f64; M];
}

/// How weights are learned.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinearSettings {
    /// How many decisions to learn from.
    #[serde(deserialize_with = "whole")]
    pub steps: u64,
    /// How far ahead an option is credited with what follows, in typical jobs.
    pub foresight: f64,
    /// How much each round's fit sharpens the softmax.
    pub step_size: f64,
}

impl Default for LinearSettings {
    fn default() -> Self {
        Self { steps: 30_000_000, foresight: 2.5, step_size: 10.0 }
    }
}

impl LinearSettings {
    /// Fails, naming the setting, if one is out of range.
    pub fn check(&self) -> Result<()> {
        for (key, value) in [("foresight", self.foresight), ("step_size", self.step_size)] {
            require!(value > 0.0 && value <= 1000.0, key, "must be above 0 and at most 1000, not {value}");
        }
        check_steps(self.steps)
    }
}

const ROUNDS: u64 = 40;
/// Early rounds let this share of the weights fade, or the softmax would harden around its first guess.
const FORGETTING: f64 = 0.12;
/// A fit is drawn towards 0 as if by this share of its samples, and by enough of them to tame a small budget.
const RIDGE: f64 = 1e-3;
const LEAST_RIDGE: f64 = 50.0;
/// A fixed number, so that the result does not depend on the threads.
const PLAYERS: u64 = 8;
/// Steps that are kept at a time to work out what followed each.
const STRETCH: u64 = 20_000;

/// Learns the options' weights for a [`Softmax`], starting from `preferences`.
pub fn learn_weights<E: FeaturedEnvironment<N, M>, const N: usize, const M: usize>(
    make: impl Fn(Seed) -> E,
    preferences: [f64; N],
    settings: &LinearSettings,
    seed: Seed,
    progress: &dyn Fn(f64) -> Result<()>,
) -> Result<([f64; N], Vec<CurvePoint>)> {
    settings.check()?;
    let player = |number| Player {
        environment: make(seed.numbered(number)),
        policy: Softmax::new(preferences, seed.numbered(number).named("exploration").stream()),
    };
    let mut players: Vec<_> = (0..PLAYERS).map(player).collect();
    let mut model = Model {
        preferences: preferences.into(),
        state_weights: SVector::zeros(),
        foresight: settings.foresight,
    };
    let (steps, mut curve) = (settings.steps.div_ceil(ROUNDS * PLAYERS), Vec::new());
    for round in 1..=ROUNDS {
        let parts: Vec<_> = players.par_iter_mut().map(|player| player.play(&model, steps)).collect();
        let sums = parts.into_iter().reduce(Sums::join).expect("there are players");
        let samples = (steps * PLAYERS) as f64;
        model.state_weights += sums.states.solve(1e-6 * samples);
        // The first fits of the options would be mostly noise, with no fit of the states to take it out.
        if round > 2 {
            let left = 1.0 - round as f64 / ROUNDS as f64;
            model.preferences *= 1.0 - FORGETTING * (2.0 * left - 0.6).clamp(0.0, 1.0);
            model.preferences += settings.step_size * sums.options.solve((RIDGE * samples).max(LEAST_RIDGE));
        }
        curve.push(CurvePoint {
            steps: round * steps * PLAYERS,
            reward_rate: sums.earnings.rate(),
            entries: N,
        });
        progress(round as f64 / ROUNDS as f64)?;
    }
    Ok((model.preferences.into(), curve))
}

struct Model<const N: usize, const M: usize> {
    preferences: SVector<f64, N>,
    state_weights: SVector<f64, M>,
    foresight: f64,
}

struct Player<E, const N: usize> {
    environment: E,
    policy: Softmax<N>,
}

/// A step, with its option's features less their mean under the softmax.
struct Sample<const N: usize, const M: usize> {
    state: SVector<f64, M>,
    surprise: SVector<f64, N>,
    outcome: Outcome,
}

impl<E, const N: usize> Player<E, N> {
    fn play<const M: usize>(&mut self, model: &Model<N, M>, steps: u64) -> Sums<N, M>
    where
        E: FeaturedEnvironment<N, M>,
    {
        let mut sums = Sums { states: Fit::EMPTY, options: Fit::EMPTY, earnings: Earnings::default() };
        let mut samples = Vec::new();
        self.policy.weights = model.preferences;
        let stretches = steps.div_ceil(STRETCH);
        for _ in 0..stretches {
            let mut earnings = Earnings::default();
            for _ in 0..steps.div_ceil(stretches) {
                let state = self.environment.state().into();
                let option = self.policy.draw(self.environment.options());
                let surprise = self.policy.surprise(self.environment.options(), option);
                let outcome = self.environment.step(option);
                earnings.add(outcome.reward, outcome.elapsed);
                samples.push(Sample { state, surprise, outcome });
            }
            let gain = earnings.rate().unwrap_or_default();
            let mut next_value = model.state_weights.dot(&self.environment.state().into());
            let mut advantage = 0.0;
            for (index, Sample { state, surprise, outcome }) in samples.drain(..).enumerate().rev() {
                let value = model.state_weights.dot(&state);
                let error = outcome.reward - gain * outcome.elapsed + next_value - value;
                let fading = (-outcome.elapsed / model.foresight).exp();
                advantage =
                    if outcome.sequel == Sequel::Continues { error + fading * advantage } else { 0.0 };
                // Neighbouring states are much alike, so a few of them fit as well as all.
                if index % 4 == 0 {
                    sums.states.add(&state, advantage);
                }
                // A choice that was all but certain says nothing of the other options.
                if surprise.norm_squared() > 1e-4 {
                    sums.options.add(&surprise, advantage);
                }
                next_value = value;
            }
            sums.earnings.add(earnings.reward, earnings.elapsed);
        }
        sums
    }
}

struct Sums<const N: usize, const M: usize> {
    states: Fit<M>,
    options: Fit<N>,
    earnings: Earnings,
}

impl<const N: usize, const M: usize> Sums<N, M> {
    fn join(mut self, other: Self) -> Self {
        self.earnings.add(other.earnings.reward, other.earnings.elapsed);
        Self { states: self.states.join(&other.states), options: self.options.join(&other.options), ..self }
    }
}

/// The normal equations of a least-squares fit.
struct Fit<const N: usize> {
    squares: SMatrix<f64, N, N>,
    products: SVector<f64, N>,
}

impl<const N: usize> Fit<N> {
    const EMPTY: Self = Self {
        squares: SMatrix::from_array_storage(nalgebra::ArrayStorage([[0.0; N]; N])),
        products: SVector::from_array_storage(nalgebra::ArrayStorage([[0.0; N]])),
    };

    #[inline]
    fn add(&mut self, features: &SVector<f64, N>, target: f64) {
        for (column, &feature) in
            self.squares.data.0.iter_mut().zip(features).filter(|(_, feature)| **feature != 0.0)
        {
            column.iter_mut().zip(features.as_slice()).for_each(|(sum, other)| *sum += feature * other);
        }
        self.products += features * target;
    }

    fn join(self, other: &Self) -> Self {
        Self { squares: self.squares + other.squares, products: self.products + other.products }
    }

    /// The weights, drawn towards 0 as if by `ridge` samples in which each feature made no difference.
    fn solve(&self, ridge: f64) -> SVector<f64, N> {
        let factors = (self.squares + SMatrix::identity() * ridge).cholesky();
        factors
            .map(|factors| factors.solve(&self.products))
            .filter(|fit| fit.sum().is_finite())
            .unwrap_or_else(SVector::zeros)
    }
}
