//! What a plan is made for. Times count from the present.

use crate::engine::Time;
use crate::fleet::{Position, StageId};

/// Where and when a UAV is next free.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Flyer {
    /// Zero only if it is idle now.
    pub ready: Time,
    pub at: Position,
}

/// Where and when a customer next waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Walker {
    /// Zero only if they wait now.
    pub ready: Time,
    pub stage: StageId,
    /// How many of their legs are within the horizon and not yet scheduled.
    pub legs: u32,
}

/// Everything that a plan depends on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Problem {
    pub flyers: Vec<Flyer>,
    pub walkers: Vec<Walker>,
}

impl Problem {
    /// How many legs are still to be scheduled.
    pub fn legs(&self) -> u32 {
        self.walkers.iter().map(|walker| walker.legs).sum()
    }

    /// Overwrites `copy`, reusing its memory.
    pub fn copy_into(&self, copy: &mut Self) {
        copy.flyers.clone_from(&self.flyers);
        copy.walkers.clone_from(&self.walkers);
    }
}
