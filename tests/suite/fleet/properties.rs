//! What must hold on every scenario, tried on random ones.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use skyrelay::engine::{Seed, Time};
use skyrelay::fleet::{Action, Contender, Evaluation, Event, Policy, RunOptions, Simulation, UavId};

use crate::support::fleet::{
    Gone, REPLICATIONS, TIMINGS, greedy, mdp, options, planner, rolling_horizon, scenario, simulate, solve,
};
use crate::support::noise;
use crate::support::random_fleet::{RandomPolicy, random_fleet, random_operations};

/// Steps random fleets under the random policy. `check` sees each instant, with a memory that lasts one run.
fn at_every_instant<M: Default>(check: impl Fn(&Simulation<Gone>, &mut M, u64)) {
    for seed in 0..200 {
        let changes = format!("timing={} {}", TIMINGS[seed as usize % 4], random_operations(seed / 4));
        let fleet = scenario(&random_fleet(seed), &format!("{changes} fleet.uavs={}", 1 + seed % 3));
        let mut simulation = Simulation::observed(&fleet, Seed::new(seed), Gone::default());
        let (mut policy, mut memory) = (RandomPolicy(Seed::new(seed).stream()), M::default());
        for _ in 0..1_000 {
            while let Some(uav) = simulation.view().next_to_ask(None) {
                let action = policy.decide(simulation.view(), uav);
                simulation.apply(uav, action).unwrap();
            }
            simulation.observer_and_view().0.0.clear();
            assert!(simulation.next_instant(Time::NEVER));
            check(&simulation, &mut memory, seed);
        }
    }
}

#[test]
fn time_never_goes_back_and_deadlines_are_kept() {
    at_every_instant(|simulation, before: &mut i64, seed| {
        let now = simulation.view().now();
        assert!(now.ticks() > std::mem::replace(before, now.ticks()), "seed {seed}");
        for event in simulation.view().events() {
            if let Event::Finished(_, Action::WaitUntil(deadline)) = *event {
                assert_eq!(deadline, now, "seed {seed}");
            }
        }
    });
}

#[test]
fn no_uav_is_stranded() {
    at_every_instant(|simulation, (): &mut (), seed| {
        let fleet = simulation.view().scenario();
        for position in simulation.view().uavs().iter().map(|uav| uav.position) {
            let (mut open, mut seen) = (vec![position], BTreeSet::from([position]));
            while let Some(from) = open.pop() {
                open.extend(fleet.moves(from).map(|(_, step)| step.end).filter(|&end| seen.insert(end)));
                if fleet.network().is_station(from.node) {
                    break;
                }
            }
            assert!(seen.iter().any(|end| fleet.network().is_station(end.node)), "seed {seed}");
            assert!((0.0..=fleet.tank().amount()).contains(&position.fuel.amount()), "seed {seed}");
        }
    });
}

#[test]
fn no_customer_is_lost_or_doubled() {
    at_every_instant(|simulation, (inside, arrivals): &mut (BTreeSet<u64>, u64), seed| {
        let view = simulation.view();
        for event in
            view.events().iter().filter(|event| matches!(event, Event::Arrived(_) | Event::TurnedAway(_)))
        {
            inside.extend(matches!(event, Event::Arrived(_)).then_some(*arrivals));
            *arrivals += 1;
        }
        assert!(
            simulation.observer().0.iter().all(|(customer, _)| inside.remove(&customer.number)),
            "seed {seed}"
        );
        let waiting = view.stages_waiting().flat_map(|stage| view.queue(stage));
        let escorted = (0..view.uavs().len()).filter_map(|uav| view.escorted_by(UavId::new(uav)));
        let mut found: Vec<u64> = waiting.chain(escorted).map(|customer| customer.number).collect();
        found.sort_unstable();
        assert!(found.iter().eq(inside.iter()) && found.len() == view.in_system() as usize, "seed {seed}");
        assert!(view.in_system() <= view.scenario().limits().customers.unwrap(), "seed {seed}");
    });
}

#[test]
fn no_more_uavs_are_in_the_air_than_there_are_pilots() {
    at_every_instant(|simulation, (): &mut (), seed| {
        let (view, fleet) = (simulation.view(), simulation.view().scenario());
        let aloft =
            view.uavs().iter().filter(|uav| uav.action.is_flight() || fleet.must_hover(uav.position.node));
        assert!(aloft.count() as u32 <= fleet.operations().pilots.unwrap_or(u32::MAX), "seed {seed}");
    });
}

#[test]
fn no_policy_beats_the_optimum_and_the_table_reaches_it() {
    for seed in 0..30 {
        let fleet = scenario(&random_fleet(seed), "");
        let (table, planner) = (solve(&fleet), planner(&fleet));
        let optimum = table.optimum().unwrap();
        for policy in
            [Contender::new("random", RandomPolicy), greedy(), rolling_horizon(&planner), mdp(&table)]
        {
            let result = simulate(&fleet, &policy, options(3_000.0));
            let (rate, name, count) = (result.reward_rate, policy.name(), result.service.customers);
            let noise = noise(rate, REPLICATIONS);
            assert!(rate.mean - noise <= optimum.high, "seed {seed}, {name}: {rate:?} beats {optimum:?}");
            assert!(name != "mdp" || rate.mean + noise >= optimum.low, "seed {seed}: {rate:?}, {optimum:?}");
            assert_eq!(
                count.arrived,
                count.turned_away + count.completed + count.abandoned + count.unfinished
            );
        }
    }
}

/// In light traffic and with no waiting cost, even the optimum has no reason to leave anyone for good.
fn assert_everyone_is_served(file: &Value, changes: &str) {
    let fleet = scenario(file, &format!("objective=null routes.*.rate=0.004 {changes}"));
    let (table, planner) = (solve(&fleet), planner(&fleet));
    for policy in [greedy(), rolling_horizon(&planner), mdp(&table)] {
        let case = format!("{} with {changes} on {file}", policy.name());
        let run = RunOptions { replications: Some(3), ..options(30_000.0) };
        let result = Evaluation::new(&fleet, run).unwrap().simulate(&policy).expect(&case);
        let customers = result.service.customers;
        assert!(!result.stalled && result.neglected_routes.is_empty(), "{:?}: {case}", result.notes);
        assert!(customers.unfinished == 0 && customers.completed > 100, "{customers:?}: {case}");
    }
}

#[test]
fn built_in_policies_serve_everyone_under_every_timing() {
    for seed in 100..180 {
        assert_everyone_is_served(&random_fleet(seed), &format!("timing={}", TIMINGS[seed as usize % 4]));
    }
}

#[test]
fn built_in_policies_serve_everyone_when_jobs_take_no_fuel() {
    for seed in 200..220 {
        assert_everyone_is_served(&random_fleet(seed), "sections.*.fly_fuel=0");
        assert_everyone_is_served(&random_fleet(seed), "sections.*.fly_fuel=0 sections.*.escort_fuel=0");
    }
}

#[test]
fn built_in_policies_serve_everyone_with_real_valued_fuel() {
    for seed in 300..330 {
        let mut file = random_fleet(seed);
        for (index, section) in file["sections"].as_array_mut().unwrap().iter_mut().enumerate() {
            for key in ["fly_fuel", "escort_fuel"] {
                if let Some(fuel) = section[key].as_f64() {
                    section[key] = json!(fuel * (1.0 - 0.3 / (index as f64 + 2.0).sqrt()));
                }
            }
        }
        assert_everyone_is_served(&file, "fleet.fuel_step=1");
    }
}

#[test]
fn built_in_policies_hop_between_stations_to_a_walk_that_revisits_nodes() {
    let nodes = [("R1", "rss"), ("R2", "rss"), ("H", "hp"), ("R3", "rss"), ("A", "cas")];
    let file = json!({
        "version": 1, "kind": "fleet",
        "nodes": nodes.map(|(id, kind)| json!({"id": id, "kind": kind})),
        "sections": [
            {"from": "R1", "to": "R2", "fly": 4, "escort": 4},
            {"from": "R2", "to": "H", "fly": 2},
            {"from": "H", "to": "R3", "fly": 2},
            {"from": "R3", "to": "A", "fly": 1, "escort": 3},
        ],
        "routes": [{"path": ["A", "R3", "A", "R3"], "rate": 1}, {"path": ["R1", "R2"], "rate": 1}],
        "fleet": {"uavs": 1, "fuel": 4, "refuel": 2},
        "limits": {"customers": 2},
    });
    for timing in TIMINGS {
        for uavs in [1, 2] {
            assert_everyone_is_served(&file, &format!("timing={timing} fleet.uavs={uavs}"));
        }
    }
}

#[test]
fn built_in_policies_serve_everyone_when_escorts_take_less_fuel_than_flights() {
    let file = json!({
        "version": 1, "kind": "fleet",
        "nodes": [{"id": "R", "kind": "rss"}, {"id": "A", "kind": "hp"}, {"id": "B", "kind": "cas"}],
        "sections": [
            {"from": "R", "to": "A", "fly": 1, "escort": 2, "escort_fuel": 0},
            {"from": "R", "to": "B", "fly": 2, "escort": 2, "escort_fuel": 0},
        ],
        "routes": [{"path": ["B", "R", "A"], "rate": 1}, {"path": ["B", "R", "B"], "rate": 1}],
        "fleet": {"uavs": 1, "fuel": 4, "refuel": 2},
        "limits": {"customers": 1},
    });
    assert_everyone_is_served(&file, "");
}
