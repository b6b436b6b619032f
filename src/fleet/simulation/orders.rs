//! Starts what a policy has ordered.

use super::observer::Observer;
use super::run::Simulation;
use super::uav::{Activity, Uav};
use super::view::Waypoint;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure, Illegal};
use crate::fleet::scenario::rules::Outcome;
use crate::fleet::travel::flight::Spot;

impl<O: Observer> Simulation<'_, O> {
    /// Answers for a UAV that [can be given an order](super::view::View::can_order). An illegal action changes nothing.
    #[inline(never)]
    pub fn apply(&mut self, id: UavId, action: Action) -> Result<(), Illegal> {
        let from = self.view.turn(id)?;
        let uav = &self.view.uavs[id];
        let stays_docked = || {
            !uav.activity.is_aloft()
                && !uav.is_idle()
                && [Action::Refuel, Action::RefuelAt(uav.position.node)].contains(&action)
        };
        match action {
            Action::WaitUntil(deadline) if deadline <= self.view.now => return Err(Illegal::PastDeadline),
            Action::Wait | Action::WaitUntil(_) => self.wait(id, action),
            _ if stays_docked() => self.wait(id, Action::Wait),
            _ => self.start(id, from, action, self.view.outcome(id, from, action, |customer| customer.pace)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn wait(&mut self, id: UavId, action: Action) {
        let uav = &mut self.view.uavs[id];
        uav.answered = self.view.now;
        if !uav.is_idle() || std::mem::replace(&mut uav.action, action) != action {
            let deadline = if let Action::WaitUntil(deadline) = action { deadline } else { Time::NEVER };
            self.calendar.schedule(id.index() as u32, deadline.min(uav.ends));
        }
    }

    #[inline(always)]
    pub(super) fn start(&mut self, id: UavId, from: Departure, order: Action, outcome: Outcome) {
        let (now, before) = (self.view.now, self.view.uavs[id].activity);
        let is_redirected = before == Activity::Flying;
        let turns =
            if is_redirected { self.view.turning_point(id).map_or(now, |(_, time)| time) } else { now };
        self.end_activity(id);
        if self.view.pads.is_some() {
            self.keep_pad(id, order, &outcome);
        }
        if !from.is_aloft && outcome.flight.is_none() && matches!(order, Action::Refuel | Action::RefuelAt(_))
        {
            return self.dock(id, from.fuel);
        }
        let aloft = Waypoint {
            spot: from.spot,
            time: turns + outcome.launch.time,
            mean: from.delay + outcome.launch.time,
            fuel: from.fuel - outcome.launch.fuel,
        };
        self.view.courses[id].clear();
        let (action, activity, ends) = match order {
            Action::Escort(stage) => (order, Activity::Escorting, self.escort(id, stage, aloft, &outcome)),
            Action::EscortFor(stage, _) => (
                Action::EscortFor(stage, outcome.legs),
                Activity::Escorting,
                self.escort(id, stage, aloft, &outcome),
            ),
            _ => (order, Activity::Flying, self.fly(id, aloft, &outcome) + outcome.landing.time),
        };
        let uav = Uav {
            position: outcome.end,
            fuel_before: from.fuel,
            action,
            activity,
            since: now,
            mean: aloft.mean + outcome.travel.time + outcome.landing.time,
            hands_off_at: self.view.scenario.stage_after(action),
            ends: ends.max(now + Time::TICK),
            answered: now,
            is_free: activity == Activity::Flying && !self.view.courses[id].is_empty(),
        };
        self.begin_activity(id, uav);
    }

    /// Lays the course of an empty flight, and gives the time of its end. Each section draws its own duration, and a
    /// straight flight draws once.
    #[inline(always)]
    fn fly(&mut self, id: UavId, start: Waypoint, outcome: &Outcome) -> Time {
        let (scenario, course, stream) = (self.view.scenario, &mut self.view.courses[id], &mut self.flights);
        let (travel, sampler) = (scenario.travel(), &scenario.samplers.fly);
        let is_straight = travel.airspace().is_some();
        let whole = || {
            travel
                .flight(start.spot, outcome.end.node, outcome.travel.fuel)
                .filter(|_| outcome.travel.time > Time::ZERO)
        };
        let Some(flight) = outcome.flight.or_else(|| is_straight.then(whole).flatten()) else {
            let moves = outcome.travel.time > Time::ZERO;
            return start.time + if moves { sampler.sample(outcome.travel.time, stream) } else { Time::ZERO };
        };
        let (factor, mut last) = (is_straight.then(|| sampler.factor(stream)), start);
        course.push(start);
        travel.follow(start.spot, flight, |spot, time, fuel| {
            let (mean, fuel) = (start.mean + time, start.fuel - fuel);
            let duration = factor.map_or_else(
                || sampler.sample(mean - last.mean, stream),
                |factor| (mean - last.mean).scaled(factor),
            );
            last = Waypoint { spot, time: last.time + duration, mean, fuel };
            course.push(last);
        });
        last.time
    }

    /// Takes the customer from their queue, and gives the time at which the escort ends.
    #[inline(always)]
    fn escort(&mut self, id: UavId, stage: StageId, start: Waypoint, outcome: &Outcome) -> Time {
        let (scenario, launch) = (self.view.scenario, outcome.launch.time);
        let mut customer = self.leave_queue(stage, 0, Some((id, launch)));
        self.totals.waiting_ticks += launch.ticks() as f64;
        let (sampler, stream, course) =
            (&scenario.samplers.escort, &mut customer.durations, &mut self.view.courses[id]);
        let mut last = start;
        if outcome.legs > 1 && !sampler.is_constant() {
            for &leg in &scenario.demand().ahead(stage)[..outcome.legs as usize - 1] {
                let leg = &scenario.demand().stages()[leg];
                let (mean, fuel) =
                    (leg.cost.time.scaled(customer.pace), last.fuel - leg.cost.fuel.scaled(customer.pace));
                last = Waypoint {
                    spot: Spot::Node(leg.to),
                    time: last.time + sampler.sample(mean, stream),
                    mean: last.mean + mean,
                    fuel,
                };
                course.push(last);
            }
        }
        let ends = last.time
            + sampler.sample((start.mean + outcome.travel.time - last.mean).max(Time::TICK), stream);
        self.view.escorted[id] = Some(customer);
        ends
    }

    /// Has a UAV that stands at its station with `fuel` charge, or queue.
    #[inline(always)]
    pub(super) fn dock(&mut self, id: UavId, fuel: Fuel) {
        let (scenario, node) = (self.view.scenario, self.view.uavs[id].position.node);
        let queue =
            scenario.operations().limits_chargers.then(|| self.view.chargers.claim(scenario, node, id));
        self.refuel(id, fuel, queue.flatten());
    }

    #[inline(always)]
    fn refuel(&mut self, id: UavId, fuel: Fuel, queue: Option<Time>) {
        let (scenario, now, mut uav) = (self.view.scenario, self.view.now, self.view.uavs[id]);
        (uav.activity, uav.mean, uav.ends) = match (queue, scenario.refuelling(fuel).time) {
            (Some(wait), _) => (Activity::Queueing, wait, Time::NEVER),
            (None, mean) => {
                (Activity::Refuelling, mean, now + scenario.samplers.refuel.sample(mean, &mut self.refuels))
            }
        };
        uav.answered = if self.view.uavs[id].is_idle() { now } else { uav.answered };
        (uav.position.fuel, uav.fuel_before, uav.action, uav.since) =
            (scenario.tank(), fuel, Action::Refuel, now);
        uav.is_free = scenario.operations().leaves_early;
        self.begin_activity(id, uav);
    }

    /// Gives up whatever the present activity of `id` holds.
    #[inline(always)]
    pub(super) fn end_activity(&mut self, id: UavId) {
        self.observer.activity_ends(&self.view, id);
        let Uav { activity, position, .. } = self.view.uavs[id];
        match activity {
            Activity::Refuelling if self.view.scenario.operations().limits_chargers => {
                if let Some(next) = self.view.chargers.hand_on(position.node) {
                    self.hand_charger_to(next);
                }
            }
            Activity::Queueing => self.view.chargers.leave_queue(position.node, id),
            Activity::Hovering if !self.hovering.is_empty() => {
                self.hovering.retain(|&(other, _)| other != id)
            }
            _ => {}
        }
    }

    #[cold]
    fn hand_charger_to(&mut self, id: UavId) {
        self.observer.activity_ends(&self.view, id);
        self.refuel(id, self.view.uavs[id].fuel_before, None);
    }

    #[inline(always)]
    pub(super) fn begin_activity(&mut self, id: UavId, uav: Uav) {
        self.view.replace(id, uav);
        if !uav.is_idle() {
            self.calendar.schedule(id.index() as u32, uav.ends);
        }
        self.observer.activity_begins(&self.view, id);
    }

    /// Moves the pad that is kept for `id` to where its order lands, or else nearest to where that ends.
    #[cold]
    fn keep_pad(&mut self, id: UavId, order: Action, outcome: &Outcome) {
        let (scenario, end) = (self.view.scenario, outcome.end.node);
        let Some(pads) = &mut self.view.pads else { return };
        let lands = matches!(order, Action::Refuel | Action::RefuelAt(_) | Action::Land);
        let station =
            if lands && scenario.network().is_station(end) { end } else { pads.best(scenario, id, end).0 };
        pads.keep(scenario, id, station);
    }
}
