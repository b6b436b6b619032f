//! The observer of a replication: it counts the measured customers, and passes all that it hears on to its parts.

use std::ops::Range;

use super::causes::{ByCause, Causes};
use super::replay::Recorder;
use super::tally::{Outcome, Tally, Visit};
use super::usage::Usage;
use crate::engine::Time;
use crate::fleet::model::ids::{RouteId, StageId, UavId};
use crate::fleet::simulation::observer::Observer;
use crate::fleet::simulation::queues::Customer;
use crate::fleet::simulation::view::View;

pub(super) struct Measures {
    pub horizon: Range<Time>,
    pub tally: Tally,
    /// Measured customers who have left or were turned away.
    pub settled: u64,
    /// When a customer was last picked up at each stage.
    pub last_served: Vec<Time>,
    pub causes: Causes,
    pub usage: Usage,
    pub recorder: Option<Box<Recorder>>,
}

/// Makes the same call on each part.
macro_rules! pass_on {
    ($measures:ident.$call:ident($($argument:expr),*)) => {{
        $measures.causes.$call($($argument),*);
        $measures.usage.$call($($argument),*);
        if let Some(recorder) = &mut $measures.recorder {
            recorder.$call($($argument),*);
        }
    }};
}

impl Observer for Measures {
    #[inline(always)]
    fn time_passes(&mut self, view: &View, time: Time) {
        pass_on!(self.time_passes(view, time));
    }

    #[inline(always)]
    fn activity_ends(&mut self, view: &View, uav: UavId) {
        pass_on!(self.activity_ends(view, uav));
        let state = &view.uavs()[uav];
        if state.is_recalled_at(view.now()) {
            self.tally.recalls += u64::from(self.horizon.contains(&view.now()));
        } else if let Some((first, legs)) =
            state.action.escorted().filter(|_| self.horizon.contains(&view.now()))
        {
            self.tally.escorts_by_stage[first] += 1;
            if let Some(rest) = view.scenario().demand().after(first, legs) {
                self.tally.escorts_by_stage[rest] -= 1;
            }
        }
    }

    #[inline(always)]
    fn activity_begins(&mut self, view: &View, uav: UavId) {
        pass_on!(self.activity_begins(view, uav));
    }

    #[inline(always)]
    fn turned_away(&mut self, view: &View, number: u64, route: RouteId) {
        pass_on!(self.turned_away(view, number, route));
        let visit = Visit {
            number,
            route,
            arrived: view.now(),
            outcome: Outcome::TurnedAway,
            ended: view.now(),
            pickup_wait: Time::ZERO,
            handoff_wait: Time::ZERO,
            causes: ByCause::default(),
        };
        self.settled += self.tally.record(visit, &self.horizon);
    }

    #[inline(always)]
    fn admitted(&mut self, view: &View, customer: &Customer) {
        pass_on!(self.admitted(view, customer));
    }

    #[inline(always)]
    fn wait_begins(&mut self, view: &View, customer: &Customer, stage: StageId) {
        pass_on!(self.wait_begins(view, customer, stage));
    }

    #[inline(always)]
    fn wait_ends(&mut self, view: &View, customer: &Customer, stage: StageId, escort: Option<(UavId, Time)>) {
        pass_on!(self.wait_ends(view, customer, stage, escort));
        if escort.is_some() {
            self.last_served[stage] = view.now();
        }
    }

    #[inline(always)]
    fn leaves(&mut self, view: &View, customer: &Customer, has_arrived: bool) {
        let outcome = if has_arrived { Outcome::Completed } else { Outcome::Abandoned };
        let visit = Visit::of(customer, outcome, view.now(), self.causes.of(customer));
        self.settled += self.tally.record(visit, &self.horizon);
    }
}
