//! Lets time pass, and applies each event.

use std::cmp::Ordering;

use super::observer::Observer;
use super::queues::Customer;
use super::run::Simulation;
use super::uav::{Activity, Event, Uav};
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{RouteId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure};

impl<O: Observer> Simulation<'_, O> {
    /// Applies all events of the next instant, if it comes before `end`, and says whether it did. UAVs that
    /// have not answered go on waiting.
    #[inline(always)]
    pub fn next_instant(&mut self, end: Time) -> bool {
        while let Some(id) = self.unsettled.pop() {
            if self.view.uavs[id].is_idle() {
                self.settle(id);
            }
        }
        let Some((now, mut source)) = self.calendar.take_before(end) else { return false };
        self.begin_instant(now);
        loop {
            match (source as usize).cmp(&self.view.uavs.len()) {
                Ordering::Less => self.wake(UavId::new(source as usize)),
                Ordering::Equal => self.arrive(source),
                Ordering::Greater => self.give_up(),
            }
            self.totals.events += 1;
            let Some(next) = self.calendar.take_at(now) else { return true };
            source = next;
        }
    }

    /// Lets time pass up to `now`, which must not be after the next event.
    #[inline(always)]
    pub(super) fn begin_instant(&mut self, now: Time) {
        self.totals.waiting_ticks = self.totals_at(now).waiting_ticks;
        self.observer.time_passes(&self.view, now - self.view.now);
        self.view.now = now;
        self.view.events.clear();
        (self.asked, self.is_all_asked) = (None, false);
        if !self.hovering.is_empty() {
            self.burn_hover_fuel();
        }
    }

    /// Lets a customer of `route` in at `stage` of their walk, now and whatever the limits, so that a test can
    /// set up any queue. They count as an arrival, but make no [`Event`]: a policy learns of them from
    /// [`View::placed`](super::view::View::placed). Past the route's first stage, their wait is a hand-off wait.
    ///
    /// # Panics
    ///
    /// If `stage` is not on the route.
    pub fn place(&mut self, route: RouteId, stage: StageId) {
        let demand = self.view.scenario.demand();
        let legs_done = demand.walk(demand.routes()[route].stage).position(|other| other == stage);
        let is_under_way = legs_done.expect("the stage must be on the route") > 0;
        self.admit(route, stage, is_under_way.then_some(Time::ZERO));
        self.totals.arrivals += 1;
        self.view.placed += 1;
        (self.asked, self.is_all_asked) = (None, false);
    }

    #[inline(always)]
    fn arrive(&mut self, source: u32) {
        let (route, next) = self.arrivals.take(self.view.now);
        self.calendar.schedule(source, next);
        if self.view.admits(route) {
            self.admit(route, self.view.scenario.demand().routes()[route].stage, None);
            self.view.events.push(Event::Arrived(route));
        } else {
            self.observer.turned_away(&self.view, self.totals.arrivals, route);
            self.view.events.push(Event::TurnedAway(route));
        }
        self.totals.arrivals += 1;
    }

    #[inline(always)]
    fn admit(&mut self, route: RouteId, stage: StageId, pickup_wait: Option<Time>) {
        let (operations, now, number) =
            (self.view.scenario.operations(), self.view.now, self.totals.arrivals);
        let mut durations = self.escorts.numbered(number).item_stream();
        let customer = Customer {
            number,
            route,
            arrived: now,
            waiting_since: now,
            pickup_wait,
            handoff_wait: Time::ZERO,
            pace: operations.pace.draw(&mut durations),
            durations,
            slot: self.spare_slots.pop().unwrap_or(self.view.in_system),
        };
        self.view.in_system += 1;
        self.observer.admitted(&self.view, &customer);
        self.join_queue(stage, customer);
        if let Some(mean) = operations.patience.filter(|_| pickup_wait.is_none()) {
            self.deadlines.add(now, number, stage, (&operations.patience_timing, mean));
            self.schedule_giving_up();
        }
    }

    #[inline(always)]
    fn join_queue(&mut self, id: StageId, customer: Customer) {
        let stage = &self.view.scenario.demand().stages()[id];
        self.observer.wait_begins(&self.view, &customer, id);
        self.view.queues.join(id, stage, customer);
        self.view.recount(stage.node);
    }

    /// Ends the wait of the customer at this `place` in a queue. An escort ends it after its time for a launch.
    #[inline(always)]
    pub(super) fn leave_queue(
        &mut self,
        id: StageId,
        place: usize,
        escort: Option<(UavId, Time)>,
    ) -> Customer {
        let stage = &self.view.scenario.demand().stages()[id];
        let mut customer = self.view.queues.take(id, stage, place, self.view.now).expect("they are there");
        self.view.recount(stage.node);
        self.observer.wait_ends(&self.view, &customer, id, escort);
        customer.end_wait(self.view.now + escort.map_or(Time::ZERO, |(_, launch)| launch));
        if self.view.scenario.operations().patience.is_some() {
            self.schedule_giving_up();
        }
        customer
    }

    #[inline(always)]
    fn leave(&mut self, customer: &Customer, has_arrived: bool) {
        self.view.in_system -= 1;
        self.spare_slots.push(customer.slot);
        self.observer.leaves(&self.view, customer, has_arrived);
    }

    #[cold]
    fn schedule_giving_up(&mut self) {
        let next = self.deadlines.next(&self.view.queues).map_or(Time::NEVER, |(time, ..)| time);
        self.calendar.schedule(self.view.uavs.len() as u32 + 1, next);
    }

    #[cold]
    fn give_up(&mut self) {
        let (_, stage, place) = self.deadlines.next(&self.view.queues).expect("it was scheduled");
        let customer = self.leave_queue(stage, place, None);
        self.view.events.push(Event::GaveUp(customer.route));
        self.leave(&customer, false);
    }

    /// The activity of `id` is over, or its deadline has come.
    #[inline(always)]
    fn wake(&mut self, id: UavId) {
        let (now, uav) = (self.view.now, &mut self.view.uavs[id]);
        if now < uav.ends {
            uav.action = if uav.is_idle() { Action::Wait } else { uav.action };
            self.calendar.schedule(id.index() as u32, uav.ends);
            self.view.events.push(Event::Finished(id, Action::WaitUntil(now)));
        } else if uav.is_recalled_at(now) {
            self.recall(id);
        } else if uav.activity == Activity::Flying
            && matches!(uav.action, Action::RefuelAt(_) | Action::Refuel)
            && let fuel = self.view.fuel_on_docking(id)
            && fuel < self.view.scenario.tank()
        {
            self.end_activity(id);
            self.dock(id, fuel);
            self.view.events.push(Event::Docked(id));
        } else {
            self.finish(id);
        }
    }

    #[inline(always)]
    fn finish(&mut self, id: UavId) {
        self.end_activity(id);
        let (scenario, now) = (self.view.scenario, self.view.now);
        let Uav { position, fuel_before, action, hands_off_at, .. } = self.view.uavs[id];
        self.view.events.push(Event::Finished(id, action));
        let is_down = matches!(action, Action::Refuel | Action::RefuelAt(_) | Action::Land);
        let lands_at_once = || {
            let has_pad = self
                .view
                .pad(id)
                .is_none_or(|pad| pad == position.node || !scenario.network().is_station(position.node));
            !scenario.operations().takes_time_to_land_or_launch()
                && !scenario.must_hover(position.node)
                && has_pad
        };
        let activity = if is_down || lands_at_once() { Activity::Resting } else { Activity::Hovering };
        if activity == Activity::Hovering {
            self.unsettled.push(id);
        }
        self.begin_activity(id, Uav::idle(position, fuel_before, activity, now));
        if let Some((stage, legs)) = action.escorted()
            && let Some(mut customer) = self.view.escorted[id].take()
        {
            let demand = scenario.demand();
            self.totals.rewards +=
                if legs == 1 { demand.stages()[stage].reward } else { demand.span(stage, legs).0.reward };
            customer.waiting_since = now;
            match hands_off_at {
                Some(next) => self.join_queue(next, customer),
                None => self.leave(&customer, true),
            }
        }
    }

    /// A UAV that was left in the air lands if it can, and otherwise hovers while it has fuel to spare.
    #[inline(never)]
    fn settle(&mut self, id: UavId) {
        let (scenario, Uav { position, action, .. }) = (self.view.scenario, self.view.uavs[id]);
        let from = Departure::at(position, true);
        if let Ok(outcome) = self.view.outcome(id, from, Action::Land, |_| 1.0) {
            return self.start(id, from, Action::Land, outcome);
        }
        let (spare, rate) =
            ((position.fuel - self.fuel_to_own_pad(id)).amount(), scenario.operations().hover_fuel);
        let longest =
            if rate > 0.0 { scenario.time_unit().time(spare / rate).max(Time::TICK) } else { Time::NEVER };
        let deadline = if let Action::WaitUntil(deadline) = action { deadline } else { Time::NEVER };
        self.view.uavs[id].ends = self.view.now + longest;
        self.calendar.schedule(id.index() as u32, deadline.min(self.view.now + longest));
        self.hovering.push((id, position.fuel));
    }

    /// Brings the tanks of those that hover up to the present.
    #[cold]
    fn burn_hover_fuel(&mut self) {
        let scenario = self.view.scenario;
        for &(id, fuel) in &self.hovering {
            let burnt = scenario.operations().hover_fuel
                * scenario.time_unit().amount(self.view.now - self.view.uavs[id].since);
            self.view.uavs[id].position.fuel =
                (fuel - Fuel::new(burnt.min(Fuel::MOST))).max(self.fuel_to_own_pad(id));
        }
    }

    /// Unlike a spare pad, that one cannot be taken while it hovers.
    fn fuel_to_own_pad(&self, id: UavId) -> Fuel {
        let (scenario, node) = (self.view.scenario, self.view.uavs[id].position.node);
        let to_pad = |pad| scenario.travel().least_fuel(node, pad) + scenario.operations().landing.fuel;
        self.view.pad(id).map_or_else(|| scenario.fuel_to_station(node), to_pad)
    }

    #[cold]
    fn recall(&mut self, id: UavId) {
        self.apply(id, self.view.to_landing(id)).expect("it has its pilot, and the fuel to reach its pad");
        self.view.events.push(Event::Recalled(id));
    }
}
