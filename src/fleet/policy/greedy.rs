//! `greedy`: the nearest customer first.

use super::news::News;
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Need};
use crate::fleet::simulation::approach::Approach;
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::uav::Activity;
use crate::fleet::simulation::view::View;
use crate::fleet::travel::flight::Flight;

pub(crate) static P: std::sync::LazyLock<Vec<f64>> = std::sync::LazyLock::new(|| {
    std::env::var("G")
        .unwrap_or("3,10,0.5,0.5,0.3,0,0,0,0,0".into())
        .split(',')
        .map(|x| x.parse().unwrap())
        .collect()
});

#[derive(Debug, Clone, Default)]
pub struct Greedy {
    news: News,
    /// The node for which the UAV that is being asked was named.
    attended: Option<NodeId>,
    nearest: Vec<Flight>,
    offers: Vec<(Approach, StageId)>,
    counted: Vec<UavId>,
}

impl Policy for Greedy {
    #[inline(always)]
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let attended = self.attended.take();
        let order =
            view.has_pilot(uav).then(|| escort_here(view, uav).or_else(|| self.answer(view, uav, attended)));
        if let Some(Some(order)) = order
            && !order.is_wait()
        {
            self.news.nodes.extend(attended);
            if view.uavs()[uav].is_inbound() { self.news.nodes.push(view.uavs()[uav].position.node); }
            let goal = match order { Action::FlyTo(node, _) => Some(node), Action::EscortFor(..) => Some(view.uavs()[uav].position.node), _ => None };
            if P[12] > 0.0 && let Some(goal) = goal && view.unanswered_at(goal) == 0 {
                self.news.uavs.extend(view.uavs_at(goal).iter().copied().filter(|&other| other != uav && view.uavs()[other].is_inbound()).max_by_key(|&other| view.time_left(other)));
            }
        }
        order.flatten().unwrap_or_else(|| view.at_leisure(uav))
    }

    #[inline(always)]
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.news.read(view);
        }
        if let Some(uav) = self.news.next_uav(view) {
            return Some(uav);
        }
        while let Some(node) = self.news.nodes.pop() {
            if view.unanswered_at(node) > 0
                && let Some(uav) = soonest_free(view, node)
            {
                self.attended = Some(node);
                return Some(uav);
            }
        }
        None
    }
}

impl Greedy {
    #[inline(always)]
    fn answer(&mut self, view: &View, uav: UavId, attended: Option<NodeId>) -> Option<Action> {
        let set = if P[10] > 0.0 { view.nodes_with_calls() } else { view.unanswered() };
        if set.is_empty() {
            return None;
        }
        let scenario = view.scenario();
        let here = view.uavs()[uav].position.node;
        scenario.travel().find_nearest(here, set, P[0] as usize, &mut self.nearest);
        let approach = |stage| offer(view, uav, stage, view.need(stage), true);
        let nodes = self.nearest.iter().map(|flight| flight.node);
        self.offers.clear();
        for node in nodes.clone().chain(attended.filter(|&n| nodes.clone().all(|other| other != n))) {
            if view.waiting_at(node) == 0 { continue; }
            let stage = hardest_stage(view, node);
            self.offers.extend(approach(stage).map(|approach| (approach, stage)));
        }
        self.offers.sort_by_key(|(approach, _)| approach.time);
        self.counted.clear();
        self.counted.push(uav);
        let best = self.offers.iter().copied().find(|&(approach, stage)| !is_left_to_others(view, &mut self.counted, stage, approach.time));
        let waited = |stage| view.now() - view.queue(stage)[0].waiting_since;
        let oldest = view.stages_by_neglect().next()?;
        let is_overdue = best.is_none_or(|(best, stage)| waited(oldest) > (waited(stage) + best.time + scenario.demand().stages()[stage].walk.time).scaled(P[1]));
        if is_overdue && view.unanswered_at(scenario.demand().stages()[oldest].node) > 0 && (best.is_some() || self.nearest.is_empty())
            && let Some(approach) = approach(oldest)
            && (best.is_some() || !is_left_to_others(view, &mut self.counted, oldest, approach.time))
        {
            return Some(approach.action);
        }
        best.map(|(approach, _)| approach.action)
    }
}

#[inline(always)]
fn offer(view: &View, uav: UavId, stage: StageId, need: Need, may_stop: bool) -> Option<Approach> {
    let (need, state) = (view.need_of(uav, stage, need), &view.uavs()[uav]);
    let penalty = view.scenario().refuel().time.scaled(P[4]);
    let fined = |approach: Approach| if approach.fuel < need.wanted { Approach { time: approach.time + penalty.scaled(P[8]), ..approach } } else { approach };
    let whole = view.approach(uav, need).map(fined);
    if whole.is_some_and(|whole| whole.fuel >= need.wanted) || !state.is_idle() && state.action == Action::Refuel {
        return whole;
    }
    let from = view.when_free(uav);
    let part = whole.or_else(|| view.approach_from(from, Need { wanted: need.least, ..need }).map(|a| Approach { time: a.time + penalty, ..a }));
    let part = part.map(|a| if state.is_idle() { a } else { Approach { action: Action::Wait, ..a } });
    let part = if P[13] > 0.0 && state.activity == Activity::Flying { view.departure(uav).and_then(|from| view.approach_from(from, Need { wanted: need.least, ..need })).map(|a| Approach { time: a.time + penalty, ..a }).into_iter().chain(part).min_by_key(|a| a.time) } else { part };
    let stop = ((may_stop || P[9] > 0.0) && (state.is_idle() || P[9] > 1.0 && !state.is_inbound())).then(|| view.approach_by_charger(uav, from, need).map(fined)).flatten();
    let stop = stop.map(|a| if state.is_idle() { a } else { Approach { action: Action::Wait, ..a } });
    if false && part.is_some() && stop.is_some_and(|stop| stop.action == Action::RefuelAt(state.position.node) && stop.fuel >= need.wanted) { return Some(Approach{ time: part?.time, ..stop? }); }
    part.into_iter().chain(stop).min_by_key(|approach| approach.time)
}

#[inline(always)]
fn hardest_stage(view: &View, node: NodeId) -> StageId {
    match view.stages_waiting_at(node) {
        &[only] => only,
        stages if P[6] > 0.0 => {
            *stages.iter().min_by_key(|&&stage| view.scenario().fuel_to_finish(stage)).expect("someone waits")
        }
        stages => {
            *stages.iter().max_by_key(|&&stage| view.scenario().fuel_to_finish(stage)).expect("someone waits")
        }
    }
}

#[inline(always)]
fn escort_here(view: &View, uav: UavId) -> Option<Action> {
    let node = view.uavs()[uav].position.node;
    if view.waiting_at(node) == 0 {
        return None;
    }
    let from =
        view.departure(uav).filter(|from| from.spot.node() == Some(node) && from.delay == Time::ZERO)?;
    let (fuel, brought) = (from.fuel - view.scenario().launch(from).fuel, view.brought_by(uav));
    let rank = |&stage: &StageId| {
        let need = view.need_of(uav, stage, view.need(stage));
        let hands_off = fuel < need.wanted;
        let may = !hands_off || view.uavs()[uav].is_idle() && (view.unanswered_at(node) > 0 || P[7] > 0.0);
        (fuel >= need.least && may)
            .then(|| (hands_off, Some(stage) != brought, view.queue(stage)[0].number, stage))
    };
    view.stages_waiting_at(node)
        .iter()
        .filter_map(rank)
        .min()
        .map(|(.., stage)| Action::escort_all_the_way(stage))
}

#[inline(always)]
fn time_to_come(view: &View, uav: UavId, stage: StageId, need: Need, may_stop: bool) -> Option<Time> {
    let state = &view.uavs()[uav];
    if state.is_inbound() && view.waiting_at(state.position.node) > 0 && !(P[10] > 0.0 && state.position.node == need.node) || view.scenario().stage_after(state.action).is_some() {
        return None;
    }
    let approach = offer(view, uav, stage, need, may_stop)?;
    let waited = view.now() - view.queue(stage)[0].waiting_since;
    let time = approach.time + if approach.action.is_wait() && !state.is_idle() && !state.is_inbound() { waited.scaled(P[5]) } else { Time::ZERO };
    Some(if state.activity == Activity::Escorting { time - view.time_left(uav).scaled(P[3]) } else { time })
}

#[inline(always)]
fn is_left_to_others(view: &View, counted: &mut Vec<UavId>, stage: StageId, time: Time) -> bool {
    let need = view.need(stage);
    let mut unanswered = if P[10] > 0.0 { view.waiting_at(need.node) } else { view.unanswered_at(need.node) };
    view.search_uavs(need.node, time, |uav, _| {
        let is_sooner = |theirs| (theirs, !view.uavs()[uav].is_inbound()) < (time, true);
        if !counted.contains(&uav) && time_to_come(view, uav, stage, need, false).is_some_and(is_sooner) {
            unanswered -= 1;
            counted.push(uav);
        }
        if unanswered == 0 { Time::ZERO - Time::TICK } else { time }
    });
    unanswered == 0
}

#[inline(always)]
fn soonest_free(view: &View, node: NodeId) -> Option<UavId> {
    let stage = hardest_stage(view, node);
    let need = view.need(stage);
    let (mut best, mut any_hope) = ((Time::NEVER, None), false);
    view.search_uavs(node, Time::NEVER, |uav, _| {
        let state = &view.uavs()[uav];
        if !state.is_inbound() && view.can_order(uav) && view.has_pilot(uav) {
            let time = time_to_come(view, uav, stage, need, true);
            best = time.filter(|&time| time < best.0).map_or(best, |time| (time, Some(uav)));
        } else if P[11] > 0.0 && state.is_inbound() && view.can_order(uav) && state.position.node != node && let Some(a) = view.departure(uav).and_then(|from| view.approach_from(from, Need { wanted: need.least, ..need })) && a.time < view.time_left(uav) && a.time < best.0 {
            best = (a.time, Some(uav));
        } else {
            any_hope = true;
        }
        best.0 - Time::TICK
    });
    if best.1.is_none() && !any_hope {
        return view.soonest_from_afar(stage).filter(|&uav| view.can_order(uav));
    }
    best.1
}
