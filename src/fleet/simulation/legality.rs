//! What is legal in the present state: the scenario's rules, with the customers, pilots and pads that there are.

use super::queues::Customer;
use super::view::View;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, UavId};
use crate::fleet::scenario::action::{Action, Departure, Illegal, Transition};
use crate::fleet::scenario::rules::Outcome;

impl View<'_> {
    /// Whether `uav` is idle and has not yet answered at this instant.
    #[inline]
    pub fn can_ask(&self, uav: UavId) -> bool {
        self.uavs.get(uav.index()).is_some_and(|uav| uav.is_idle() && uav.answered < self.now)
    }

    /// The same if it has a [`departure`](Self::departure), even if it is busy.
    #[inline]
    pub fn can_order(&self, uav: UavId) -> bool {
        self.turn(uav).is_ok()
    }

    #[inline(always)]
    pub(super) fn turn(&self, id: UavId) -> Result<Departure, Illegal> {
        let uav = self.uavs.get(id.index()).ok_or(Illegal::Unknown)?;
        (uav.answered < self.now).then(|| self.departure(id)).flatten().ok_or(Illegal::NotItsTurn)
    }

    /// How many more UAVs may be in the air, if pilots are limited.
    #[inline]
    pub fn free_pilots(&self) -> Option<u32> {
        self.scenario.operations().pilots.map(|pilots| pilots.saturating_sub(self.aloft_count()))
    }

    /// Whether `uav` may fly: it is in the air, or a pilot is free.
    #[inline]
    pub fn has_pilot(&self, uav: UavId) -> bool {
        self.free_pilots() != Some(0) || self.uavs[uav].activity.is_aloft()
    }

    /// Whether `uav` has a pad at `station`, or could have.
    #[inline(always)]
    pub fn has_pad(&self, uav: UavId, station: NodeId) -> bool {
        self.pads.as_ref().is_none_or(|pads| pads.has_room(uav, station))
    }

    /// The station whose pad is kept for `uav`, if pads are limited.
    #[inline(always)]
    pub fn pad(&self, uav: UavId) -> Option<NodeId> {
        self.pads.as_ref().map(|pads| pads.kept[uav])
    }

    /// The least fuel that takes `uav` from the air at `node` down to a pad that it could have.
    #[inline(always)]
    pub fn fuel_to_pad(&self, uav: UavId, node: NodeId) -> Fuel {
        match &self.pads {
            None => self.scenario.fuel_to_station(node),
            Some(pads) => pads.best(self.scenario, uav, node).1 + self.scenario.operations().landing.fuel,
        }
    }

    /// What `action` would do to `uav`, or why it is not allowed now. A pace that is not known yet counts as the mean.
    #[inline(always)]
    pub fn check(&self, uav: UavId, action: Action) -> Result<Transition, Illegal> {
        let from = self.turn(uav)?;
        match action {
            Action::WaitUntil(deadline) if deadline <= self.now => Err(Illegal::PastDeadline),
            Action::Wait | Action::WaitUntil(_) => self.scenario.transition(self.uavs[uav].position, action),
            _ => self
                .outcome(uav, from, action, |customer| customer.pace().unwrap_or(1.0))
                .map(|outcome| outcome.transition()),
        }
    }

    #[inline(always)]
    pub(super) fn outcome(
        &self,
        uav: UavId,
        from: Departure,
        order: Action,
        pace_of: impl Fn(&Customer) -> f64,
    ) -> Result<Outcome, Illegal> {
        let first = order
            .escorted()
            .map(|(stage, _)| self.queues.by_stage.get(stage.index()).and_then(|queue| queue.front()));
        let pace = first.flatten().map_or(1.0, pace_of);
        let outcome = self.scenario.outcome(from, order, pace, |node| self.fuel_to_pad(uav, node))?;
        let refuels = matches!(order, Action::Refuel | Action::RefuelAt(_));
        let docks =
            || refuels || order == Action::Land && self.scenario.network().is_station(outcome.end.node);
        if matches!(first, Some(None)) {
            Err(Illegal::NoCustomer)
        } else if self.pads.is_some() && docks() && !self.has_pad(uav, outcome.end.node) {
            Err(Illegal::NoPad)
        } else if !self.has_pilot(uav) && (!refuels || outcome.flight.is_some()) {
            Err(Illegal::NoPilot)
        } else {
            Ok(outcome)
        }
    }

    /// The legal jobs of a UAV, which are its shortest orders: escorts, then refuelling, then flights. It may always
    /// wait instead.
    #[inline]
    pub fn legal_jobs(&self, uav: UavId) -> impl Iterator<Item = (Action, Transition)> {
        let from = self.departure(uav).unwrap_or_else(|| self.when_free(uav));
        let node = from.spot.node().unwrap_or(self.uavs[uav].position.node);
        self.scenario.shortest_orders(node, self.stages_waiting_at(node), move |order| {
            self.outcome(uav, from, order, |customer| customer.pace().unwrap_or(1.0))
                .map(|outcome| outcome.transition())
        })
    }
}
