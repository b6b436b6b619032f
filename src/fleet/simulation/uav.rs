//! One UAV, and what happens in an instant.

use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{RouteId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};

/// What a UAV is doing at the moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// With a customer.
    Escorting,
    /// Flying empty, with its launch and landing.
    Flying,
    /// At a charger.
    Refuelling,
    /// In the queue for one.
    Queueing,
    /// With no order, in the air.
    Hovering,
    /// With no order, on the ground.
    Resting,
}

impl Activity {
    /// Whether the UAV is in the air, and so has a pilot.
    #[inline(always)]
    pub fn is_aloft(self) -> bool {
        matches!(self, Self::Escorting | Self::Flying | Self::Hovering)
    }
}

/// One UAV.
#[derive(Debug, Clone, Copy)]
pub struct Uav {
    /// Where it stands or, if it is busy, where its order ends and with what fuel.
    pub position: Position,
    /// The fuel with which it began its order, or its last one. Refuelling begins when it has landed.
    pub fuel_before: Fuel,
    /// Its order, or a wait if it is idle. `RefuelAt` becomes `Refuel` when it has landed.
    pub action: Action,
    /// What it is doing for that.
    pub activity: Activity,
    /// When that activity began.
    pub since: Time,
    /// The mean time of that activity, or 0 if it is idle.
    pub mean: Time,
    /// The stage at which its escort will leave a customer waiting, if it will.
    pub hands_off_at: Option<StageId>,
    /// When the activity ends, which no policy may know.
    pub(super) ends: Time,
    /// The last instant at which it answered.
    pub(super) answered: Time,
    /// Whether it can be given an order.
    pub(super) is_free: bool,
}

impl Uav {
    /// One that has yet to answer.
    #[inline(always)]
    pub(super) fn idle(position: Position, fuel_before: Fuel, activity: Activity, since: Time) -> Self {
        let (mean, ends, answered) = (Time::ZERO, Time::NEVER, Time::from_ticks(-1));
        Self {
            position,
            fuel_before,
            action: Action::Wait,
            activity,
            since,
            mean,
            hands_off_at: None,
            ends,
            answered,
            is_free: true,
        }
    }

    /// Whether it has no order.
    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.activity, Activity::Hovering | Activity::Resting)
    }

    /// Whether it has hovered until it has no fuel to spare.
    #[inline(always)]
    pub(in crate::fleet) fn is_recalled_at(&self, now: Time) -> bool {
        self.activity == Activity::Hovering && self.ends <= now
    }

    /// When its activity really ends, for a record of the run.
    pub(in crate::fleet) fn ends(&self) -> Time {
        self.ends
    }

    /// Whether it is flying empty to a node, and not to refuel.
    #[inline]
    pub fn is_inbound(&self) -> bool {
        matches!(self.action, Action::Fly(_) | Action::FlyTo(..))
    }
}

/// Something that happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A customer was let in, and waits at the route's start.
    Arrived(RouteId),
    /// A customer was turned away.
    TurnedAway(RouteId),
    /// A UAV finished this order, or reached the deadline of this wait. An escort gives the sections that it covered.
    Finished(UavId, Action),
    /// A UAV that flew to refuel has landed.
    Docked(UavId),
    /// A customer of this route left before being picked up.
    GaveUp(RouteId),
    /// A UAV hovered until it had no fuel to spare, and has been sent to where it can land.
    Recalled(UavId),
}
