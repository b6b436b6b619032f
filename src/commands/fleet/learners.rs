//! The learners of a fleet, by name.

use crate::Result;
use crate::commands::policy_source::Settings;
use crate::fleet::{Learner, Scenario, TableSettings};
use crate::mdp::learning::{LinearSettings, Target};

pub(in crate::commands) const LEARNERS: [&str; 4] =
    ["anticipatory", Target::Best.name(), Target::Taken.name(), "linear"];

/// Beyond these sizes of fleet, one decision is lost in the noise of the others'.
const MOST_UAVS_FOR_TABLES: usize = 4;
const MOST_UAVS_FOR_LINEAR: usize = 20;

/// The learner of one of these names.
pub(in crate::commands) fn read(name: &str, settings: &Settings) -> Result<Learner> {
    match Target::named(name) {
        Some(target) => settings.read(|settings| Learner::Table(target, settings).checked()),
        None if name == "anticipatory" => settings.read(|settings| Learner::Anticipatory(settings).checked()),
        None => settings.read(|settings| Learner::Linear(settings).checked()),
    }
}

/// Why a default comparison or sweep leaves out the policy `name`, if it is a learner that does not suit.
pub(in crate::commands) fn objection(name: &str, scenario: &Scenario) -> Option<String> {
    let most = match name {
        "anticipatory" => usize::MAX,
        "linear" => MOST_UAVS_FOR_LINEAR,
        _ => Target::named(name).map(|_| MOST_UAVS_FOR_TABLES)?,
    };
    if let Err(why) = scenario.check_is_sections_only() {
        return Some(why.to_string());
    }
    if name == "anticipatory" && scenario.demand().period().is_some() {
        return Some("it trains on steady demand, and this scenario's varies".into());
    }
    if scenario.has_long_walks() {
        return Some(format!(
            "it seldom beats greedy where walks average over {} sections",
            Scenario::LONG_WALK
        ));
    }
    (scenario.uavs() > most).then(|| format!("it seldom beats greedy with over {most} UAVs"))
}

/// The learner with the fewer steps that a default comparison can afford.
pub(super) fn on_a_budget(learner: Learner, scenario: &Scenario) -> Learner {
    match learner {
        Learner::Table(target, settings) => {
            Learner::Table(target, TableSettings { steps: 12_000_000, ..settings })
        }
        Learner::Linear(settings) if scenario.uavs() <= MOST_UAVS_FOR_TABLES => {
            Learner::Linear(LinearSettings { steps: 3_000_000, ..settings })
        }
        Learner::Linear(_) | Learner::Anticipatory(_) => learner,
    }
}
