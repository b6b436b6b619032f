//! What a plan is made for, and of. Times count from the present.

use crate::engine::Time;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::Departure;
use crate::fleet::simulation::approach::Approach;

/// A UAV in a plan.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Flyer {
    pub uav: UavId,
    /// Where and when it is next without an order.
    pub free: Departure,
    /// Whether it has an order that it could give up, and no step yet.
    pub can_turn: bool,
}

/// A customer in a plan.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Walker {
    /// Where and when they next wait. The time is zero only if they wait now.
    pub stage: StageId,
    pub ready: Time,
    pub pace: Option<f64>,
    /// How many more of their escorts are within the horizon.
    pub orders: u32,
    pub is_overdue: bool,
}

/// Everything that a plan depends on, beside the view.
#[derive(Debug, Clone, Default)]
pub(super) struct Problem {
    pub flyers: Vec<Flyer>,
    pub walkers: Vec<Walker>,
}

impl Problem {
    /// Overwrites `copy`, reusing its memory.
    pub fn copy_into(&self, copy: &mut Self) {
        copy.flyers.clone_from(&self.flyers);
        copy.walkers.clone_from(&self.walkers);
    }

    #[inline]
    pub fn take(&mut self, step: &Step) {
        self.flyers[step.flyer] = Flyer { free: step.free, can_turn: false, ..self.flyers[step.flyer] };
        let walker = &mut self.walkers[step.walker];
        (walker.ready, walker.orders) =
            (step.free.delay, if step.rest.is_some() { walker.orders - 1 } else { 0 });
        walker.stage = step.rest.unwrap_or(walker.stage);
    }
}

/// One more escort at the end of a UAV's schedule, with the way there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub flyer: usize,
    pub walker: usize,
    pub approach: Approach,
    pub start: Time,
    /// The UAV when the escort is over, and the stage at which that leaves the customer.
    pub free: Departure,
    pub rest: Option<StageId>,
    /// What it adds to the objective.
    pub cost: f64,
    /// The construction takes the lowest first.
    pub rank: f64,
}

/// Steps in an order in which they can be taken.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    pub cost: f64,
}
