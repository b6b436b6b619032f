//! The table's numbers, in single or double precision.

use bytemuck::Zeroable;

use crate::{Error, Result};

#[derive(Debug, Clone)]
pub(super) enum Values {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

impl Values {
    pub fn zeros(states: usize) -> Result<Self> {
        allocate(states).map(Self::Single)
    }

    #[inline]
    pub fn get(&self, state: usize) -> f64 {
        match self {
            Self::Single(values) => values[state].into(),
            Self::Double(values) => values[state],
        }
    }

    /// Moves to double precision, and says whether there was a move to make. The old table is given back
    /// piece by piece, so the two are never held at once.
    pub fn widen(&mut self) -> Result<bool> {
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

fn allocate<T: Zeroable>(states: usize) -> Result<Vec<T>> {
    let bytes = states as f64 * size_of::<T>() as f64;
    let table = (bytes <= memory()).then(|| bytemuck::try_zeroed_vec(states).ok()).flatten();
    table.ok_or_else(|| Error::Limit(format!("there is no room for a table of {:.1} GB", bytes / 1e9)))
}

/// The bytes that a table may take: nine tenths of the machine's memory, or of its container's.
pub(super) fn memory() -> f64 {
    let Ok(mut system) = sysinfo::System::new() else { return f64::INFINITY };
    system.refresh_memory();
    0.9 * system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) as f64
}
