//! Choosing among options by their features.

use nalgebra::SVector;
use rand::RngExt;

use crate::engine::Stream;

/// Takes each option with a chance in proportion to e^(weighted sum of its features).
#[derive(Debug, Clone)]
pub struct Softmax<const N: usize> {
    pub(super) weights: SVector<f64, N>,
    random: Stream,
    chances: Vec<f64>,
}

impl<const N: usize> Softmax<N> {
    /// With these weights, drawing from `random`.
    pub fn new(weights: [f64; N], random: Stream) -> Self {
        Self { weights: weights.into(), random, chances: Vec::new() }
    }

    /// The weighted sum of an option's features.
    pub fn score(&self, features: [f64; N]) -> f64 {
        self.weights.dot(&features.into())
    }

    /// Draws one of `options`, of which there must be at least one.
    #[inline]
    pub fn draw(&mut self, options: &[[f64; N]]) -> usize {
        let Self { weights, random, chances } = self;
        chances.clear();
        chances.extend(options.iter().map(|&features| weights.dot(&features.into())));
        let highest = chances.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        chances.iter_mut().for_each(|chance| *chance = (*chance - highest).exp());
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        let mut left: f64 = random.random();
        let passed = chances.iter().take_while(|&&chance| {
            left -= chance;
            left >= 0.0
        });
        passed.count().min(options.len() - 1)
    }

    /// How the features of `taken` differ from those expected at the last draw.
    #[inline]
    pub(super) fn surprise(&self, options: &[[f64; N]], taken: usize) -> SVector<f64, N> {
        let weighted =
            options.iter().zip(&self.chances).map(|(&features, &chance)| SVector::from(features) * chance);
        SVector::from(options[taken]) - weighted.sum::<SVector<f64, N>>()
    }
}
