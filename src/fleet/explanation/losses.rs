//! The kinds of decision on which a policy loses against the optimum.
//!
//! A decision loses the best action's optimal value less its own. In the long run those losses add up to the
//! policy's distance from the optimal reward rate. A long order counts as one decision at each node on its way.

use std::collections::BTreeMap;

use serde::Serialize;

use super::situation::Situation;
use crate::Result;
use crate::engine::{Seed, Time};
use crate::experiment::{evaluation_seeds, replicate};
use crate::fleet::exact::table::ValueTable;
use crate::fleet::measure::contender::Contender;
use crate::fleet::measure::plan::Plan;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::course::Part;
use crate::fleet::simulation::run::Simulation;
use crate::progress::{Progress, Task};
use crate::stats::Estimate;

/// A policy's losses, in reward for each unit of time.
#[derive(Debug, Clone, Serialize)]
pub struct Losses {
    /// All together.
    pub total: Estimate,
    /// The costliest first.
    pub kinds: Vec<Loss>,
}

/// One kind of decision.
#[derive(Debug, Clone, Serialize)]
pub struct Loss {
    /// Where customers wait, as the UAV sees it.
    pub when: &'static str,
    /// What the policy does.
    pub does: &'static str,
    /// What is best.
    pub should: &'static str,
    /// How often, for each unit of time.
    pub rate: f64,
    /// The reward lost, for each unit of time.
    pub loss: f64,
    /// The state in which it lost most, with the UAV that decided first.
    pub costliest: Situation,
    #[serde(skip)]
    most: f64,
}

type Ledger = BTreeMap<[&'static str; 3], Loss>;

/// Runs `contender` on the plan, and weighs each decision by `optimum`, an exact table of the scenario.
pub fn find_losses(
    scenario: &Scenario,
    plan: &Plan,
    (contender, optimum): (&Contender, &ValueTable),
    progress: &dyn Progress,
) -> Result<Losses> {
    let task = Task::begin(progress, &format!("Weighing the decisions of {}", contender.name()));
    let (mut all, mut totals) = (Ledger::new(), Vec::new());
    let run = |seed| weigh_run(scenario, plan, (contender, optimum), seed);
    replicate(evaluation_seeds(plan.seed), 0..plan.replications, run, |ledger| {
        totals.push(ledger.values().fold(0.0, |sum, kind| sum + kind.loss) / plan.horizon);
        for (key, kind) in ledger {
            let sum = all.entry(key).or_insert_with(|| Loss { rate: 0.0, loss: 0.0, ..kind.clone() });
            (sum.rate, sum.loss) = (sum.rate + kind.rate, sum.loss + kind.loss);
            if kind.most > sum.most {
                (sum.most, sum.costliest) = (kind.most, kind.costliest);
            }
        }
        task.reach(totals.len() as f64 / f64::from(plan.replications))
    })?;
    let time = plan.horizon * f64::from(plan.replications);
    let mut kinds: Vec<Loss> = all
        .into_values()
        .map(|kind| Loss { rate: kind.rate / time, loss: kind.loss / time, ..kind })
        .collect();
    kinds.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    Ok(Losses { total: Estimate::of(totals).expect("there are replications"), kinds })
}

fn weigh_run(
    scenario: &Scenario,
    plan: &Plan,
    (contender, optimum): (&Contender, &ValueTable),
    seed: Seed,
) -> Result<Ledger> {
    let (mut simulation, mut policy) =
        (Simulation::new(scenario, seed), contender.policy(seed.named("policy").stream()));
    let (unit, mut ledger, mut now) = (scenario.time_unit(), Ledger::new(), Time::ZERO);
    let start: Time = unit.time(plan.warmup);
    let idle = |from| Part { from, action: Action::Wait, ends: Time::NEVER };
    let fleet = || (0..scenario.uavs()).map(UavId::new);
    let mut parts: Vec<Part> = fleet().map(|uav| idle(scenario.start(uav))).collect();
    loop {
        simulation.play(&mut *policy, contender.name(), now + Time::TICK)?;
        let view = simulation.view();
        let queue = |stage| std::iter::repeat_n(stage, view.queue(stage).len());
        let mut customers: Vec<StageId> = view.stages_waiting().flat_map(queue).collect();
        let is_free = |uav: &UavId| parts[*uav].action.is_wait() || parts[*uav].ends <= now;
        let next: Vec<_> = fleet().filter(is_free).map(|uav| (uav, view.part_at(uav, now))).collect();
        for &(uav, part) in &next {
            parts[uav] = idle(part.from);
            customers.extend(part.action.escorted().map(|(stage, _)| stage));
        }
        let state = |parts: &[Part], customers: &[StageId]| {
            optimum.state_of(scenario, parts.iter().copied(), customers.iter().copied())
        };
        for &(uav, part) in next.iter().filter(|(_, part)| !part.action.is_wait()) {
            if now >= start {
                let values = optimum.appraise_in(&state(&parts, &customers), uav);
                let taken = values
                    .iter()
                    .find(|&&(other, _)| other == part.action)
                    .expect("the table has every legal job");
                note(
                    &mut ledger,
                    (scenario, &parts, &customers),
                    uav,
                    *taken,
                    best_of(&values).expect("it may wait"),
                );
            }
            parts[uav] = part;
            let escorted = customers.iter().position(|&stage| part.action == Action::Escort(stage));
            escorted.map(|place| customers.remove(place));
        }
        let resting = state(&parts, &customers);
        let idle = fleet().filter(|&uav| now >= start && parts[uav].action.is_wait());
        let starts = idle.filter_map(|uav| Some((uav, best_of(&optimum.appraise_in(&resting, uav)[1..])?)));
        if let Some((uav, best)) = starts.max_by(|a, b| a.1.1.total_cmp(&b.1.1)) {
            note(
                &mut ledger,
                (scenario, &parts, &customers),
                uav,
                (Action::Wait, optimum.running_value(&resting)),
                best,
            );
        }
        let next_node = parts.iter().map(|part| part.ends).fold(Time::NEVER, Time::min);
        let next = next_node.min(policy.next_review().max(now + Time::TICK));
        now = if simulation.next_instant(next) { simulation.view().now() } else { next };
        if now >= start + unit.time(plan.horizon) {
            return Ok(ledger);
        }
    }
}

fn best_of(values: &[(Action, f64)]) -> Option<(Action, f64)> {
    values.iter().copied().reduce(|a, b| if b.1 > a.1 { b } else { a })
}

fn note(
    ledger: &mut Ledger,
    (scenario, parts, customers): (&Scenario, &[Part], &[StageId]),
    uav: UavId,
    (taken, value): (Action, f64),
    (best, best_value): (Action, f64),
) {
    let loss = best_value - value;
    if loss <= 0.0 {
        return;
    }
    let is_here = |&stage: &StageId| scenario.demand().stages()[stage].node == parts[uav].from.node;
    let when = match customers {
        [] => "nobody waits",
        _ if customers.iter().any(is_here) => "a customer waits here",
        _ => "a customer waits elsewhere",
    };
    let words = |action| match action {
        Action::Escort(_) => ["escorts", "escort", "escort another"],
        Action::Fly(_) => ["flies", "fly", "fly another way"],
        Action::Refuel => ["refuels", "refuel", "refuel"],
        _ => ["waits", "wait", "wait"],
    };
    let (does, should) = (words(taken)[0], words(best)[1 + usize::from(words(taken) == words(best))]);
    let blank =
        || Loss { when, does, should, rate: 0.0, loss: 0.0, costliest: Situation::default(), most: 0.0 };
    let kind = ledger.entry([when, does, should]).or_insert_with(blank);
    (kind.rate, kind.loss) = (kind.rate + 1.0, kind.loss + loss);
    if loss > kind.most {
        (kind.most, kind.costliest) = (loss, Situation::of(scenario, parts, customers));
        kind.costliest.uavs.swap(0, uav.index());
    }
}
