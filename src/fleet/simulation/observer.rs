//! How statistics follow a run.

use super::queues::Customer;
use super::view::View;
use crate::engine::Time;
use crate::fleet::model::ids::{RouteId, StageId, UavId};

/// Hears what happens in a [`Simulation`](super::run::Simulation). What it does not listen to costs nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// So much time is about to pass in the state of `view`.
    #[inline(always)]
    fn time_passes(&mut self, view: &View, time: Time) {}

    /// The activity of `uav` ends now. `view` still shows it.
    #[inline(always)]
    fn activity_ends(&mut self, view: &View, uav: UavId) {}

    /// The activity of `uav` has begun.
    #[inline(always)]
    fn activity_begins(&mut self, view: &View, uav: UavId) {}

    /// The arrival with this `number` is not let in.
    #[inline(always)]
    fn turned_away(&mut self, view: &View, number: u64, route: RouteId) {}

    /// `customer` has been let in. Their first wait begins next.
    #[inline(always)]
    fn admitted(&mut self, view: &View, customer: &Customer) {}

    /// `customer` is about to join the queue at `stage`.
    #[inline(always)]
    fn wait_begins(&mut self, view: &View, customer: &Customer, stage: StageId) {}

    /// `customer` has left the queue at `stage`. They give up, or else set off with this UAV after this time for its
    /// launch.
    #[inline(always)]
    fn wait_ends(&mut self, view: &View, customer: &Customer, stage: StageId, escort: Option<(UavId, Time)>) {
    }

    /// `customer` leaves, at the end of their walk or having given up.
    #[inline(always)]
    fn leaves(&mut self, view: &View, customer: &Customer, has_arrived: bool) {}
}

/// No observer.
impl Observer for () {}
