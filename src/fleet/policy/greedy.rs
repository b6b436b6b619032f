//! `greedy`: the nearest customer first.

use super::news::News;
use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Need};
use crate::fleet::simulation::approach::Approach;
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::view::View;
use crate::fleet::travel::flight::Flight;

/// So many of the nearest nodes with customers are weighed, since the very nearest may be another UAV's.
const NEAREST: usize = 3;
/// A queue comes first when it has gone unserved so many times as long as a nearer customer will have been there.
const OVERDUE_FACTOR: f64 = 10.0;
/// What a hand-off counts as, in refuelling times.
const HANDOFF_REFUELLINGS: f64 = 0.3;

/// Serves the nearest customer, and does not think of those yet to come.
///
/// A UAV that comes free escorts a customer where it is. Or else it goes to the one whom it can reach soonest,
/// unless others will be there sooner. Or else it is [at leisure](View::at_leisure). A customer who begins to wait
/// gets the UAV that can be there soonest. It is all read from the view, so any asker can take its advice.
#[derive(Debug, Clone, Default)]
pub struct Greedy {
    news: News,
    /// The action for the UAV that has been named for a customer.
    called: Option<Action>,
    nearest: Vec<Flight>,
    offers: Vec<(Approach, StageId)>,
    /// The UAVs to which customers have been left in one decision, each with its time.
    others: Vec<(UavId, Time)>,
}

impl Policy for Greedy {
    #[inline(always)]
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.news.read(view);
        }
        self.called = None;
        self.news.next_uav(view).or_else(|| {
            loop {
                let node = self.news.nodes.pop()?;
                if view.unanswered().contains(node)
                    && view.has_free_uavs()
                    && let Some(uav) = self.call(view, node)
                {
                    return Some(uav);
                }
            }
        })
    }

    #[inline(always)]
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let order = view.escort_here(uav).or(self.called.take()).or_else(|| self.choose(view, uav));
        order.unwrap_or_else(|| view.at_leisure(uav))
    }
}

impl Greedy {
    /// Names the UAV that can set out for `node` soonest, unless busy ones will be there before it.
    #[inline(never)]
    fn call(&mut self, view: &View, node: NodeId) -> Option<UavId> {
        let (stage, mut best) = (view.hardest_stage_at(node), (Time::NEVER, None));
        let (need, unanswered) = (view.need(stage), view.unanswered_at(node) as usize);
        self.others.clear();
        view.search_uavs(node, unanswered, Time::NEVER, |uav, _| {
            match bid(view, uav, stage, need).filter(|bid| bid.time < best.0) {
                Some(bid)
                    if view.can_order(uav)
                        && (bid.action != Action::Wait || view.escort_here(uav).is_some()) =>
                {
                    best = (bid.time, Some((uav, bid.action)))
                }
                Some(bid) => self
                    .others
                    .insert(self.others.partition_point(|&(_, time)| time <= bid.time), (uav, bid.time)),
                None => {}
            }
            self.others.get(unanswered - 1).map_or(best.0, |&(_, time)| time.min(best.0)) - Time::TICK
        });
        let sooner = self.others.iter().filter(|&&(_, time)| time <= best.0).count();
        let from_afar = || {
            view.soonest_from_afar(stage)
                .filter(|&uav| view.can_ask(uav))
                .and_then(|uav| Some((uav, bid(view, uav, stage, need)?.action)))
        };
        let (uav, action) =
            best.1.or_else(|| (sooner == 0 && view.idle_count() > 0).then(from_afar).flatten())?;
        (sooner < unanswered).then(|| {
            self.news
                .nodes
                .extend(Some(view.uavs()[uav]).filter(|uav| uav.is_inbound()).map(|uav| uav.position.node));
            self.news.nodes.extend(Some(node).filter(|_| !action.is_wait() && unanswered > 1));
            self.called = Some(action);
            uav
        })
    }

    /// The way to the best of the nearest customers, or to the one who has waited far longer.
    #[inline(always)]
    fn choose(&mut self, view: &View, uav: UavId) -> Option<Action> {
        if view.unanswered().is_empty() {
            return None;
        }
        let (scenario, oldest) = (view.scenario(), view.stages_by_neglect().next()?);
        scenario.travel().find_nearest(
            view.uavs()[uav].position.node,
            view.unanswered(),
            NEAREST,
            &mut self.nearest,
        );
        let stages = self.nearest.iter().map(|flight| view.hardest_stage_at(flight.node));
        let offer = |stage| Some((bid(view, uav, stage, view.need(stage))?, stage));
        self.offers.clear();
        self.offers.extend(stages.chain(self.nearest.is_empty().then_some(oldest)).filter_map(offer));
        self.offers.sort_by_key(|(approach, _)| approach.time);
        self.others.clear();
        self.others.push((uav, Time::ZERO));
        let &(approach, stage) = self
            .offers
            .iter()
            .find(|(approach, stage)| !is_left_to(&mut self.others, view, *stage, approach.time))?;
        let is_passed_over = is_overdue(view, oldest, stage, approach.time)
            && view.unanswered().contains(view.need(oldest).node);
        Some(
            is_passed_over.then(|| offer(oldest)).flatten().map_or(approach, |(approach, _)| approach).action,
        )
    }
}

/// Whether those at `oldest` have gone unserved many times as long as a customer at `stage` will be there.
#[inline(always)]
fn is_overdue(view: &View, oldest: StageId, stage: StageId, approach: Time) -> bool {
    let neglect = |stage| view.now() - view.neglected_since(stage);
    neglect(oldest)
        > (neglect(stage) + approach + view.scenario().demand().stages()[stage].walk.time)
            .scaled(OVERDUE_FACTOR)
}

/// Whether each customer at `stage`'s node has a UAV that is there within `time`, and not yet among `others`.
#[inline(always)]
fn is_left_to(others: &mut Vec<(UavId, Time)>, view: &View, stage: StageId, time: Time) -> bool {
    let need = view.need(stage);
    let mut unserved = view.unanswered_at(need.node);
    if unserved == 0 || (unserved as usize) > view.uavs().len() - others.len() {
        return unserved == 0;
    }
    view.search_uavs(need.node, unserved as usize + others.len(), time, |uav, _| {
        let is_sooner = |bid: &Approach| (bid.time, !view.uavs()[uav].is_inbound()) < (time, true);
        if others.iter().all(|&(other, _)| other != uav)
            && let Some(bid) = bid(view, uav, stage, need).filter(is_sooner)
        {
            others.push((uav, bid.time));
            unserved -= 1;
        }
        if unserved == 0 { Time::ZERO - Time::TICK } else { time }
    });
    unserved == 0
}

/// How `uav` would get to `stage`. The time includes the price of a hand-off. That of a UAV that cannot set out
/// yet grows with the customer's wait, since it may well go to another.
#[inline(never)]
fn bid(view: &View, uav: UavId, stage: StageId, need: Need) -> Option<Approach> {
    let (state, need, scenario) = (&view.uavs()[uav], view.need_of(uav, stage, need), view.scenario());
    if !view.has_pilot(uav) || state.hands_off_at.is_some() {
        return None;
    }
    let in_part = |from| {
        let approach = view.approach_from(from, need.barely())?;
        Some(Approach {
            time: approach.time + scenario.refuel().time.scaled(HANDOFF_REFUELLINGS),
            ..approach
        })
    };
    let goal = state.position.node;
    if state.is_inbound() && view.waiting_at(goal) > 0 {
        // It turns only to someone who is nearer than its own customer, whose wait so far counts against that.
        let turn = view.approach_from(view.departure(uav)?, need.barely())?;
        let may_turn = goal != need.node && turn.time < view.time_left(uav);
        let robbed = view.now() - view.neglected_since(view.hardest_stage_at(goal));
        return Some(Approach { time: turn.time + robbed, ..turn })
            .filter(|_| may_turn && !is_overdue(view, view.hardest_stage_at(goal), stage, turn.time));
    }
    let mut best = view.approach(uav, need);
    if best.is_none() && state.action != Action::Refuel {
        let now = view.departure(uav);
        let later =
            || in_part(view.when_free(uav)).map(|approach| Approach { action: Action::Wait, ..approach });
        let stop = now.filter(|_| state.is_idle()).and_then(|from| view.approach_by_charger(uav, from, need));
        best = now.map_or_else(later, in_part).into_iter().chain(stop).min_by_key(|approach| approach.time);
    }
    let is_promise = best?.action.is_wait() && !state.is_idle() && !state.is_inbound();
    let doubt = if is_promise { view.now() - view.queue(stage)[0].waiting_since } else { Time::ZERO };
    best.map(|approach| Approach { time: approach.time + doubt, ..approach })
}
