//! What a comparison of a fleet's policies finds, in a few sentences.

use crate::engine::TimeUnit;
use crate::fleet::{PolicyResult, Service};
use crate::report::text::{figure, gap, percent};
use crate::report::verdict::in_words;
use crate::study::{FleetComparison, Measure};

/// What a policy's customers get, in a sentence after a space.
fn service(policy: &PolicyResult, unit: TimeUnit) -> String {
    let Service { wait, customers, .. } = &policy.service;
    let Some(mean) = wait.mean.filter(|_| !policy.overloaded) else { return String::new() };
    let lost = match customers.lost() {
        0 => String::new(),
        lost => format!(", and {} are not served", percent(Some(lost as f64 / customers.arrived as f64), 1)),
    };
    format!(" Its customers wait {} {unit} on average{lost}.", figure(Some(mean.mean), 3))
}

pub(super) fn sentence(FleetComparison { comparison, verdict, .. }: &FleetComparison) -> String {
    let unit = comparison.time_unit;
    let best =
        comparison.policies.iter().find(|policy| policy.name == verdict.best).expect("it is one of them");
    let finding = if verdict.measure == Measure::Wait {
        let finding = in_words(verdict, |wait| format!("has a mean wait of {wait} {unit}"));
        format!("Everyone is served and the best rewards are level, so waits decide. {finding}")
    } else {
        in_words(verdict, |rate| format!("earns {rate} per {unit}")) + &service(best, unit)
    };
    let distance = match comparison.optimum {
        Some(optimum) if best.gap.is_some() => {
            format!("Its gap to the optimum is {}.", gap(best.gap, best.reward_rate, Some(optimum.middle())))
        }
        Some(_) => "The optimum is about 0.".into(),
        None => "The optimum is not known.".into(),
    };
    let warnings = [
        (best.overloaded, " But the fleet is overloaded: its queues grow without bound."),
        (best.stalled, " But it stalls."),
        (!best.neglected_routes.is_empty(), " But it leaves some customers waiting for good."),
    ];
    let warning = warnings.into_iter().find_map(|(holds, words)| holds.then_some(words)).unwrap_or_default();
    format!("{finding} {distance}{warning}")
}
