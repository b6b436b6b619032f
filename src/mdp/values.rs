//! A table of values, in single or double precision.

use rayon::prelude::*;

use super::memory::{allocate, usable_memory};
use crate::Result;

/// One number for each state.
#[derive(Debug, Clone)]
pub enum Values {
    /// Half the memory and twice the speed, for as long as it is precise enough.
    Single(Vec<f32>),
    /// Double precision.
    Double(Vec<f64>),
}

impl Values {
    /// Zeros in single precision, if there is room for them.
    pub fn zeros(states: usize) -> Result<Self> {
        allocate(states).map(Self::Single)
    }

    /// One state's value.
    #[inline]
    pub fn get(&self, state: usize) -> f64 {
        match self {
            Self::Single(values) => values[state].into(),
            Self::Double(values) => values[state],
        }
    }

    /// The relative size of a rounding.
    pub(super) fn precision(&self) -> f64 {
        match self {
            Self::Single(_) => f32::EPSILON.into(),
            Self::Double(_) => f64::EPSILON,
        }
    }

    pub(super) fn shift(&mut self, offset: f64) {
        const PIECE: usize = 1 << 16;
        match self {
            Self::Single(values) => {
                values.par_iter_mut().with_min_len(PIECE).for_each(|value| *value += offset as f32)
            }
            Self::Double(values) => {
                values.par_iter_mut().with_min_len(PIECE).for_each(|value| *value += offset)
            }
        }
    }

    /// A copy in double precision, to which the table itself is moved, if there is room for both.
    pub(super) fn snapshot(&mut self) -> Option<Vec<f64>> {
        self.widen().ok()?;
        let Self::Double(values) = self else { return None };
        let mut copy =
            allocate(values.len()).ok().filter(|_| 16.0 * values.len() as f64 <= usable_memory())?;
        copy.copy_from_slice(values);
        Some(copy)
    }

    /// Goes on for `factor` times the way that each value has come since the snapshot.
    pub(super) fn extrapolate(&mut self, snapshot: &[f64], factor: f64) {
        if let Self::Double(values) = self {
            values.iter_mut().zip(snapshot).for_each(|(value, before)| *value += factor * (*value - before));
        }
    }

    /// Moves to double precision, and says whether there was a move to make. The old table is given back
    /// piece by piece, so the two are never held at once.
    pub(super) fn widen(&mut self) -> Result<bool> {
        const PIECE: usize = 1 << 22;
        let Self::Single(single) = self else { return Ok(false) };
        let mut double: Vec<f64> = allocate(single.len())?;
        while !single.is_empty() {
            let start = single.len().saturating_sub(PIECE);
            double[start..]
                .iter_mut()
                .zip(single.drain(start..))
                .for_each(|(wide, narrow)| *wide = narrow.into());
            single.shrink_to_fit();
        }
        *self = Self::Double(double);
        Ok(true)
    }
}
