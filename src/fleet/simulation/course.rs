//! Where a busy UAV is on its way, and so from where it could begin another order.

use super::uav::Activity;
use super::view::{View, Waypoint};
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::{Action, Departure, Position};
use crate::fleet::travel::flight::Spot;

impl View<'_> {
    /// About how long `uav`'s order has yet to run. The section or the refuelling that it is on counts with its mean
    /// less the time spent, but at least the mean times the coefficient of variation. That is exact for exponential
    /// and deterministic times.
    #[inline(always)]
    pub fn time_left(&self, id: UavId) -> Time {
        let (uav, scenario) = (&self.uavs[id], self.scenario);
        let refuelling = |fuel| scenario.refuelling(fuel).time;
        match (uav.activity, uav.action) {
            (Activity::Hovering | Activity::Resting, _) => Time::ZERO,
            (Activity::Refuelling, _) => scenario.samplers.refuel.time_left(uav.mean, self.now - uav.since),
            (Activity::Queueing, _) => {
                scenario.samplers.refuel.time_left(uav.mean, self.now - uav.since)
                    + refuelling(uav.fuel_before)
            }
            (_, Action::RefuelAt(_) | Action::Refuel) => {
                let (left, mean) = self.time_to_next_waypoint(id);
                left + uav.mean - mean
                    + self.charger_wait(uav.position.node)
                    + refuelling(self.fuel_on_docking(id))
            }
            _ => {
                let (left, mean) = self.time_to_next_waypoint(id);
                left + uav.mean - mean
            }
        }
    }

    /// About how long until a UAV in the air gets to its next waypoint or its end, and the order's mean up to there.
    #[inline(always)]
    fn time_to_next_waypoint(&self, id: UavId) -> (Time, Time) {
        let (uav, samplers) = (&self.uavs[id], &self.scenario.samplers);
        let (mut last, mut next) = ((uav.since, Time::ZERO), uav.mean);
        for waypoint in &self.courses[id] {
            if waypoint.time > self.now {
                next = waypoint.mean;
                break;
            }
            last = (waypoint.time, waypoint.mean);
        }
        let sampler = if uav.activity == Activity::Escorting { &samplers.escort } else { &samplers.fly };
        (sampler.time_left(next - last.1, self.now - last.0), next)
    }

    pub(in crate::fleet) fn fuel_on_docking(&self, id: UavId) -> Fuel {
        let aloft = self.courses[id].last().map_or(self.uavs[id].fuel_before, |last| last.fuel);
        aloft - self.scenario.operations().landing.fuel
    }

    /// From where `uav` would begin an order that it got now, unless it must first finish its present one.
    ///
    /// One that flies empty turns at once in straight flight, and otherwise at its next node. One that refuels can
    /// leave if the scenario lets it.
    #[inline(always)]
    pub fn departure(&self, id: UavId) -> Option<Departure> {
        let uav = &self.uavs[id];
        if uav.is_idle() {
            return Some(Departure::at(uav.position, uav.activity == Activity::Hovering));
        }
        if uav.is_free { self.turning_point(id).map(|(departure, _)| departure) } else { None }
    }

    /// Where `uav` will be when it has finished its order.
    #[inline(always)]
    pub fn when_free(&self, id: UavId) -> Departure {
        let uav = &self.uavs[id];
        let is_aloft = uav.activity.is_aloft()
            && !matches!(uav.action, Action::RefuelAt(_) | Action::Refuel | Action::Land);
        Departure { delay: self.time_left(id), ..Departure::at(uav.position, is_aloft) }
    }

    /// The departure of a busy UAV that is free, and when it will really be there.
    #[inline(always)]
    pub(super) fn turning_point(&self, id: UavId) -> Option<(Departure, Time)> {
        let (uav, course) = (&self.uavs[id], &self.courses[id]);
        if uav.activity != Activity::Flying {
            return Some((
                Departure { fuel: self.gauge(id), ..Departure::at(uav.position, false) },
                self.now,
            ));
        }
        let passed = course.partition_point(|waypoint| waypoint.time <= self.now);
        let next = course.get(passed)?;
        let aloft = |spot, fuel, delay| Departure { spot, fuel, delay, is_aloft: true };
        let point = |waypoint: &Waypoint| self.scenario.travel().point(waypoint.spot);
        let Some((last, (from, to))) =
            course[..passed].last().and_then(|last| Some((last, point(last).zip(point(next))?)))
        else {
            return Some((
                aloft(next.spot, next.fuel, self.time_to_next_waypoint(id).0.max(Time::TICK)),
                next.time,
            ));
        };
        let share = (self.now - last.time).ticks() as f64 / (next.time - last.time).ticks() as f64;
        let spot = Spot::Air([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
        Some((aloft(spot, last.fuel - (last.fuel - next.fuel).scaled(share), Time::ZERO), self.now))
    }

    /// The fuel that a UAV at a station has now. A charge gains nothing in its fixed part, and then gains evenly.
    #[inline(always)]
    fn gauge(&self, id: UavId) -> Fuel {
        let uav = &self.uavs[id];
        let Some([start, end]) = self.filling(id).filter(|&[start, _]| start < self.now) else {
            return if self.now >= uav.ends { uav.position.fuel } else { uav.fuel_before };
        };
        let share = (self.now - start).ticks() as f64 / (end - start).ticks() as f64;
        uav.fuel_before + (uav.position.fuel - uav.fuel_before).scaled(share.min(1.0))
    }

    /// How long until a UAV at a charger has `fuel`, unless that is only when it is full. A charger shows its rate.
    #[inline(always)]
    pub fn time_to_gain(&self, id: UavId, fuel: Fuel) -> Option<Time> {
        let (uav, [start, end]) = (&self.uavs[id], self.filling(id)?);
        let share = (fuel - uav.fuel_before).amount() / (uav.position.fuel - uav.fuel_before).amount();
        let time = start + (end - start).scaled(share.max(0.0)) + Time::TICK;
        (time < end).then(|| (time - self.now).max(Time::TICK))
    }

    /// Between which times the fuel of `uav` rises, if it is at a charger.
    #[inline(always)]
    fn filling(&self, id: UavId) -> Option<[Time; 2]> {
        let uav = Some(&self.uavs[id]).filter(|uav| uav.activity == Activity::Refuelling)?;
        let fixed = self.scenario.least_refuel.time.ticks() as f64 / uav.mean.ticks() as f64;
        Some([uav.since + (uav.ends - uav.since).scaled(fixed), uav.ends])
    }
}

/// One of the shortest orders, as a part of any order.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Part {
    pub from: Position,
    pub action: Action,
    pub ends: Time,
}

impl View<'_> {
    /// The part of its order that `id` is on at `time`, which must be before the next event. The scenario must have
    /// [sections only](crate::fleet::Scenario::check_is_sections_only), and the UAV must not be on the section on which
    /// it got a new order.
    pub(in crate::fleet) fn part_at(&self, id: UavId, time: Time) -> Part {
        let (uav, course, network) = (&self.uavs[id], &self.courses[id], self.scenario.network());
        let node = |waypoint: &Waypoint| waypoint.spot.node().expect("it follows the sections");
        let whole =
            |node, action| Part { from: Position { node, fuel: uav.fuel_before }, action, ends: uav.ends };
        let passed = course.partition_point(|waypoint| waypoint.time <= time);
        let last = course[..passed].last().map(|last| Position { node: node(last), fuel: last.fuel });
        let ends = course.get(passed).map_or(uav.ends, |next| next.time);
        match (uav.action, uav.action.escorted()) {
            (_, Some((first, _))) => {
                let start = whole(self.scenario.demand().stages()[first].node, Action::Wait).from;
                Part {
                    from: last.unwrap_or(start),
                    action: Action::Escort(self.scenario.demand().ahead(first)[passed]),
                    ends,
                }
            }
            (Action::Fly(job), _) => whole(network.job(job).from, uav.action),
            _ if uav.activity == Activity::Flying => {
                let from = last.expect("it has set out");
                let job =
                    network.jobs_from(from.node).find(|&job| network.job(job).to == node(&course[passed]));
                Part { from, action: Action::Fly(job.expect("a section joins them")), ends }
            }
            _ if uav.is_idle() => Part { from: uav.position, action: Action::Wait, ends: Time::NEVER },
            _ => whole(uav.position.node, Action::Refuel),
        }
    }
}
