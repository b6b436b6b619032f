//! Trips outside the plan, which see that nobody is left for ever.
//!
//! An errand may go any distance and refuel any number of times, and ends by escorting its customer.

use std::ops::ControlFlow;

use super::model::Model;
use crate::engine::Time;
use crate::fleet::paths::{Label, search, steps_back};
use crate::fleet::{Action, StageId, UavId, View};

#[derive(Debug)]
struct Errand {
    uav: UavId,
    stage: StageId,
    /// The next one last.
    jobs: Vec<Action>,
    is_overdue: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Attention {
    /// When the stage was last served, or an overdue errand was last tried.
    last: Time,
    /// Whether a search has failed since it was last served.
    is_cut_off: bool,
}

/// The errands under way, and the attention that each stage has had.
#[derive(Debug)]
pub(super) struct Errands {
    running: Vec<Errand>,
    stages: Vec<Attention>,
    patience: Time,
    /// No stage is overdue before this.
    next_review: Time,
}

impl Errands {
    pub fn new(model: &Model) -> Self {
        Self {
            running: Vec::new(),
            stages: vec![Attention::default(); model.scenario.demand().stages().len()],
            patience: Time::nearest(model.settings.patience * model.cycle),
            next_review: Time::ZERO,
        }
    }

    pub fn employs(&self, uav: UavId) -> bool {
        self.running.iter().any(|errand| errand.uav == uav)
    }

    /// How many of the customers at `stage` an errand is fetching.
    pub fn claims(&self, stage: StageId) -> usize {
        self.running.iter().filter(|errand| errand.stage == stage).count()
    }

    pub fn is_cut_off(&self, stage: StageId) -> bool {
        self.stages[stage].is_cut_off
    }

    pub fn note_escort(&mut self, stage: StageId, now: Time) {
        self.stages[stage] = Attention { last: now, is_cut_off: false };
    }

    /// Sends a UAV to the stage that has gone unserved longest, if that is too long. One goes at a time.
    pub fn review(&mut self, view: &View) {
        if view.now() < self.next_review || self.running.iter().any(|errand| errand.is_overdue) {
            return;
        }
        let since = |stage: StageId| self.stages[stage].last.max(view.queue(stage)[0].waiting_since);
        let longest = view.stages_waiting().map(|stage| (since(stage), stage)).min();
        self.next_review = longest.map_or(view.now(), |(since, _)| since) + self.patience;
        if let Some((_, stage)) = longest.filter(|_| self.next_review <= view.now()) {
            self.stages[stage].last = view.now();
            self.running.retain(|errand| errand.stage != stage);
            let fleet: Vec<_> = (0..view.uavs().len()).map(UavId::new).collect();
            self.send(view, stage, &fleet, true);
        }
    }

    /// Sends whichever of `uavs` is nearest to an unclaimed customer at `stage`, if any can get there.
    #[cold]
    pub fn send(&mut self, view: &View, stage: StageId, uavs: &[UavId], is_overdue: bool) -> Option<UavId> {
        let (scenario, position) = (view.scenario(), |&uav: &UavId| view.uavs()[uav].position);
        let visit = |label: &Label| match scenario.transition(label.at, Action::Escort(stage)) {
            Ok(_) => ControlFlow::Break(()),
            Err(_) => ControlFlow::Continue(()),
        };
        let (labels, end) = search(scenario, uavs.iter().map(position), |_| true, visit);
        self.stages[stage].is_cut_off = end.is_continue();
        let arrival = labels.last().filter(|_| end.is_break())?.at;
        let start = steps_back(&labels).last().map_or(arrival, |(from, _)| from);
        let uav = *uavs.iter().find(|uav| position(uav) == start)?;
        let approach = steps_back(&labels).map(|(_, action)| action);
        let jobs = std::iter::once(Action::Escort(stage)).chain(approach).collect();
        self.running.retain(|errand| errand.uav != uav);
        self.running.push(Errand { uav, stage, jobs, is_overdue });
        Some(uav)
    }

    /// Adds the next job of every idle UAV that is on an errand.
    pub fn advance(&mut self, view: &View, jobs: &mut Vec<(UavId, Action)>) {
        self.running.retain_mut(|errand| {
            if view.uavs()[errand.uav].is_idle() {
                jobs.extend(errand.jobs.pop().map(|job| (errand.uav, job)));
            }
            !errand.jobs.is_empty()
        });
    }
}
