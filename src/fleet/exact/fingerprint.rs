//! What a saved policy remembers of the scenario that it was made for.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::TimeUnit;
use crate::fleet::scenario::checked::Scenario;
use crate::{Error, Result};

/// A scenario's numbers by name, whatever their order in its file. A key at its default is left out, so
/// that a key added to the format later changes no fingerprint.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// What settles the states and the legal actions.
    structure: Facts,
    /// What settles only how good each action is.
    parameters: Facts,
}

type Facts = BTreeMap<String, f64>;

const MOST_DIFFERENCES_NAMED: usize = 4;

impl Fingerprint {
    /// `grid` is the scenario with its fuel as the policy sees it.
    pub fn new(grid: &Scenario) -> Self {
        let (network, demand, limits) = (grid.network(), grid.demand(), grid.limits());
        let (mut structure, mut parameters) = (Facts::new(), Facts::new());
        let unless =
            |default: f64, key: &str, value: f64| (value != default).then(|| (key.to_owned(), value));
        structure.insert("fleet.uavs".into(), grid.uavs() as f64);
        structure.insert("fleet.fuel".into(), grid.tank().amount());
        structure.extend(unless(
            grid.exact_fuel_step().amount(),
            "fleet.fuel_step",
            grid.fuel_step().amount(),
        ));
        structure.extend(limits.customers.map(|most| ("limits.customers".into(), most.into())));
        structure.extend(
            network.stations().iter().map(|&node| (format!("station {}", network.node(node).id), 1.0)),
        );
        parameters.insert("fleet.refuel".into(), grid.least_refuel.mean);
        parameters.extend(unless(
            TimeUnit::default().ticks() / 1e6,
            "seconds in time_unit",
            grid.time_unit().ticks() / 1e6,
        ));
        parameters.extend(limits.queue.map(|most| ("limits.queue".into(), most.into())));
        parameters.extend(unless(0.0, "objective.waiting_cost", grid.waiting_cost()));
        parameters.extend(operations(grid));
        let samplers = &grid.samplers;
        for (job, sampler) in
            [("fly", samplers.fly), ("escort", samplers.escort), ("refuel", samplers.refuel)]
        {
            parameters.extend(sampler.spread().map(|(family, cv)| (format!("timing.{job}.{family}.cv"), cv)));
        }
        let is_forward = |from, to| network.node(from).id < network.node(to).id;
        for (id, job) in
            network.jobs().map(|id| (id, network.job(id))).filter(|(_, job)| is_forward(job.from, job.to))
        {
            let name = network.job_name(id).replace(" → ", " – ");
            structure.insert(format!("fly_fuel of {name}"), job.fly.fuel.amount());
            parameters.insert(format!("fly of {name}"), job.fly.mean);
            if let Some(escort) = job.escort {
                structure.insert(format!("escort_fuel of {name}"), escort.fuel.amount());
                parameters.insert(format!("escort of {name}"), escort.mean);
                parameters.extend(unless(1.0, &format!("reward of {name}"), job.reward));
            }
        }
        for route in demand.routes() {
            let path = demand.path(route.stage, network).join(" → ");
            *parameters.entry(format!("rate of {path}")).or_default() += route.rate;
        }
        Self { structure, parameters }
    }

    /// What differs in `scenario`, if anything, for a policy that can act anywhere.
    pub fn differences(&self, scenario: &Self) -> Option<String> {
        differences(&self.structure, &scenario.structure)
            .or_else(|| differences(&self.parameters, &scenario.parameters))
    }

    /// Fails if a policy made for `self` cannot act in `scenario`. Otherwise says what differs, if anything.
    pub fn check(&self, scenario: &Self) -> Result<Option<String>> {
        match differences(&self.structure, &scenario.structure) {
            Some(list) => Err(Error::Input(format!("was made for other states or legal actions: {list}"))),
            None => Ok(differences(&self.parameters, &scenario.parameters)),
        }
    }
}

/// What a real service adds, as far as the scenario has it.
fn operations(scenario: &Scenario) -> Facts {
    let (operations, unit) = (scenario.operations(), scenario.time_unit());
    let spread = operations.patience_timing.spread();
    let whole = [
        ("fleet.pilots", operations.pilots.map(f64::from)),
        ("fleet.refuel_per_fuel", Some(operations.refuel_per_fuel).filter(|&time| time > 0.0)),
        ("fleet.hover_fuel", operations.limits_landing.then_some(operations.hover_fuel)),
        ("patience.mean", operations.patience.map(|mean| unit.amount(mean))),
        ("patience.timing.cv", spread.map(|(_, cv)| cv)),
    ];
    let mut facts: Facts = whole.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    for node in scenario.network().graph().node_weights() {
        facts.extend(node.chargers.map(|count| (format!("chargers of {}", node.id), count.into())));
        facts.extend((!node.landing).then(|| (format!("landing at {}", node.id), 0.0)));
    }
    let rates = scenario.demand().hourly_rates().into_iter().flatten().enumerate();
    facts.extend(rates.map(|(hour, &rate)| (format!("rate at hour {hour}"), rate)));
    facts.extend(
        scenario
            .demand()
            .schedule()
            .daily_crowding()
            .map(|square| ("mean square of daily.factors".into(), square)),
    );
    facts
}

fn differences(there: &Facts, here: &Facts) -> Option<String> {
    let show = |value: Option<&f64>| value.map_or("not set".to_owned(), |&value| (value as f32).to_string());
    let keys: BTreeSet<&String> =
        there.keys().chain(here.keys()).filter(|&key| there.get(key) != here.get(key)).collect();
    // Keys of the scenario as a whole, which have a dot, explain more than those of its sections.
    let (whole, parts): (Vec<&String>, Vec<&String>) = keys.iter().partition(|key| !key.contains(' '));
    let named = whole.iter().chain(&parts).take(MOST_DIFFERENCES_NAMED);
    let mut list: Vec<String> = named
        .map(|&key| format!("{key} was {} and is {}", show(there.get(key)), show(here.get(key))))
        .collect();
    if keys.len() > list.len() {
        list.push(format!("and {} more", keys.len() - list.len()));
    }
    (!list.is_empty()).then(|| list.join("; "))
}
