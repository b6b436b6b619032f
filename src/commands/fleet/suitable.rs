//! What suits a scenario: the policies of a default comparison, and whether its optimum is sought.

use super::learners::{self, LEARNERS};
use crate::commands::options::Optimum;
use crate::fleet::{MdpOutline, Plan, RunOptions, Scenario};
use crate::{Error, Result};

/// In the order of a default comparison.
pub(in crate::commands) const BUILT_IN: [&str; 7] =
    ["mdp", LEARNERS[0], "rolling-horizon", LEARNERS[1], LEARNERS[2], LEARNERS[3], "greedy"];

/// An MDP is solved without being asked for only if it has at most 10 to this power of states. The limit is a
/// count, so that a command does the same on every machine.
const QUICK_LOG10_STATES: f64 = 8.0;

/// The customers for whom `rolling-horizon` plans in a few minutes.
const MOST_PLANNED_CUSTOMERS: f64 = 2e6;

/// The MDP that gives the scenario's optimum, or why that cannot be known or is not to be sought.
pub(super) fn optimum_mdp(scenario: &Scenario, wanted: Optimum) -> Result<MdpOutline> {
    let outline = MdpOutline::new(scenario)?;
    let simplified = outline.simplifications();
    match wanted {
        _ if !simplified.is_empty() => Err(Error::Input(format!("in the MDP {}", simplified.join(" and ")))),
        Optimum::Never => Err(Error::Input("--optimum is `never`".into())),
        Optimum::Auto => if_quick(outline, "--optimum always"),
        Optimum::Always => outline.check_fit().map(|()| outline),
    }
}

/// The built-in policies that suit, and why each other does not.
pub(super) fn default_policies(scenario: &Scenario, run: RunOptions) -> (Vec<String>, Vec<String>) {
    let (mut chosen, mut notes) = (Vec::new(), Vec::new());
    for name in BUILT_IN {
        let objection = match name {
            "mdp" => MdpOutline::new(scenario)
                .and_then(|outline| if_quick(outline, "--policy mdp"))
                .err()
                .map(|why| why.to_string()),
            "rolling-horizon" => is_slow_to_plan(scenario, run).then(|| {
                "it would take long for so many customers; ask for it with --policy rolling-horizon".into()
            }),
            _ => learners::objection(name, scenario),
        };
        match objection {
            Some(why) => notes.push(format!("Left out {name}: {why}.")),
            None => chosen.push(name.to_owned()),
        }
    }
    (chosen, notes)
}

fn is_slow_to_plan(scenario: &Scenario, run: RunOptions) -> bool {
    let time = Plan::new(scenario, run)
        .map_or(0.0, |plan| f64::from(plan.replications) * (plan.warmup + plan.horizon));
    scenario.demand().rate() * time > MOST_PLANNED_CUSTOMERS
}

/// Fails if the MDP is solved only when `option` asks for it, or not at all.
fn if_quick(outline: MdpOutline, option: &str) -> Result<MdpOutline> {
    if outline.size().log10_states <= QUICK_LOG10_STATES {
        return outline.check_fit().map(|()| outline);
    }
    let advice = if outline.fits() { format!("; ask for it with {option}") } else { String::new() };
    Err(Error::Input(format!("the MDP has {}{advice}", outline.size())))
}
