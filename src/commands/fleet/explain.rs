//! The `explain` command.

use super::lineup::Lineup;
use super::suitable::optimum_mdp;
use crate::commands::kind::Kind;
use crate::commands::options::{CompareOptions, Optimum};
use crate::engine::Seed;
use crate::error::require;
use crate::fleet::{Plan, RunOptions, Scenario, Situation, explain_choices, find_losses};
use crate::progress::Progress;
use crate::report::{FleetChoices, FleetLosses, Report};
use crate::store::Document;
use crate::{Error, Result};

/// Losses vary far less than rewards do, so this share of the usual horizon is enough.
const HORIZON_SHARE: f64 = 0.1;

/// What [`explain`] is asked to do.
#[derive(Debug, Clone, Default)]
pub struct ExplainOptions {
    /// A built-in name, a file of settings or a saved policy.
    pub policy: String,
    /// The state to explain. If it is empty, the policy's losses in a run are explained.
    pub situation: Situation,
    /// The size and seed of that run.
    pub run: RunOptions,
    /// Whether to solve the scenario, so as to judge the policy by the optimum.
    pub optimum: Optimum,
}

/// Shows what a fleet's policy does in a state and why, or else where it loses against the optimum.
pub fn explain(
    document: &Document,
    options: &ExplainOptions,
    progress: &dyn Progress,
) -> Result<Box<dyn Report>> {
    let kind = Kind::of(document)?;
    require!(
        kind == Kind::Fleet,
        document.origin(),
        "is of kind `{}`, but `explain` is for fleets",
        kind.name()
    );
    let (scenario, situation) = (&Scenario::new(document)?, &options.situation);
    let usual = Plan::new(scenario, options.run)?.horizon;
    let horizon = options.run.horizon.unwrap_or(HORIZON_SHARE * usual);
    let plan = Plan::new(scenario, RunOptions { horizon: Some(horizon), ..options.run })?;
    let simulation = (*situation != Situation::default())
        .then(|| situation.arrange(scenario, Seed::new(plan.seed)))
        .transpose()?;
    if simulation.is_none() {
        optimum_mdp(scenario, options.optimum).map_err(|why| {
            Error::Input(format!(
                "losses are measured against the optimum, but {why}; to explain one state instead, use --uav"
            ))
        })?;
    }
    let optimum = if simulation.is_none() { Optimum::Always } else { options.optimum };
    let wanted =
        CompareOptions { policies: vec![options.policy.clone()], optimum, ..CompareOptions::default() };
    let lineup = Lineup::enrol(scenario, document.origin(), &wanted, false)?
        .prepare(scenario, optimum, plan.seed, progress)?;
    let (contender, exact) = (&lineup.contenders()[0], lineup.exact_table());
    let Some(simulation) = simulation else {
        let exact = exact.expect("the optimum was asked for");
        let losses = find_losses(scenario, &plan, (contender, exact), progress)?;
        return Ok(Box::new(FleetLosses::new(scenario, contender, plan, exact.solution().gain, losses)));
    };
    let unknown = "the table does not have this state, since in no run does a UAV have that much fuel there";
    require!(lineup.policy_tables().all(|table| table.covers(simulation.view())), "--uav", "{unknown}");
    let note = exact
        .filter(|table| !table.covers(simulation.view()))
        .map(|_| format!("There are no optimal values: {unknown}."));
    let uavs = if situation.uavs.is_empty() { scenario.uavs() } else { situation.uavs.len() };
    let decisions = explain_choices(simulation, uavs, contender, exact.filter(|_| note.is_none()))?;
    Ok(Box::new(FleetChoices::new(scenario, contender, situation.clone(), decisions, note)))
}
