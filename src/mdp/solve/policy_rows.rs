//! One policy's linear equations, packed together so that evaluating it reads no other action.

use super::equation::{AVERAGE_STEP, Equation};
use super::krylov::{AffineMap, Krylov};
use crate::mdp::criterion::Criterion;

/// After this many sweeps it is better to improve the policy than to go on evaluating it.
const MOST_SWEEPS: u32 = 1000;

/// The equations for the correction that takes a table to the policy's values.
#[derive(Default)]
pub(super) struct PolicyRows {
    system: System,
    krylov: Krylov,
}

/// x = c + Lx + Ux, where L weighs the states before a row's own, and U the rest.
#[derive(Default)]
struct System {
    constants: Vec<f64>,
    lower: Triangle,
    upper: Triangle,
    /// Whether only differences between corrections count, as under average reward.
    is_relative: bool,
    scratch: Vec<f64>,
}

#[derive(Default)]
struct Triangle {
    /// For each row, and one beyond the last, its first entry.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// Packed, since evaluation runs at the speed of memory.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    target: u32,
    weight: f64,
}

impl PolicyRows {
    pub fn fill(&mut self, equation: Equation, policy: &[Option<usize>], values: &[f64], gain: f64) {
        let System { constants, lower, upper, is_relative, scratch } = &mut self.system;
        *is_relative = equation.criterion == Criterion::Average;
        scratch.resize(values.len(), 0.0);
        constants.clear();
        lower.clear();
        upper.clear();
        for (state, &action) in policy.iter().enumerate() {
            let effect = equation.effect(values, state, action, gain);
            let step = if *is_relative { AVERAGE_STEP } else { effect.outflow.recip() };
            let (targets, chances) =
                action.map_or((&[][..], &[][..]), |action| equation.transitions.outcomes(action));
            let (own, scale) = (state as u32, step * equation.criterion.discount());
            let entries =
                targets.iter().zip(chances).map(|(&target, chance)| Entry { target, weight: scale * chance });
            let kept = is_relative.then_some(Entry { target: own, weight: 1.0 - step * effect.outflow });
            // Where targets are sorted, the value that was worked out last is then needed last.
            lower.add_row(entries.clone().filter(|entry| entry.target < own));
            upper.add_row(entries.rev().filter(|entry| entry.target > own).chain(kept));
            constants.push(step * effect.residual);
        }
    }

    /// Corrects `values` until their residuals are within about `accuracy`. Returns the sweeps taken.
    pub fn correct(&mut self, values: &mut [f64], accuracy: f64, budget: u32) -> u32 {
        let system = &mut self.system;
        let (point, sweeps) = self.krylov.fixed_point(system, accuracy, budget.min(MOST_SWEEPS));
        if system.is_relative {
            system.scratch.copy_from_slice(point);
        } else {
            system.upper.solve_backwards(point, &mut system.scratch);
        }
        values.iter_mut().zip(&system.scratch).for_each(|(value, correction)| *value += correction);
        sweeps
    }
}

impl Triangle {
    fn clear(&mut self) {
        self.entries.clear();
        self.starts.clear();
        self.starts.push(0);
    }

    fn add_row(&mut self, entries: impl Iterator<Item = Entry>) {
        entries.for_each(|entry| self.entries.push(entry));
        self.starts.push(self.entries.len() as u32);
    }

    /// `base` plus the row times `point`.
    #[inline(always)]
    fn row(&self, state: usize, base: f64, point: &[f64]) -> f64 {
        let entries = &self.entries[self.starts[state] as usize..self.starts[state + 1] as usize];
        entries.iter().fold(base, |sum, entry| sum + entry.weight * point[entry.target as usize])
    }

    /// Solves x = `bases` + Ux, if this is a strictly upper triangle U.
    fn solve_backwards(&self, bases: &[f64], solution: &mut [f64]) {
        for (state, &base) in bases.iter().enumerate().rev() {
            solution[state] = self.row(state, base, solution);
        }
    }
}

/// A step of relative value iteration, or else a Gauss–Seidel sweep each way. The latter acts on (I − U)x in
/// place of x, which is Eisenstat's way to read each entry only once.
impl AffineMap for System {
    fn dimension(&self) -> usize {
        self.constants.len()
    }

    fn apply(&mut self, point: &[f64], constant_share: f64, image: &mut [f64]) {
        let Self { constants, lower, upper, is_relative, scratch } = self;
        if *is_relative {
            let row = |state: usize| {
                upper.row(state, lower.row(state, constant_share * constants[state], point), point)
            };
            let reference = row(0);
            image.iter_mut().enumerate().for_each(|(state, entry)| *entry = row(state) - reference);
            return;
        }
        upper.solve_backwards(point, image);
        for (state, entry) in image.iter_mut().enumerate() {
            let from_above = *entry - point[state];
            scratch[state] = lower.row(state, from_above + constant_share * constants[state], scratch);
            *entry = scratch[state] - from_above;
        }
    }
}
