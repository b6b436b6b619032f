//! What a policy does in one state, and what it makes of the alternatives.

use serde::Serialize;

use crate::Result;
use crate::engine::{Seed, Time};
use crate::error::require;
use crate::fleet::exact::table::ValueTable;
use crate::fleet::measure::contender::Contender;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::run::Simulation;
use crate::fleet::simulation::view::View;

/// One idle UAV's decision, taken after those before it.
#[derive(Debug, Clone, Serialize)]
pub struct Decision {
    /// Its index.
    pub uav: usize,
    /// Where it stands.
    pub node: String,
    /// Its fuel.
    pub fuel: f64,
    /// What the policy tells it to do first.
    pub action: String,
    /// All that it may do.
    pub alternatives: Vec<Alternative>,
}

/// A legal action. Each value is given less the best of its kind, so the best is 0.
#[derive(Debug, Clone, Serialize)]
pub struct Alternative {
    /// The action, in words.
    pub action: String,
    /// The policy's own value, if it has one.
    pub value: Option<f64>,
    /// The value under the best play, in reward, where the optimum is known.
    pub optimal_value: Option<f64>,
}

/// Lets `contender` decide in the state of `simulation`, and explains each idle one of the first `uavs`.
pub fn explain_choices(
    mut simulation: Simulation,
    uavs: usize,
    contender: &Contender,
    optimum: Option<&ValueTable>,
) -> Result<Vec<Decision>> {
    let explained = |view: &View, uav: UavId| uav.index() < uavs && view.can_ask(uav);
    let any_idle = (0..uavs).any(|uav| explained(simulation.view(), UavId::new(uav)));
    require!(any_idle, "--uav", "every UAV that is described has a job, so there is nothing to decide");
    let policy = contender.policy(Seed::new(0).stream());
    let mut explainer = Explainer { policy, uavs, optimum, decisions: Vec::new() };
    simulation.play(&mut explainer, contender.name(), Time::TICK)?;
    let Explainer { mut policy, mut decisions, .. } = explainer;
    let unasked = (0..uavs).map(UavId::new).filter(|&uav| explained(simulation.view(), uav));
    decisions
        .extend(unasked.map(|uav| decision(simulation.view(), uav, Action::Wait, &mut *policy, optimum)));
    Ok(decisions)
}

/// A policy, with a record of what it decides for the first so many UAVs.
struct Explainer<'a> {
    policy: Box<dyn Policy + 'a>,
    uavs: usize,
    optimum: Option<&'a ValueTable>,
    decisions: Vec<Decision>,
}

impl Policy for Explainer<'_> {
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        self.policy.next_uav(view, last)
    }

    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let action = self.policy.decide(view, uav);
        if uav.index() < self.uavs && view.can_ask(uav) && view.check(uav, action).is_ok() {
            self.decisions.push(decision(
                view,
                uav,
                view.first_step(uav, action),
                &mut *self.policy,
                self.optimum,
            ));
        }
        action
    }
}

fn decision(
    view: &View,
    uav: UavId,
    action: Action,
    policy: &mut dyn Policy,
    optimum: Option<&ValueTable>,
) -> Decision {
    let (scenario, at) = (view.scenario(), view.uavs()[uav].position);
    let (own, optimal) =
        (policy.appraise(view, uav), optimum.map(|table| table.appraise(view, uav)).unwrap_or_default());
    let behind = |values: &[(Action, f64)], action| {
        let best = values.iter().map(|&(_, value)| value).reduce(f64::max)?;
        values.iter().find(|&&(other, _)| other == action).map(|(_, value)| value - best)
    };
    let alternative = |action| Alternative {
        action: scenario.describe(action),
        value: behind(&own, action),
        optimal_value: behind(&optimal, action),
    };
    let action = if action.is_wait() { Action::Wait } else { action };
    let mut open: Vec<_> = view.legal_jobs(uav).map(|(job, _)| job).chain([Action::Wait]).collect();
    if !open.contains(&action) {
        open.insert(0, action);
    }
    Decision {
        uav: uav.index(),
        node: scenario.network().node(at.node).id.clone(),
        fuel: at.fuel.amount(),
        action: scenario.describe(action),
        alternatives: open.into_iter().map(alternative).collect(),
    }
}
