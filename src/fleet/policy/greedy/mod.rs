//! `greedy`: the nearest customer first.

mod choice;

use std::ops::ControlFlow;

use choice::{Call, Need, customer_here, nearest_call, refuel_for, time_to_come};
use rustc_hash::FxHashMap;

use super::Policy;
use crate::engine::Time;
use crate::fleet::paths::{Label, search, steps_back};
use crate::fleet::{Action, Event, Fuel, NodeId, Position, UavId, View};

/// Serves the nearest customer, and does not think of those yet to come.
///
/// An idle UAV does the first of these that it can:
///
/// 1. Escort a customer who waits where it stands.
/// 2. Fly towards the nearest customer that its fuel allows, leaving each to the free UAVs that are nearer.
///    At a station it first refuels if it could not take that customer all the way.
/// 3. Go on with an errand: the trip, with stops for fuel, to a customer whom no UAV could fly straight to.
/// 4. Refuel on the way to a customer for whom it is short of fuel.
/// 5. Refuel if it is below half a tank or stands at a station.
/// 6. Wait.
///
/// It looks only at the nodes [in sight](crate::fleet::Scenario::nearby), and asks only the UAVs that an
/// event concerns.
#[derive(Debug, Clone, Default)]
pub struct Greedy {
    to_ask: Vec<UavId>,
    to_attend: Vec<NodeId>,
    /// A UAV to which a customer was left may go elsewhere, so the nodes with customers take turns at being
    /// attended to, until all have had one since anything changed.
    turn: usize,
    turns_left: usize,
    quiet_turns: usize,
    placed: u64,
    errands: FxHashMap<UavId, Errand>,
    /// The work of planning errands that the instants since have not yet paid for, at a step each.
    errand_debt: usize,
    instants: usize,
}

#[derive(Debug, Clone)]
struct Errand {
    goal: NodeId,
    /// Each step with the position from which it is taken, the next step last.
    steps: Vec<(Position, Action)>,
}

impl Policy for Greedy {
    #[inline(always)]
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let action = self.choose(view, uav);
        if !action.is_wait() {
            self.quiet_turns = 0;
        }
        action
    }

    #[inline(always)]
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.note_events(view);
        }
        loop {
            while let Some(uav) = self.to_ask.pop() {
                if view.can_ask(uav) {
                    return Some(uav);
                }
            }
            if view.idle_count() == 0 || view.waiting() == 0 {
                return None;
            }
            let node = self.to_attend.pop().or_else(|| self.take_turn(view))?;
            if view.waiting_at(node) > 0 {
                self.attend(view, node);
            }
        }
    }
}

impl Greedy {
    /// How many nodes get a turn in one instant.
    const TURNS: usize = 2;
    const SMALL_FLEET: usize = 32;
    const MOST_ERRAND_DEBT: usize = 10_000;

    /// What greedy would do, for a policy that asks the UAVs in its own order and may not follow the advice.
    #[inline]
    pub fn advise(&mut self, view: &View, uav: UavId) -> Action {
        let action = self.choose(view, uav);
        // Any other UAV that is of no use to a customer goes to refuel, so only a full one needs an errand.
        if !action.is_wait() || view.waiting() == 0 || view.uavs()[uav].position.fuel < view.scenario().tank()
        {
            return action;
        }
        (self.quiet_turns, self.turns_left) = (0, 1);
        if let Some(node) = self.take_turn(view) {
            self.attend(view, node);
            self.to_ask.clear();
        }
        if self.errands.is_empty() { action } else { self.choose(view, uav) }
    }

    #[inline(always)]
    fn choose(&mut self, view: &View, uav: UavId) -> Action {
        let (scenario, at) = (view.scenario(), view.uavs()[uav].position);
        let errand = if self.errands.is_empty() { None } else { self.errands.remove(&uav) };
        if let Some(stage) = customer_here(view, uav, at) {
            return Action::Escort(stage);
        }
        let call = nearest_call(view, uav, at);
        if let Call::Go(action) = call {
            return action;
        }
        if let Some(mut errand) = errand
            && let Some((from, action)) = errand.steps.pop()
            && from == at
            && view.waiting_at(errand.goal) > 0
        {
            self.errands.insert(uav, errand);
            return action;
        }
        let refuelling = match call {
            _ if at.fuel == scenario.tank() => None,
            Call::RefuelFor(goal) => refuel_for(view, at, goal),
            _ if at.fuel + at.fuel < scenario.tank() || scenario.network().is_station(at.node) => {
                scenario.towards_refuelling(at)
            }
            _ => None,
        };
        refuelling.unwrap_or(Action::Wait)
    }

    /// Lists the UAVs that have just finished, and the nodes where a customer has begun to wait.
    #[inline(always)]
    fn note_events(&mut self, view: &View) {
        self.to_attend.clear();
        self.instants += 1;
        self.errand_debt = self.errand_debt.saturating_sub(1);
        // A large fleet has many instants in the time of one flight, so turns at a few of them are enough.
        let (fleet, idle) = (view.uavs().len(), view.idle_count() as usize);
        let has_turns = fleet <= Self::SMALL_FLEET || idle == fleet || self.instants.is_multiple_of(8);
        self.turns_left = if has_turns { Self::TURNS } else { 0 };
        if std::mem::replace(&mut self.placed, view.placed()) != view.placed() {
            self.to_attend.extend(view.nodes_with_customers());
            self.quiet_turns = 0;
        }
        let demand = view.scenario().demand();
        for &event in view.events().iter().rev() {
            let stage = match event {
                Event::Arrived(route) => Some(demand.routes()[route].stage),
                Event::TurnedAway(_) => continue,
                Event::Finished(uav, action) => {
                    self.to_ask.push(uav);
                    view.scenario().stage_after(action)
                }
            };
            self.quiet_turns = 0;
            // With few customers the turns come to every node anyway.
            if view.nodes_with_customers().len() > self.turns_left {
                self.to_attend.extend(stage.map(|stage| demand.stages()[stage].node));
            }
        }
    }

    #[inline(always)]
    fn take_turn(&mut self, view: &View) -> Option<NodeId> {
        let nodes = view.nodes_with_customers();
        if self.quiet_turns >= nodes.len() {
            return None;
        }
        self.turns_left = self.turns_left.checked_sub(1)?;
        self.quiet_turns += 1;
        self.turn = if self.turn + 1 < nodes.len() { self.turn + 1 } else { 0 };
        Some(nodes[self.turn])
    }

    /// Lists the idle UAVs that may be the nearest to the customers at `node`.
    fn attend(&mut self, view: &View, node: NodeId) {
        let (mut unserved, needed) = (view.waiting_at(node), Need::at(view, node).leg);
        let (mut latest, mut any_hope) = (Time::ZERO, false);
        for way in view.scenario().nearby_where(node, |node| !view.uavs_at(node).is_empty()) {
            if unserved == 0 && way.time > latest {
                break;
            }
            for &id in view.uavs_at(way.node) {
                let uav = &view.uavs()[id];
                let Some(time) = time_to_come(view, id, way) else { continue };
                let able = way.is_quickest_with(uav.position.fuel - needed);
                if !able && (any_hope || uav.position.fuel == view.scenario().tank()) {
                    continue;
                }
                any_hope = true;
                if view.can_ask(id) {
                    self.to_ask.push(id);
                }
                if able && unserved > 0 {
                    unserved -= 1;
                    latest = latest.max(time);
                }
            }
        }
        self.to_ask.reverse();
        let on_its_way =
            |(&uav, errand): (&UavId, &Errand)| errand.goal == node && !view.uavs()[uav].is_idle();
        let can_afford =
            self.errand_debt < Self::MOST_ERRAND_DEBT || view.idle_count() as usize == view.uavs().len();
        if !any_hope && can_afford && !self.errands.iter().any(on_its_way) {
            self.send_errand(view, node, needed);
        }
    }

    #[cold]
    fn send_errand(&mut self, view: &View, goal: NodeId, needed: Fuel) {
        let idle = || (0..view.uavs().len()).map(UavId::new).filter(|&id| view.uavs()[id].is_idle());
        let arrived = |at: Position| at.node == goal && at.fuel >= needed;
        let visit = |label: &Label| {
            if arrived(label.at) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (labels, end) =
            search(view.scenario(), idle().map(|id| view.uavs()[id].position), |_| true, visit);
        self.errand_debt += labels.len() + view.uavs().len() / 16;
        let steps: Vec<_> = steps_back(&labels).collect();
        if end.is_break()
            && let Some(&(start, _)) = steps.last()
            && let Some(uav) = idle().find(|&id| view.uavs()[id].position == start)
        {
            self.errands.insert(uav, Errand { goal, steps });
            self.to_ask.push(uav);
            // If it has already answered, it must be asked at the next instant.
            self.quiet_turns = 0;
        }
    }
}
