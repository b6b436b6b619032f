//! The waiting customers as one UAV sees them, for policies that want to be short.

use crate::engine::Time;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure};
use crate::fleet::simulation::view::View;

/// The customers at one stage, and the quickest way to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// Where they wait.
    pub stage: StageId,
    /// The mean time to launch and fly there.
    pub time: Time,
    /// The escort as far as the fuel allows, or the flight there; `None` if the UAV lacks a pilot, or the fuel to get
    /// there and escort.
    pub order: Option<Action>,
    /// Whether the UAV would get there with the fuel for the whole walk.
    pub can_finish: bool,
}

impl View<'_> {
    /// Replaces `calls` by those within a tank of `uav`: the one that it has just brought, and then the nearest first,
    /// and at one node the earliest.
    pub fn find_calls(&self, uav: UavId, calls: &mut Vec<Call>) {
        calls.clear();
        let (scenario, Some(from)) = (self.scenario(), self.departure(uav)) else { return };
        let centre = from.spot.node().unwrap_or(self.uavs()[uav].position.node);
        scenario.travel().search(centre, self.nodes_with_calls(), Time::NEVER, |flight| {
            for &stage in self
                .stages_waiting_at(flight.node)
                .iter()
                .filter(|_| flight.is_quickest_with(scenario.tank()))
            {
                let need = self.need_of(uav, stage, self.need(stage));
                let approach = self.approach_from(from, need.barely());
                let order = approach.map(|approach| approach.action).filter(|_| self.has_pilot(uav));
                calls.push(Call {
                    stage,
                    time: approach
                        .map_or(from.delay + scenario.launch(from).time + flight.time, |approach| {
                            approach.time
                        }),
                    order: order
                        .map(|order| if order.is_wait() { Action::escort_all_the_way(stage) } else { order }),
                    can_finish: approach.is_some_and(|approach| approach.fuel >= need.wanted),
                });
            }
            Time::NEVER
        });
        if calls.len() > 1 {
            let brought = self.brought_by(uav);
            calls.sort_unstable_by_key(|call| {
                (Some(call.stage) != brought, call.time, self.queue(call.stage)[0].number)
            });
        }
    }

    /// How many UAVs that are idle or flying empty to a node will be nearer to `call`, with the fuel to answer it.
    pub fn rivals(&self, call: &Call) -> usize {
        let (need, limit, mut rivals) = (self.need(call.stage), call.time - Time::TICK, 0);
        self.search_uavs(need.node, self.uavs().len(), limit, |uav, _| {
            let (state, need) = (&self.uavs()[uav], self.need_of(uav, call.stage, need));
            let from = Departure::at(state.position, state.activity.is_aloft());
            let approach = || self.approach_from(from, need.barely());
            rivals += usize::from(
                (state.is_idle() || state.is_inbound())
                    && approach().is_some_and(|approach| approach.time <= limit),
            );
            limit
        });
        rivals
    }

    /// The shortest order that begins a legal `order` of `uav`. That of one that is busy, or flies straight, is left whole.
    #[inline]
    pub fn first_step(&self, uav: UavId, order: Action) -> Action {
        let state = &self.uavs()[uav];
        let step = if state.is_idle() { self.scenario().first_step(state.position, order) } else { order };
        let is_plain =
            self.pad(uav).is_none() && !self.scenario().operations().takes_time_to_land_or_launch();
        if is_plain || self.check(uav, step).is_ok() { step } else { order }
    }
}
