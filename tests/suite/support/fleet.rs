//! Fleets, policies and runs of them.

use serde_json::{Value, json};
use skyrelay::engine::Time;
use skyrelay::fleet::{
    Action, Contender, Customer, Evaluation, FleetMdp, Greedy, Observer, Policy, PolicyResult,
    RollingHorizon, RunOptions, Scenario, Simulation, Town, TownOptions, UavId, ValueTable, View, Visit,
};
use skyrelay::mdp::Stopping;
use skyrelay::progress::Silent;

pub const REPLICATIONS: u32 = 20;

pub const TIMINGS: [&str; 4] =
    ["exponential", "deterministic", r#"{"gamma":{"cv":0.5}}"#, r#"{"lognormal":{"cv":0.8}}"#];

pub fn scenario(json: &Value, changes: &str) -> Scenario {
    Scenario::new(&super::document(json, changes)).unwrap()
}

pub fn shipped(name: &str, changes: &str) -> Scenario {
    scenario(&super::shipped_json(name), changes)
}

pub fn town_file(options: TownOptions) -> Vec<u8> {
    let mut file = Vec::new();
    Town::new(&options).unwrap().write(&mut file).unwrap();
    file
}

pub fn town(nodes: u32, uavs: u32, changes: &str) -> Scenario {
    scenario(&serde_json::from_slice(&town_file(TownOptions::new(nodes, uavs))).unwrap(), changes)
}

/// Lets `policy` decide until `end`, or until nothing more happens.
pub fn play(simulation: &mut Simulation, policy: &mut dyn Policy, end: Time) {
    simulation.play(policy, "the policy", end).unwrap();
}

/// A plain queue with one server and a mean service time of 1: the flight back is free and all but instant.
pub fn queue(rate: f64, changes: &str) -> Scenario {
    scenario(&queue_file(rate), changes)
}

pub fn queue_file(rate: f64) -> Value {
    json!({
        "version": 1, "kind": "fleet",
        "nodes": [{"id": "R", "kind": "rss"}, {"id": "B", "kind": "hp"}],
        "sections": [{"from": "R", "to": "B", "fly": 1e-6, "fly_fuel": 0, "escort": 1, "escort_fuel": 0}],
        "routes": [{"path": ["R", "B"], "rate": rate}],
        "fleet": {"uavs": 1, "fuel": 1, "refuel": 1},
    })
}

pub fn solve(scenario: &Scenario) -> ValueTable {
    FleetMdp::new(scenario).unwrap().solve(Stopping::default(), &Silent).unwrap()
}

pub fn options(horizon: f64) -> RunOptions {
    RunOptions { replications: Some(REPLICATIONS), horizon: Some(horizon), ..RunOptions::default() }
}

pub fn simulate(scenario: &Scenario, contender: &Contender, options: RunOptions) -> PolicyResult {
    Evaluation::new(scenario, options).unwrap().simulate(contender).unwrap()
}

/// The measured customers of each replication.
pub fn visits(scenario: &Scenario, contender: &Contender, options: RunOptions) -> Vec<Vec<Visit>> {
    let mut all = Vec::new();
    let mut sink = |_: &str, _, visits: &[Visit]| {
        all.push(visits.to_vec());
        Ok(())
    };
    Evaluation::new(scenario, options).unwrap().with_visits(&mut sink).simulate(contender).unwrap();
    all
}

pub fn greedy() -> Contender<'static> {
    Contender::new("greedy", |_| Greedy::default())
}

pub fn planner(scenario: &Scenario) -> RollingHorizon {
    RollingHorizon::new(scenario, &Default::default()).unwrap()
}

pub fn rolling_horizon(planner: &RollingHorizon) -> Contender<'_> {
    Contender::new("rolling-horizon", |_| planner.policy())
}

pub fn mdp(table: &ValueTable) -> Contender<'_> {
    Contender::new("mdp", |_| table.policy())
}

/// Those who have left, each with whether they got to the end of their walk.
#[derive(Default)]
pub struct Gone(pub Vec<(Customer, bool)>);

impl Observer for Gone {
    fn leaves(&mut self, _: &View, customer: &Customer, has_arrived: bool) {
        self.0.push((customer.clone(), has_arrived));
    }
}

/// A policy that is a plain function.
pub struct Rule(pub fn(&View, UavId) -> Action);

impl Policy for Rule {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        self.0(view, uav)
    }
}
