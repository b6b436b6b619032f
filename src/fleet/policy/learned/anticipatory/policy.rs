//! Acting on the network.

use super::network::ValueNetwork;
use super::planner::{Occasion, Planner};
use super::rescue::Rescue;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::asking::{Counter, Policy};
use crate::fleet::simulation::uav::Event;
use crate::fleet::simulation::view::View;

/// After so many jobs for each UAV that served nobody, the fleet rests. Where customers are rare, flying in
/// circles costs too little for the network to tell it from resting.
const MOST_AIMLESS_JOBS: usize = 16;
const MOST_OFFERS: usize = 3;

/// Keeps a planner's field in step with a simulation, and finds the UAVs that each instant concerns.
#[derive(Debug, Clone, Default)]
pub(super) struct Follower {
    pub planner: Planner,
    pub occasions: Vec<Occasion>,
    turn: usize,
    /// The jobs that have ended since a customer came or was escorted.
    aimless_jobs: usize,
}

impl Follower {
    /// Begins a plan, with the instant's events in the field.
    #[inline]
    pub fn follow(&mut self, network: &ValueNetwork, view: &View) {
        self.planner.begin();
        self.occasions.clear();
        for &event in view.events() {
            let occasion = match event {
                Event::Arrived(route) => {
                    self.planner.arrive(network, view.scenario().demand().routes()[route].stage)
                }
                Event::Finished(uav, job) => self.planner.finish(network, view, uav, job),
                Event::GaveUp(route) => {
                    self.planner.leave(network, view.scenario().demand().routes()[route].stage)
                }
                // No UAV that follows the network hovers, so none is recalled.
                Event::TurnedAway(_) | Event::Docked(_) | Event::Recalled(_) => continue,
            };
            let is_aimless = matches!(event, Event::Finished(_, Action::Fly(_) | Action::Refuel));
            self.aimless_jobs = if is_aimless { self.aimless_jobs + 1 } else { 0 };
            self.occasions.push(occasion);
        }
    }

    /// Begins a plan on a state that did not come about by events alone.
    fn begin_anew(&mut self, network: &ValueNetwork, view: &View) {
        self.aimless_jobs = 0;
        self.occasions.clear();
        self.planner.begin();
        self.planner.field.fill(network, view);
    }

    /// Plans for the UAVs near the instant's events, and for one more in rotation.
    #[inline]
    pub fn answer(&mut self, network: &ValueNetwork, view: &View) {
        if self.aimless_jobs > MOST_AIMLESS_JOBS * view.uavs().len() {
            for uav in self.occasions.iter().filter_map(|occasion| occasion.freed) {
                let at = view.uavs()[uav].position;
                if view.scenario().must_hover(at.node) && !self.planner.has_answered(uav) {
                    self.planner.order(network, view, uav, view.scenario().towards_landing(at));
                }
            }
            return;
        }
        for &occasion in &self.occasions {
            self.planner.answer(network, view, occasion);
        }
        if view.free_pilots().is_some() {
            self.offer_pilots(network, view);
        }
        self.turn = if self.turn + 1 < view.uavs().len() { self.turn + 1 } else { 0 };
        if view.uavs()[self.turn].is_idle() {
            self.planner.consider(network, view, UavId::new(self.turn));
        }
    }

    /// A pilot who is free can serve anywhere, so the customers who came first are answered again.
    #[cold]
    fn offer_pilots(&mut self, network: &ValueNetwork, view: &View) {
        if self.planner.free_pilots(view) == 0 {
            return;
        }
        let mut stages: Vec<_> = view.stages_waiting().collect();
        stages.sort_unstable_by_key(|&stage| view.queue(stage)[0].number);
        for stage in stages.into_iter().take(MOST_OFFERS) {
            let node = view.scenario().demand().stages()[stage].node;
            self.planner.answer(network, view, Occasion { node, freed: None, customer: Some(stage) });
        }
    }
}

/// The share by which a wait of a typical leg's time raises the bonus for an escort. It shortens the longest waits.
const URGENCY: f64 = 0.4;

/// `anticipatory`. Every UAV of the fleet must follow it.
#[derive(Debug, Clone)]
pub(in crate::fleet::policy::learned) struct Anticipatory<'a> {
    network: &'a ValueNetwork,
    follower: Follower,
    rescue: Rescue,
    /// How many customers had been placed at the last instant, if there was one.
    placed: Option<u64>,
    /// How much of the plan has been handed over.
    handed: usize,
}

impl<'a> Anticipatory<'a> {
    pub fn new(network: &'a ValueNetwork) -> Self {
        let (mut follower, leg_ticks) = (Follower::default(), network.layout.leg_ticks);
        follower.planner.urgency = (URGENCY / leg_ticks) as f32;
        Self { network, follower, rescue: Rescue::new(leg_ticks), placed: None, handed: 0 }
    }

    #[inline]
    fn plan(&mut self, view: &View) {
        let Self { network, follower, rescue, .. } = self;
        let is_in_step = self.placed.replace(view.placed()) == Some(view.placed());
        if is_in_step {
            follower.follow(network, view);
            let new_waits = follower.occasions.iter().filter_map(|occasion| occasion.customer);
            new_waits.for_each(|stage| rescue.watch(view, stage));
        } else {
            follower.begin_anew(network, view);
            for stage in view.stages_waiting() {
                view.queue(stage).iter().for_each(|_| rescue.watch(view, stage));
            }
        }
        // A UAV on a mission must be answered for before the network can send it elsewhere.
        rescue.steer(network, view, &mut follower.planner);
        if !is_in_step {
            let idle = (0..view.uavs().len()).map(UavId::new).filter(|&uav| view.uavs()[uav].is_idle());
            idle.for_each(|uav| follower.planner.consider(network, view, uav));
        }
        follower.answer(network, view);
        if follower.planner.plan.is_empty() && view.idle_count() as usize == view.uavs().len() {
            rescue.break_lull(network, view, &mut follower.planner);
        }
        self.handed = 0;
    }
}

impl Policy for Anticipatory<'_> {
    #[inline]
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        if last.is_none() {
            self.plan(view);
        }
        self.follower.planner.plan.get(self.handed).map(|&(uav, _)| uav)
    }

    #[inline]
    fn decide(&mut self, _: &View, _: UavId) -> Action {
        self.handed += 1;
        self.follower.planner.plan[self.handed - 1].1
    }

    fn appraise(&mut self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        let (mut planner, mut values) = (Planner::default(), vec![(Action::Wait, 0.0)]);
        planner.urgency = self.follower.planner.urgency;
        planner.field.fill(self.network, view);
        planner.weigh_jobs(self.network, view, view.uavs()[uav].position, true, |choice| {
            values.push((choice.action, f64::from(choice.appeal) * self.network.layout.reward));
        });
        values
    }

    fn counters(&self) -> Vec<Counter> {
        vec![self.rescue.counter]
    }
}
