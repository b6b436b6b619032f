//! One policy's linear equations, packed together so that evaluating it reads no other action.

use super::krylov::{AffineMap, Krylov};
use super::sweeper::{AVERAGE_STEP, Equation};
use crate::mdp::Criterion;

/// After this many passes it is better to improve the policy than to go on evaluating it.
const MOST_PASSES: u32 = 1000;

/// The equations for the correction that takes a table to the policy's values.
#[derive(Default)]
pub(super) struct PolicyRows {
    rows: Rows,
    krylov: Krylov,
}

/// Each state's correction is its constant plus the weighted corrections of its targets.
#[derive(Default)]
struct Rows {
    /// For each state, and one beyond the last, its first target.
    starts: Vec<u32>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    constants: Vec<f64>,
    /// Whether only differences between corrections count, as under average reward.
    is_relative: bool,
}

impl PolicyRows {
    pub fn fill(&mut self, equation: Equation, policy: &[Option<usize>], values: &[f64], gain: f64) {
        let Rows { starts, targets, weights, constants, is_relative } = &mut self.rows;
        *is_relative = equation.criterion == Criterion::Average;
        starts.clear();
        targets.clear();
        weights.clear();
        constants.clear();
        starts.push(0);
        for (state, &action) in policy.iter().enumerate() {
            let effect = equation.effect(values, state, action, gain);
            let step = if *is_relative { AVERAGE_STEP } else { effect.outflow.recip() };
            let (next, chances) =
                action.map_or((&[][..], &[][..]), |action| equation.transitions.outcomes(action));
            let scale = step * equation.criterion.discount();
            for (&target, chance) in next.iter().zip(chances).filter(|(target, _)| **target as usize != state)
            {
                targets.push(target);
                weights.push(scale * chance);
            }
            if *is_relative {
                targets.push(state as u32);
                weights.push(1.0 - step * effect.outflow);
            }
            constants.push(step * effect.residual);
            starts.push(targets.len() as u32);
        }
    }

    /// Corrects `values` until a pass would move none by more than `accuracy`. Returns the sweeps taken.
    pub fn correct(&mut self, values: &mut [f64], accuracy: f64, budget: u32) -> u32 {
        let sweeps_in_pass = if self.rows.is_relative { 1 } else { 2 };
        let most = (budget / sweeps_in_pass).min(MOST_PASSES);
        let (correction, passes) = self.krylov.fixed_point(&self.rows, accuracy, most);
        values.iter_mut().zip(correction).for_each(|(value, correction)| *value += correction);
        passes * sweeps_in_pass
    }
}

impl Rows {
    #[inline(always)]
    fn row(&self, state: usize, point: &[f64], constant_share: f64) -> f64 {
        let range = self.starts[state] as usize..self.starts[state + 1] as usize;
        let terms = self.targets[range.clone()].iter().zip(&self.weights[range]);
        terms.fold(constant_share * self.constants[state], |sum, (&target, weight)| {
            sum + weight * point[target as usize]
        })
    }
}

/// A pass is a Gauss–Seidel sweep each way, or a step of relative value iteration.
impl AffineMap for Rows {
    fn dimension(&self) -> usize {
        self.constants.len()
    }

    fn apply(&self, point: &[f64], constant_share: f64, image: &mut [f64]) {
        if self.is_relative {
            let reference = self.row(0, point, constant_share);
            for (state, entry) in image.iter_mut().enumerate() {
                *entry = self.row(state, point, constant_share) - reference;
            }
            return;
        }
        image.copy_from_slice(point);
        for state in 0..point.len() {
            image[state] = self.row(state, image, constant_share);
        }
        for state in (0..point.len()).rev() {
            image[state] = self.row(state, image, constant_share);
        }
    }
}
