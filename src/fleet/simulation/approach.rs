//! What policies ask about getting somewhere: how soon, by which charger, and who is nearest.

use super::uav::Activity;
use super::view::View;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure, Need};
use crate::fleet::travel::flight::{Flight, Spot};

/// In a search, so many idle UAVs that are not full count as one that is.
const SHARES_OF_A_FULL_UAV: usize = 8;
/// A search shows at most so many busy UAVs at stations or beside idle ones, and as many elsewhere.
const MOST_BUSY_SHOWN: usize = 16;

/// Below this share of a tank, a UAV with nothing to do goes to refuel.
pub(in crate::fleet) const LOW_TANK: f64 = 0.67;

/// How a UAV gets to a customer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Approach {
    /// What it must do first. That is a wait if it is there, or is to go on with its order.
    pub action: Action,
    /// About how long until it is there in the air.
    pub time: Time,
    /// The fuel that it has then.
    pub fuel: Fuel,
}

impl View<'_> {
    /// What the first customer at `stage`, or else a new one, needs of a UAV that may land at any station.
    #[inline(always)]
    pub fn need(&self, stage: StageId) -> Need {
        self.scenario.need(stage, self.queue(stage).front().and_then(|first| first.pace()))
    }

    /// The `need` at `stage` with what `uav` takes more to get to a pad that it can have.
    #[inline(always)]
    pub fn need_of(&self, uav: UavId, stage: StageId, need: Need) -> Need {
        if self.pads.is_none() {
            return need;
        }
        let (scenario, stage) = (self.scenario, &self.scenario.demand().stages()[stage]);
        let more = |node| self.fuel_to_pad(uav, node) - scenario.fuel_to_station(node);
        let least = (need.least + more(stage.to)).max(self.fuel_to_pad(uav, stage.node));
        Need { least, wanted: (need.wanted + more(stage.end)).max(least), ..need }
    }

    /// Along how many sections from `stage` a `uav` in the air there with `fuel` can escort someone of this `pace`.
    #[inline(always)]
    pub fn legs_in_reach(&self, uav: UavId, stage: StageId, fuel: Fuel, pace: f64) -> u32 {
        self.scenario.legs_in_reach(stage, u32::MAX, fuel, pace, |node| self.fuel_to_pad(uav, node))
    }

    /// The flight from `from` that meets `need`, if there is one.
    #[inline(always)]
    pub fn approach_from(&self, from: Departure, need: Need) -> Option<Approach> {
        let (launch, keep) = (self.scenario.launch(from), self.to_keep(from.fuel, need));
        let flight = self.scenario.travel().flight(from.spot, need.node, from.fuel - launch.fuel - keep)?;
        let is_there = from.spot == Spot::Node(need.node) && from.delay == Time::ZERO;
        Some(Approach {
            action: if is_there { Action::Wait } else { Action::FlyTo(need.node, keep) },
            time: from.delay + launch.time + flight.time,
            fuel: from.fuel - launch.fuel - flight.fuel,
        })
    }

    #[inline(always)]
    fn to_keep(&self, fuel: Fuel, need: Need) -> Fuel {
        if fuel == self.scenario.tank() { need.least } else { need.wanted.min(self.scenario.tank()) }
    }

    /// The soonest way in which `uav` meets `need` with no further stop for fuel: now, when it has charged enough,
    /// or when its order is over.
    #[inline(always)]
    pub fn approach(&self, id: UavId, need: Need) -> Option<Approach> {
        let (uav, scenario) = (&self.uavs[id], self.scenario);
        let at_once = self.departure(id).and_then(|from| self.approach_from(from, need));
        if uav.is_idle() || at_once.is_some() {
            return at_once;
        }
        let from = self.when_free(id);
        let later = Approach { action: Action::Wait, ..self.approach_from(from, need)? };
        let surplus = later.fuel - need.wanted;
        match (uav.is_free && surplus > Fuel::ZERO)
            .then(|| self.time_to_gain(id, scenario.tank() - surplus))
            .flatten()
        {
            Some(delay) => Some(Approach {
                action: Action::WaitUntil(self.now + delay),
                time: later.time - from.delay + delay,
                fuel: need.wanted,
            }),
            None => Some(later),
        }
    }

    /// The soonest way from `from` to meet `need` by filling up first: at one of the stations nearest the customer, or
    /// else from station to station.
    #[inline(always)]
    pub fn approach_by_charger(&self, uav: UavId, from: Departure, need: Need) -> Option<Approach> {
        let (scenario, travel) = (self.scenario, self.scenario.travel());
        let (launch, near) = (scenario.operations().launch, travel.stations_near(need.node));
        let full = scenario.tank() - launch.fuel;
        let via = |station: NodeId, onward: Time, last: &Flight| {
            let time = self.time_to_refuel(uav, from, station)? + launch.time + onward;
            Some(Approach { action: Action::RefuelAt(station), time, fuel: full - last.fuel })
        };
        let in_range =
            || near.iter().filter(|last| last.fuel + need.least <= full && self.has_pad(uav, last.node));
        let is_worse = |approach: &Approach| (approach.fuel < need.wanted, approach.time);
        in_range().filter_map(|last| via(last.node, last.time, last)).min_by_key(is_worse).or_else(|| {
            let (last, here) = (in_range().min_by_key(|last| last.fuel)?, from.spot.node()?);
            let next = scenario.network().is_station(here).then(|| travel.hop(here, last.node)).flatten();
            let stops =
                travel.stations_near(here).iter().map(|first| first.node).chain(next.map(|(next, _)| next));
            let by = |stop| via(stop, travel.hop(stop, last.node)?.1 + last.time, last);
            stops.filter_map(by).min_by_key(|approach| approach.time)
        })
    }

    /// About how long it takes from `from` until `uav` is full at `station`, if it can get there and has any need to.
    #[inline(always)]
    pub fn time_to_refuel(&self, uav: UavId, from: Departure, station: NodeId) -> Option<Time> {
        let (scenario, launch, landing) =
            (self.scenario, self.scenario.launch(from), self.scenario.operations().landing);
        let (time, fuel) = if from.spot == Spot::Node(station) && !from.is_aloft {
            (Time::ZERO, from.fuel)
        } else {
            let flight =
                scenario.travel().flight(from.spot, station, from.fuel - launch.fuel - landing.fuel)?;
            (launch.time + flight.time + landing.time, from.fuel - launch.fuel - flight.fuel - landing.fuel)
        };
        let is_of_use =
            self.has_pad(uav, station) && (fuel < scenario.tank() || from.spot != Spot::Node(station));
        is_of_use.then(|| from.delay + time + self.charger_wait(station) + scenario.refuelling(fuel).time)
    }

    /// The order that fills the tank of `uav` soonest, unless it is full or can be given none.
    #[inline(always)]
    pub fn to_charger(&self, uav: UavId) -> Option<Action> {
        let from = self.departure(uav).filter(|from| from.fuel < self.scenario.tank())?;
        let near =
            self.scenario.travel().stations_near(from.spot.node().unwrap_or(self.uavs[uav].position.node));
        let (mut best, least) = ((Time::NEVER, None), self.scenario.refuelling(from.fuel).time);
        for (flight, station) in
            near.iter().map(|way| (way.time, way.node)).chain(self.pad(uav).map(|pad| (Time::ZERO, pad)))
        {
            if flight + least < best.0
                && let Some(time) = self.time_to_refuel(uav, from, station).filter(|&time| time < best.0)
            {
                best = (time, Some(Action::RefuelAt(station)));
            }
        }
        best.1
    }

    /// The order that takes a UAV that hovers to the nearest node where it can land.
    pub fn to_landing(&self, uav: UavId) -> Action {
        let (scenario, at) = (self.scenario, self.uavs[uav].position);
        let operations = scenario.operations();
        let in_sight = scenario.travel().airspace().is_none().then(|| scenario.nearby(at.node));
        let near =
            in_sight.into_iter().flatten().map(|way| way.node).filter(|&node| !scenario.must_hover(node));
        let stations =
            scenario.travel().stations_near(at.node).iter().map(|way| way.node).chain(self.pad(uav));
        let order = |node| match scenario.network().is_station(node) {
            true if !self.has_pad(uav, node) => None,
            true if node == at.node => Some(Action::Land),
            true => Some(Action::FlyTo(node, Fuel::ZERO)),
            false => Some(Action::FlyTo(
                node,
                operations.landing.fuel + operations.launch.fuel + self.fuel_to_pad(uav, node),
            )),
        };
        let is_legal = |&order: &Action| self.outcome(uav, Departure::at(at, true), order, |_| 1.0).is_ok();
        near.chain(stations).filter_map(order).find(is_legal).expect("its pad is always in range")
    }

    /// Of the stages at `node`, where somebody must wait, the one whose walk takes the most fuel.
    #[inline(always)]
    pub fn hardest_stage_at(&self, node: NodeId) -> StageId {
        match self.stages_waiting_at(node) {
            &[only] => only,
            stages => *stages
                .iter()
                .max_by_key(|&&stage| self.scenario.fuel_to_finish(stage))
                .expect("someone waits"),
        }
    }

    /// An escort from where `uav` is: of someone whom it can take all the way, or else whom it brought, or else who came
    /// first. It begins a walk that it cannot finish only if it is idle, and no other UAV is coming.
    #[inline(always)]
    pub fn escort_here(&self, uav: UavId) -> Option<Action> {
        let state = &self.uavs[uav];
        if self.waiting_at(state.position.node) == 0
            || state.activity == Activity::Flying
            || !self.has_pilot(uav)
        {
            return None;
        }
        let (from, stages) = (self.departure(uav)?, self.stages_waiting_at(state.position.node));
        let (fuel, brought) = (
            from.fuel - self.scenario.launch(from).fuel,
            (stages.len() > 1).then(|| self.brought_by(uav)).flatten(),
        );
        let may_hand_off = state.is_idle() && self.unanswered().contains(state.position.node);
        let rank = |&stage: &StageId| {
            let need = self.need_of(uav, stage, self.need(stage));
            let is_able = fuel >= if may_hand_off { need.least } else { need.wanted };
            is_able.then(|| (fuel < need.wanted, Some(stage) != brought, self.queue(stage)[0].number, stage))
        };
        stages.iter().filter_map(rank).min().map(|(.., stage)| Action::escort_all_the_way(stage))
    }

    /// What a UAV does that has nobody to serve. It tops up at a free charger where it is, and goes to refuel if it has
    /// under two thirds of a tank or cannot land.
    #[inline(always)]
    pub fn at_leisure(&self, uav: UavId) -> Action {
        let (scenario, state) = (self.scenario, &self.uavs[uav]);
        let (at, has_pilot) = (state.position, self.has_pilot(uav));
        if !state.is_idle() {
            return Action::Wait;
        }
        let (is_low, can_rest) = (at.fuel < scenario.tank().scaled(LOW_TANK), self.can_rest(uav));
        let can_refuel = can_rest && at.fuel < scenario.tank() && scenario.network().is_station(at.node);
        if can_refuel && (self.charger_wait(at.node) == Time::ZERO || is_low && !has_pilot) {
            Action::Refuel
        } else if !has_pilot || can_rest && !is_low {
            Action::Wait
        } else {
            self.to_charger(uav).unwrap_or_else(|| if can_rest { Action::Wait } else { self.to_landing(uav) })
        }
    }

    /// The UAV that gets to `stage` soonest from station to station, for when none is in range. It looks at every one.
    #[cold]
    pub fn soonest_from_afar(&self, stage: StageId) -> Option<UavId> {
        let time = |uav| {
            let (from, need) = (self.when_free(uav), self.need_of(uav, stage, self.need(stage)));
            Some((self.approach_by_charger(uav, from, need).filter(|_| self.has_pilot(uav))?.time, uav))
        };
        (0..self.uavs.len()).map(UavId::new).filter_map(time).min().map(|(_, uav)| uav)
    }

    /// Whether the idle `uav` would be on the ground if it waited.
    #[inline(always)]
    pub fn can_rest(&self, uav: UavId) -> bool {
        let state = &self.uavs[uav];
        state.activity == Activity::Resting
            || self.outcome(uav, Departure::at(state.position, true), Action::Land, |_| 1.0).is_ok()
    }

    /// Shows `visit` the UAVs that stand near `node`, or whose orders end there, each with the flight between. It returns
    /// the time beyond which it has no more interest, at first `limit`.
    ///
    /// A crowd costs no more than a few: of the idle UAVs at one node it shows `wanted` that are full, or else a few more.
    /// Of the busy ones it shows only the nearest, so its cost does not grow with the fleet. No idle one is too far.
    #[inline(always)]
    pub fn search_uavs(
        &self,
        node: NodeId,
        wanted: usize,
        mut limit: Time,
        mut visit: impl FnMut(UavId, Flight) -> Time,
    ) {
        let tank = self.scenario.tank();
        for (among, has_idle) in [(&self.places.bases, self.idle_count() > 0), (&self.places.goals, false)] {
            let mut busy_left = MOST_BUSY_SHOWN;
            self.scenario.travel().search(node, among, limit, |flight| {
                let (uavs, busy) = (self.uavs_at(flight.node), self.busy_and_idle_at(flight.node).0.len());
                let (mut left, mut room) = (
                    if flight.is_quickest_with(tank) { uavs.len() } else { 0 },
                    wanted * SHARES_OF_A_FULL_UAV,
                );
                while left > busy.saturating_sub(busy_left) && limit >= flight.time {
                    let uav = uavs[left - 1];
                    limit = visit(uav, flight);
                    room = room.saturating_sub(if self.uavs[uav].position.fuel == tank {
                        SHARES_OF_A_FULL_UAV
                    } else {
                        1
                    });
                    left = if room == 0 { busy.min(left - 1) } else { left - 1 };
                }
                busy_left = busy_left.saturating_sub(busy);
                if busy_left == 0 && !has_idle { Time::ZERO - Time::TICK } else { limit }
            });
        }
    }
}
