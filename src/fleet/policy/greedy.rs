//! `greedy`: the nearest customer first.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::Policy;
use crate::engine::Time;
use crate::fleet::paths::{Label, search, steps_back};
use crate::fleet::{Action, Event, Fuel, NodeId, Position, StageId, Uav, UavId, View};

/// Serves the nearest customer, and looks no further ahead.
///
/// An idle UAV does the first of these that it can:
///
/// 1. Escort a customer who waits where it stands: the one it brought, or else the one who came first.
/// 2. Fly towards the nearest customer that its fuel allows, leaving each to the free UAVs that are nearer.
/// 3. Go on with an errand: the trip, with stops for fuel, to a customer whom no UAV could fly straight to.
/// 4. Refuel, if it is below half a tank, stands at a station, or was too short of fuel for a customer.
/// 5. Wait.
///
/// It looks only at the nodes [in sight](crate::fleet::Scenario::nearby), and asks only the UAVs that an
/// event concerns, so an event costs no more in a large fleet.
#[derive(Debug, Clone, Default)]
pub struct Greedy {
    to_ask: Vec<UavId>,
    to_attend: Vec<NodeId>,
    turn: usize,
    errands: FxHashMap<UavId, Errand>,
}

#[derive(Debug, Clone)]
struct Errand {
    goal: NodeId,
    /// Each step with the position from which it is taken, the next step last.
    steps: Vec<(Position, Action)>,
}

impl Policy for Greedy {
    #[inline]
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let at = view.uavs()[uav].position;
        let errand = if self.errands.is_empty() { None } else { self.errands.remove(&uav) };
        if let Some(stage) = customer_here(view, uav, at) {
            return Action::Escort(stage);
        }
        let mut short_of_fuel = false;
        let mut unseen = view.nodes_with_customers().len();
        for way in view.scenario().nearby(at.node) {
            if unseen == 0 {
                break;
            }
            if view.waiting_at(way.node) == 0 {
                continue;
            }
            let needed = fuel_to_serve(view, way.node);
            let able = way.is_quickest_with(at.fuel - needed);
            let short = !short_of_fuel && way.is_thriftiest && at.fuel < way.fuel + needed;
            if (able || short) && !is_left_to_others(view, way.node, needed, (way.time, uav)) {
                if able {
                    return Action::Fly(way.first);
                }
                short_of_fuel = true;
            }
            unseen -= usize::from(way.is_thriftiest);
        }
        if let Some(mut errand) = errand
            && let Some((from, action)) = errand.steps.pop()
            && from == at
            && view.waiting_at(errand.goal) > 0
        {
            self.errands.insert(uav, errand);
            return action;
        }
        let scenario = view.scenario();
        if short_of_fuel || at.fuel + at.fuel < scenario.tank() || scenario.network().is_station(at.node) {
            return scenario.towards_refuelling(at).unwrap_or(Action::Wait);
        }
        Action::Wait
    }

    #[inline]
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
            let node = self.to_attend.pop()?;
            if view.waiting_at(node) > 0 {
                self.attend(view, node);
            }
        }
    }
}

impl Greedy {
    /// Lists the UAVs that have just finished, and the nodes where a customer may need one.
    #[inline]
    fn note_events(&mut self, view: &View) {
        self.to_attend.clear();
        let (demand, waiting) = (view.scenario().demand(), view.nodes_with_customers());
        // A UAV to which a customer was left may have gone elsewhere, so every node gets a turn.
        if !waiting.is_empty() {
            self.turn = if self.turn + 1 < waiting.len() { self.turn + 1 } else { 0 };
            self.to_attend.push(waiting[self.turn]);
        }
        for &event in view.events().iter().rev() {
            let stage = match event {
                Event::Arrived(route) => Some(demand.routes()[route].stage),
                Event::TurnedAway(_) => None,
                Event::Finished(uav, action) => {
                    self.to_ask.push(uav);
                    stage_after(view, action)
                }
            };
            let node = stage.map(|stage| demand.stages()[stage].node);
            self.to_attend.extend(node.filter(|node| self.to_attend.first() != Some(node)));
        }
    }

    /// Lists the idle UAVs that may be the nearest to the customers at `node`.
    fn attend(&mut self, view: &View, node: NodeId) {
        let (mut unserved, needed) = (view.waiting_at(node), fuel_to_serve(view, node));
        let (mut latest, mut any_hope) = (Time::ZERO, false);
        for way in view.scenario().nearby(node) {
            if unserved == 0 && way.time > latest {
                break;
            }
            for &id in view.uavs_at(way.node) {
                let uav = &view.uavs()[id];
                let able = way.is_quickest_with(uav.position.fuel - needed);
                if !is_free(view, uav) || !able && (any_hope || uav.position.fuel == view.scenario().tank()) {
                    continue;
                }
                any_hope = true;
                if uav.is_idle() {
                    self.to_ask.push(id);
                }
                if able && unserved > 0 {
                    unserved -= 1;
                    latest = latest.max(way.time + view.time_left(id));
                }
            }
        }
        self.to_ask.reverse();
        if !any_hope && self.errands.values().all(|errand| errand.goal != node) {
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
        let steps: Vec<_> = steps_back(&labels).collect();
        if end.is_break()
            && let Some(&(start, _)) = steps.last()
            && let Some(uav) = idle().find(|&id| view.uavs()[id].position == start)
        {
            self.errands.insert(uav, Errand { goal, steps });
            self.to_ask.push(uav);
        }
    }
}

/// The stage of the customer who is left waiting when `action` ends.
#[inline]
fn stage_after(view: &View, action: Action) -> Option<StageId> {
    match action {
        Action::Escort(stage) => view.scenario().demand().stages()[stage].next,
        _ => None,
    }
}

/// Whether `uav` will have nobody to take on when its job ends.
#[inline]
fn is_free(view: &View, uav: &Uav) -> bool {
    stage_after(view, uav.action).is_none()
}

#[inline]
fn customer_here(view: &View, uav: UavId, at: Position) -> Option<StageId> {
    let able = |&stage: &StageId| view.scenario().fuel_to_escort(stage) <= at.fuel;
    match view.stages_waiting_at(at.node) {
        [] => None,
        &[only] => Some(only).filter(able),
        stages => {
            let brought = view.events().iter().find_map(|&event| match event {
                Event::Finished(id, action) if id == uav => stage_after(view, action),
                _ => None,
            });
            stages
                .iter()
                .copied()
                .filter(able)
                .min_by_key(|&stage| (Some(stage) != brought, view.queue(stage)[0].number))
        }
    }
}

/// The least fuel with which a UAV at `node` can escort someone who waits there.
#[inline]
fn fuel_to_serve(view: &View, node: NodeId) -> Fuel {
    let needs = view.stages_waiting_at(node).iter().map(|&stage| view.scenario().fuel_to_escort(stage));
    needs.min().unwrap_or(Fuel::UNREACHABLE)
}

/// Whether every customer at `node` has a free UAV that can get there sooner. A tie goes to a UAV that is
/// on the move, and then to the lower index.
#[inline]
fn is_left_to_others(view: &View, node: NodeId, needed: Fuel, (time, me): (Time, UavId)) -> bool {
    let mut unserved = view.waiting_at(node);
    for way in view.scenario().nearby(node).iter().take_while(|way| way.time <= time) {
        for &id in view.uavs_at(way.node) {
            let uav = &view.uavs()[id];
            if way.is_quickest_with(uav.position.fuel - needed)
                && is_free(view, uav)
                && (way.time + view.time_left(id), uav.is_idle(), id) < (time, true, me)
            {
                unserved -= 1;
                if unserved == 0 {
                    return true;
                }
            }
        }
    }
    false
}
