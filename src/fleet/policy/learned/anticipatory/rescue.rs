//! Sends a UAV to whoever the network has left waiting too long, so that nobody waits for ever.

use std::collections::VecDeque;

use super::network::ValueNetwork;
use super::planner::Planner;
use crate::engine::Time;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::{Action, Departure};
use crate::fleet::simulation::approach::Approach;
use crate::fleet::simulation::asking::Counter;
use crate::fleet::simulation::uav::Event;
use crate::fleet::simulation::view::View;

/// A customer is overdue after this many typical legs, times the root of 1 plus [`GRACE_UNDER_LOAD`] times
/// the number waiting for each UAV. Under a root, the limit falls behind the waits of a growing queue.
const GRACE: f64 = 3.5;
const GRACE_UNDER_LOAD: f64 = 50.0;
/// So that an overloaded fleet keeps most of its pace.
const UAVS_TO_A_MISSION: usize = 5;
/// How many of the nearest UAVs a rescuer is chosen from.
const NEAREST: usize = 4;
/// How many watches are tried in one lull. Those that no UAV can reach pile up, and go to the back.
const MOST_TRIED: usize = 16;

#[derive(Debug, Clone)]
pub(super) struct Rescue {
    /// In ticks.
    grace: f64,
    /// The oldest first.
    watches: VecDeque<Watch>,
    missions: Vec<Mission>,
    pub counter: Counter,
}

#[derive(Debug, Clone)]
struct Mission {
    uav: UavId,
    watch: Watch,
}

/// Someone began to wait at a stage.
#[derive(Debug, Clone, Copy)]
struct Watch {
    since: Time,
    stage: StageId,
    /// The number of the customer who was then last in the queue.
    last: u64,
}

impl Watch {
    #[inline]
    fn is_open(&self, view: &View) -> bool {
        view.queue(self.stage).front().is_some_and(|first| first.number <= self.last)
    }
}

impl Rescue {
    pub fn new(leg_ticks: f64) -> Self {
        let counter = Counter {
            key: "overdue",
            phrase: "of its escorts were for a customer who was overdue, and overrode the network",
            count: 0,
            out_of: 0,
        };
        Self { grace: GRACE * leg_ticks, watches: VecDeque::new(), missions: Vec::new(), counter }
    }

    /// Notes that someone has begun to wait at `stage`.
    #[inline]
    pub fn watch(&mut self, view: &View, stage: StageId) {
        self.watches.extend(view.queue(stage).back().map(|last| Watch {
            since: view.now(),
            stage,
            last: last.number,
        }));
        self.counter.out_of += 1;
    }

    /// Sends for the longest waiting, if they are overdue, and answers for the UAVs on a mission.
    #[inline]
    pub fn steer(&mut self, network: &ValueNetwork, view: &View, planner: &mut Planner) {
        let fleet = view.uavs().len();
        if let Some(Watch { since, .. }) = self.longest(view) {
            let load = f64::from(view.waiting()) / fleet as f64;
            let grace = self.grace * (1.0 + GRACE_UNDER_LOAD * load).sqrt();
            if (view.now() - since).ticks() as f64 > grace
                && self.missions.len() < fleet.div_ceil(UAVS_TO_A_MISSION)
            {
                self.send(view, planner);
            }
        }
        if !self.missions.is_empty() {
            self.lead(network, view, planner);
        }
    }

    /// With every UAV idle no event may ever come, so the longest waiting is sent for at once.
    pub fn break_lull(&mut self, network: &ValueNetwork, view: &View, planner: &mut Planner) {
        for _ in 0..self.watches.len().min(MOST_TRIED) {
            if self.longest(view).is_none() || !self.missions.is_empty() {
                break;
            }
            self.send(view, planner);
        }
        self.lead(network, view, planner);
    }

    #[inline]
    fn longest(&mut self, view: &View) -> Option<Watch> {
        while self.watches.pop_front_if(|watch| !watch.is_open(view)).is_some() {}
        self.watches.front().copied()
    }

    #[cold]
    fn send(&mut self, view: &View, planner: &Planner) {
        let (scenario, watch @ Watch { stage, .. }) = (view.scenario(), self.watches[0]);
        let goal = view.need(stage);
        let has_customer =
            |uav: UavId| view.brought_by(uav).or(scenario.stage_after(view.uavs()[uav].action)).is_some();
        let is_free = |&uav: &UavId| {
            !has_customer(uav)
                && !planner.has_answered(uav)
                && self.missions.iter().all(|mission| mission.uav != uav)
        };
        let near = scenario.nearby(goal.node).iter().filter(|way| way.is_thriftiest).flat_map(|way| {
            let able = move |&uav: &UavId| view.uavs()[uav].position.fuel >= way.fuel + goal.least;
            view.uavs_at(way.node)
                .iter()
                .copied()
                .filter(is_free)
                .filter(able)
                .map(|uav| (way.time + view.time_left(uav), uav))
        });
        let nearest = near.take(NEAREST).min().map(|(_, uav)| uav);
        let mut free = (0..view.uavs().len()).map(UavId::new).filter(is_free).peekable();
        if nearest.is_none() && free.peek().is_none() {
            return;
        }
        self.watches.pop_front();
        let soonest = || free.filter_map(|uav| Some((approach(view, uav, stage)?.time, uav))).min();
        match nearest.or_else(|| soonest().map(|(_, uav)| uav)) {
            Some(uav) => self.missions.push(Mission { uav, watch }),
            // No UAV that is free now can get there, but another may be later.
            None => self.watches.push_back(Watch { since: view.now(), ..watch }),
        }
    }

    fn lead(&mut self, network: &ValueNetwork, view: &View, planner: &mut Planner) {
        let scenario = view.scenario();
        // A UAV that has just landed with a customer keeps its pilot.
        let goes_on = |event: &&Event| matches!(**event, Event::Finished(_, job) if scenario.stage_after(job).is_some());
        let promised = view.events().iter().filter(goes_on).count() as u32;
        self.missions.retain(|&Mission { uav, watch }| {
            if !watch.is_open(view) || planner.waiting(view, watch.stage) == 0 {
                return false;
            }
            if !view.uavs()[uav].is_idle() || planner.has_answered(uav) {
                return true;
            }
            // While it lacked a pilot, the network may have had it do something else.
            let Some(Approach { action, .. }) = approach(view, uav, watch.stage) else {
                self.watches.push_front(watch);
                return false;
            };
            let step =
                if action.is_wait() { Action::Escort(watch.stage) } else { view.first_step(uav, action) };
            if step.is_flight()
                && !view.uavs()[uav].activity.is_aloft()
                && planner.free_pilots(view) <= promised
            {
                return true;
            }
            planner.order(network, view, uav, step);
            self.counter.count += u64::from(action.is_wait());
            !action.is_wait()
        });
    }
}

/// How `uav` gets to `stage` after its job, with the fuel for one section.
fn approach(view: &View, uav: UavId, stage: StageId) -> Option<Approach> {
    let (from, need) = (view.when_free(uav), view.need(stage));
    let (now, need) = (Departure { delay: Time::ZERO, ..from }, need.barely());
    let approach = view.approach_from(now, need).or_else(|| view.approach_by_charger(uav, now, need))?;
    Some(Approach { time: from.delay + approach.time, ..approach })
}
