use serde_json::{Value, json};

use super::construction::Construction;
use super::neighbourhood::{Neighbourhood, Occasion};
use super::objective::Objective;
use super::policy::RollingHorizon;
use super::problem::{Plan, Problem, Walker};
use super::search::Search;
use super::settings::RollingHorizonSettings;
use crate::engine::{Seed, Time};
use crate::fleet::model::ids::StageId;
use crate::fleet::policy::greedy::Greedy;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::observer::Observer;
use crate::fleet::simulation::queues::Customer;
use crate::fleet::simulation::run::Simulation;
use crate::fleet::simulation::view::View;
use crate::store::{Document, Override};

fn shipped(name: &str, changes: &str) -> Scenario {
    let changes: Vec<Override> = changes.split_whitespace().map(|change| change.parse().unwrap()).collect();
    Scenario::new(&Document::read(format!("scenarios/{name}.json")).unwrap().with(&changes).unwrap()).unwrap()
}

/// The least cost over every sequence of steps.
fn enumerate(objective: &Objective, view: &View, state: &Problem) -> f64 {
    let mut least = objective.omission_cost(state);
    for walker in (0..state.walkers.len()).filter(|&walker| state.walkers[walker].orders > 0) {
        for flyer in 0..state.flyers.len() {
            objective.steps(view, state, (flyer, walker), |step| {
                let mut next = state.clone();
                next.take(&step);
                least = least.min(step.cost + enumerate(objective, view, &next));
            });
        }
    }
    least
}

#[test]
fn the_search_agrees_with_plain_enumeration() {
    for name in ["line", "star", "ring"] {
        let scenario = shipped(name, "fleet.uavs=3");
        let settings = RollingHorizonSettings { work_limit: 1_000_000, customers: 3, ..Default::default() };
        let (objective, mut greedy) = (Objective::new(&scenario, &settings), Greedy::default());
        let (mut simulation, mut compared) = (Simulation::new(&scenario, Seed::new(1)), 0);
        while compared < 40 {
            let uav = simulation.next_turn(&mut greedy, Time::NEVER).unwrap();
            let (view, mut neighbourhood) = (simulation.view(), Neighbourhood::default());
            let centre = view.uavs()[uav].position.node;
            let occasion = Occasion { centre, uav: Some(uav), also: None, reliefs_due: &[Time::ZERO; 3] };
            neighbourhood.gather(&objective, view, &occasion);
            let (problem, mut plan) = (&neighbourhood.problem, Plan::default());
            if (2..=3).contains(&problem.walkers.len()) {
                Construction::default().build(&objective, view, problem, &mut plan);
                assert!(Search::new(&objective).improve(view, problem, &mut plan));
                let least = enumerate(&objective, view, problem);
                assert!(
                    (plan.cost - least).abs() < 2.0,
                    "{name}: {} against {least} for {problem:?}",
                    plan.cost
                );
                compared += 1;
            }
            let action = greedy.decide(view, uav);
            simulation.apply(uav, action).unwrap();
        }
    }
}

/// How many have finished each route.
struct Finished(Vec<u32>);

impl Observer for Finished {
    fn leaves(&mut self, _: &View, customer: &Customer, _: bool) {
        self.0[customer.route] += 1;
    }
}

/// Returns how many finish each route, and the share of plans that reach the work limit.
fn run(scenario: &Scenario) -> (Vec<u32>, f64) {
    let shared = RollingHorizon::new(scenario, &RollingHorizonSettings::default()).unwrap();
    let (mut policy, finished) = (shared.policy(), Finished(vec![0; scenario.demand().routes().len()]));
    let mut simulation = Simulation::observed(scenario, Seed::new(3), finished);
    simulation.play(&mut policy, "rolling-horizon", scenario.time_unit().time(3_000.0)).unwrap();
    let limited = policy.counters()[0];
    (simulation.observer().0.clone(), limited.count as f64 / limited.out_of as f64)
}

/// Six stations in a row, a tank apart, with a walk at each end, and an isolated node.
fn chain(uavs: u32, timing: &str, reward: f64, limits: &Value) -> Scenario {
    let mut nodes: Vec<_> = (0..6).map(|n| json!({"id": format!("R{n}"), "kind": "rss"})).collect();
    nodes.extend(["A", "B", "alone"].map(|id| json!({"id": id, "kind": "hp"})));
    let hop = |n| json!({"from": format!("R{n}"), "to": format!("R{}", n + 1), "fly": 1, "fly_fuel": 7.3});
    let mut sections: Vec<_> = (0..5).map(hop).collect();
    sections.push(json!({"from": "R0", "to": "A", "fly": 1, "escort": 2.1, "reward": reward}));
    sections.push(json!({"from": "R5", "to": "B", "fly": 1, "escort": 2, "fly_fuel": 0, "reward": 0}));
    let routes = json!([
        {"path": ["R0", "A", "R0", "A"], "rate": 0.3},
        {"path": ["R5", "B"], "rate": 0.05},
        {"path": ["R0", "A"], "rate": 0},
    ]);
    let file = json!({
        "version": 1, "kind": "fleet", "timing": timing, "nodes": nodes, "sections": sections, "routes": routes,
        "fleet": {"uavs": uavs, "fuel": 7.5, "refuel": 2}, "limits": limits,
    });
    Scenario::new(&Document::new("chain", file.to_string())).unwrap()
}

#[test]
fn customers_many_stations_away_are_served_even_for_no_reward() {
    for uavs in [1, 2, 7] {
        for (timing, reward) in [("exponential", 1.0), ("deterministic", 0.0)] {
            for limits in [json!({}), json!({"customers": 1}), json!({"queue": 2})] {
                let (finished, _) = run(&chain(uavs, timing, reward, &limits));
                assert!(finished[0] > 5 && finished[1] > 5, "{uavs} {timing} {limits}: {finished:?}");
            }
        }
    }
}

#[test]
fn only_large_plans_reach_the_work_limit() {
    assert_eq!(run(&shipped("ring", "")).1, 0.0);
    assert!(run(&shipped("campus", "")).1 > 0.5);
}

#[test]
fn a_bad_setting_is_named() {
    let settings = RollingHorizonSettings { orders: 0, ..Default::default() };
    let error = RollingHorizon::new(&shipped("line", ""), &settings).unwrap_err();
    assert_eq!(error.to_string(), "orders: must be from 1 to 16, not 0");
}

#[test]
fn a_wait_weighs_more_the_higher_the_waiting_cost() {
    let cost_of_a_wait = |waiting_cost: f64| {
        let scenario = shipped("star", &format!("objective.waiting_cost={waiting_cost}"));
        let walker =
            Walker { stage: StageId::new(0), ready: Time::ZERO, pace: None, orders: 1, is_overdue: false };
        Objective::new(&scenario, &Default::default()).waiting_cost(walker, scenario.time_unit().time(5.0))
    };
    assert!([0.0, 0.05, 0.5].map(cost_of_a_wait).is_sorted_by(|low, high| low < high));
}
