//! The policy trait, and the one loop that asks.

use super::observer::Observer;
use super::run::Simulation;
use super::view::View;
use crate::engine::Time;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::{Action, Illegal};
use crate::{Error, Result};

/// Decides what UAVs do. The policy gives orders, and the simulator checks them and carries them out.
///
/// A policy is made anew for each replication, so whatever it remembers stays within one run.
pub trait Policy {
    /// What `uav` does now. It is idle, unless [`next_uav`](Self::next_uav) has named a busy one.
    fn decide(&mut self, view: &View, uav: UavId) -> Action;

    /// Which UAV to ask next; with `None` the rest go on waiting.
    ///
    /// It is called after every instant's events with `last` as `None`, even if no UAV is idle, and again
    /// after each answer with the UAV that gave it. It may name only a UAV that [`View::can_order`]. By
    /// default it names every idle UAV [in order](View::next_to_ask).
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        view.next_to_ask(last)
    }

    /// When it next wants to be asked, even if nothing happens by then. It is called when `next_uav` has no more to name.
    fn next_review(&self) -> Time {
        Time::NEVER
    }

    /// What it takes the actions of the idle `uav` to be worth, for `explain`. Only their differences count.
    /// Actions that it has no value for are left out, as by default all are.
    fn appraise(&mut self, _view: &View, _uav: UavId) -> Vec<(Action, f64)> {
        Vec::new()
    }

    /// Counts that the report should give as shares, such as how often a search was cut short.
    fn counters(&self) -> Vec<Counter> {
        Vec::new()
    }
}

/// How often something happened to a policy, out of how many chances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counter {
    /// Its key in JSON, such as `work_limit_reached`.
    pub key: &'static str,
    /// Words that follow a percentage, such as `of its plans reached the work limit`.
    pub phrase: &'static str,
    /// How often it happened.
    pub count: u64,
    /// How often it could have.
    pub out_of: u64,
}

impl<P: Policy + ?Sized> Policy for Box<P> {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        (**self).decide(view, uav)
    }

    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        (**self).next_uav(view, last)
    }

    fn next_review(&self) -> Time {
        (**self).next_review()
    }

    fn appraise(&mut self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        (**self).appraise(view, uav)
    }

    fn counters(&self) -> Vec<Counter> {
        (**self).counters()
    }
}

/// Has every idle UAV asked, for a caller that answers by itself.
struct ByHand;

impl Policy for ByHand {
    fn decide(&mut self, _: &View, _: UavId) -> Action {
        Action::Wait
    }
}

/// A decision that is due, and what happened since the one before.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    /// The idle UAV to decide for.
    pub uav: UavId,
    /// Rewards less waiting costs.
    pub reward: f64,
    /// The time that passed.
    pub elapsed: Time,
}

impl<O: Observer> Simulation<'_, O> {
    /// Runs on until `policy` names a UAV. `None` if it names none at any instant before `end`.
    #[inline(always)]
    pub fn next_turn<P: Policy + ?Sized>(&mut self, policy: &mut P, end: Time) -> Option<UavId> {
        loop {
            if !self.is_all_asked {
                self.asked = policy.next_uav(&self.view, self.asked);
                self.is_all_asked = self.asked.is_none();
                if self.asked.is_some() {
                    return self.asked;
                }
            }
            let review = policy.next_review().max(self.view.now + Time::TICK);
            if !self.next_instant(end.min(review + Time::TICK)) {
                if review >= end {
                    return None;
                }
                self.begin_instant(review);
            }
        }
    }

    /// Runs to the next decision: each idle UAV [in order](View::next_to_ask), after each instant's events. A UAV that
    /// gets no answer waits. `None` if nothing will ever happen again.
    #[inline]
    pub fn advance(&mut self) -> Option<Step> {
        let (before, then) = (self.totals, self.view.now);
        let uav = self.next_turn(&mut ByHand, Time::NEVER)?;
        Some(Step {
            uav,
            reward: self.totals.reward_since(&before, self.view.scenario),
            elapsed: self.view.now - then,
        })
    }

    /// Lets `policy` decide at the present instant, and at every later one before `end`. An error calls it `name`.
    #[inline(always)]
    pub fn play<P: Policy + ?Sized>(&mut self, policy: &mut P, name: &str, end: Time) -> Result<()> {
        while let Some(uav) = self.next_turn(policy, end) {
            if !self.view.can_order(uav) {
                return Err(illegal(&self.view, name, uav, None));
            }
            let action = policy.decide(&self.view, uav);
            if let Err(why) = self.apply(uav, action) {
                return Err(illegal(&self.view, name, uav, Some((action, why))));
            }
        }
        Ok(())
    }
}

impl View<'_> {
    /// The first idle UAV that can be asked, after `after` or else from the start. They come in index order, but where
    /// pilots are limited, those that have just finished come first, so that none loses its pilot in mid-walk.
    #[inline]
    pub fn next_to_ask(&self, after: Option<UavId>) -> Option<UavId> {
        if self.scenario.operations().pilots.is_some() {
            return self.next_with_finished_first(after);
        }
        self.uavs_after(after).find(|&uav| self.can_ask(uav))
    }

    #[inline]
    fn uavs_after(&self, after: Option<UavId>) -> impl Iterator<Item = UavId> {
        (after.map_or(0, |uav| uav.index() + 1)..self.uavs.len()).map(UavId::new)
    }

    fn next_with_finished_first(&self, after: Option<UavId>) -> Option<UavId> {
        let others = |after| {
            self.uavs_after(after).find(|&uav| self.can_ask(uav) && self.finished().all(|other| other != uav))
        };
        match after
            .map_or(Some(0), |after| self.finished().position(|uav| uav == after).map(|place| place + 1))
        {
            Some(asked) => {
                self.finished().skip(asked).find(|&uav| self.can_ask(uav)).or_else(|| others(None))
            }
            None => others(after),
        }
    }
}

#[cold]
fn illegal(view: &View, policy: &str, uav: UavId, refusal: Option<(Action, Illegal)>) -> Error {
    let scenario = view.scenario();
    let who = match view.uavs().get(uav.index()) {
        Some(state) => {
            let (node, fuel) = (&scenario.network().node(state.position.node).id, state.position.fuel);
            match view.departure(uav).filter(|_| !state.is_idle()) {
                Some(from) => {
                    format!("UAV {}, busy up to {node} and now with {} fuel,", uav.index(), from.fuel)
                }
                None => format!("UAV {}, at {node} with {fuel} fuel,", uav.index()),
            }
        }
        None => format!("UAV {}", uav.index()),
    };
    let (what, why) = match refusal {
        None => ("be asked".to_owned(), view.check(uav, Action::Wait).expect_err("it cannot be asked")),
        Some((action, Illegal::Unknown)) => (format!("do {action:?}"), Illegal::Unknown),
        Some((action, why)) => (scenario.describe(action), why),
    };
    Error::IllegalAction {
        policy: policy.to_owned(),
        time: scenario.time_unit().amount(view.now()),
        reason: format!("{who} cannot {what}: {why}"),
    }
}
