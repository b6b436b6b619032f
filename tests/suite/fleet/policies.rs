//! How good the built-in policies are on the shipped scenarios.

use serde_json::{Value, json};
use skyrelay::fleet::{Difference, RunOptions, Scenario};
use skyrelay::import::{ImportOptions, import};

use crate::support::fleet::{
    REPLICATIONS, greedy, options, planner, rolling_horizon, scenario, shipped, simulate,
};
use crate::support::noise;

#[test]
fn greedy_is_as_good_as_a_plain_nearest_customer_rule() {
    for (name, changes, plain, horizon) in [
        ("line", "fleet.uavs=1 limits.customers=2", 0.1495, 1e5),
        ("line", "", 0.2663, 1e5),
        ("line", "fleet.uavs=3 limits.customers=4", 0.3312, 1e5),
        ("star", "fleet.uavs=1", 0.1085, 1e5),
        ("star", "limits.customers=2 limits.queue=1", 0.2848, 1e5),
        ("star", "", 0.3074, 1e5),
        ("ring", "fleet.uavs=1", 0.1604, 1e5),
        ("ring", "", 0.2805, 1e5),
        ("ring", "limits.customers=3", 0.3127, 1e5),
        ("ring", "fleet.uavs=3", 0.3321, 1e5),
        ("campus", "", 1.628, 1e4),
        ("town", "", 14.7, 1e3),
    ] {
        let rate = simulate(&shipped(name, changes), &greedy(), options(horizon)).reward_rate;
        assert!(rate.mean + noise(rate, REPLICATIONS) >= 0.997 * plain, "{name} {changes}: {rate:?}");
    }
}

fn assert_rolling_horizon_earns(name: &str, target: f64, run: RunOptions) {
    let (scenario, replications) = (shipped(name, ""), run.replications.unwrap());
    let result = simulate(&scenario, &rolling_horizon(&planner(&scenario)), run);
    let rate = result.reward_rate;
    assert!(rate.mean + noise(rate, replications) >= target, "{name}: {rate:?}");
    let lead = Difference::new(&result, &simulate(&scenario, &greedy(), run)).reward_rate.unwrap();
    assert!(lead.mean + noise(lead, replications) >= 0.0, "{name}: {lead:?} against greedy");
}

#[test]
fn rolling_horizon_is_near_the_optimum_of_small_fleets() {
    for (name, optimum, gap) in
        [("line", 0.27185906, 0.02), ("ring", 0.28860645, 0.02), ("star", 0.36726155, 0.03)]
    {
        assert_rolling_horizon_earns(name, optimum * (1.0 - gap), options(100_000.0));
    }
}

#[test]
fn rolling_horizon_meets_its_target_on_the_campus() {
    assert_rolling_horizon_earns("campus", 1.645, RunOptions { warmup: Some(200.0), ..options(1_500.0) });
}

#[test]
fn rolling_horizon_meets_its_target_on_the_town() {
    let run = RunOptions { replications: Some(8), warmup: Some(100.0), ..options(100.0) };
    assert_rolling_horizon_earns("town", 15.8, run);
}

/// The guide's campus, cut as finely as a street map, with made-up demand.
fn streets(changes: &str) -> Scenario {
    let mut options = ImportOptions::default();
    (options.section_length, options.trips_per_day) = (12.0, Some(300.0));
    let changes: Vec<_> = changes.split_whitespace().map(|change| change.parse().unwrap()).collect();
    Scenario::new(&import("examples/campus/paths.geojson".as_ref(), &options, &changes).unwrap().document)
        .unwrap()
}

#[test]
fn on_streets_customers_wait_less_under_rolling_horizon_than_under_greedy() {
    for changes in ["", "fleet.pilots=7"] {
        let (scenario, run) = (streets(changes), options(2_880.0));
        assert!(scenario.network().nodes().len() > 400, "some UAVs are out of sight");
        let planned = simulate(&scenario, &rolling_horizon(&planner(&scenario)), run);
        let wait = Difference::new(&planned, &simulate(&scenario, &greedy(), run)).wait.unwrap();
        assert!(wait.mean < 0.0, "{changes}: {wait:?}");
    }
}

#[test]
fn a_relief_is_ready_for_a_handoff_though_nothing_else_happens() {
    let ids: Vec<String> = (0..=30).map(|node| format!("N{node}")).collect();
    let kind = |id: &str| if ["N0", "N20"].contains(&id) { "rss" } else { "hp" };
    let file = json!({
        "version": 1, "kind": "fleet", "timing": "deterministic",
        "nodes": ids.iter().map(|id| json!({"id": id, "kind": kind(id)})).collect::<Value>(),
        "sections": ids.windows(2).map(|ends| json!({"from": ends[0], "to": ends[1], "fly": 0.2, "escort": 1})).collect::<Value>(),
        "routes": [{"path": ids, "rate": 0.001}],
        "fleet": {"uavs": 40, "fuel": 18, "refuel": 5},
    });
    let fleet = scenario(&file, "");
    let service = simulate(&fleet, &rolling_horizon(&planner(&fleet)), options(4_000.0)).service;
    assert!(service.customers.completed > 20);
    assert_eq!(service.wait.max, Some(0.0));
}

#[test]
fn rolling_horizon_shares_out_scarce_chargers_as_well_as_greedy() {
    let (fleet, run) = (shipped("campus", "fleet.chargers=1"), options(500.0));
    let [planned, plain] = [rolling_horizon(&planner(&fleet)), greedy()]
        .map(|policy| simulate(&fleet, &policy, run).reward_rate);
    assert!(planned.mean > 0.95 * plain.mean, "{planned:?} against {plain:?}");
}

#[test]
fn greedy_brings_idle_uavs_to_a_busy_district_that_is_out_of_their_sight() {
    let places = || (0..41).flat_map(|row| (0..41).map(move |column| (row, column)));
    let id = |(row, column)| format!("{row}-{column}");
    let node = |place| json!({"id": id(place), "kind": if place == (0, 0) { "rss" } else { "cas" }});
    let sections = places()
        .filter(|&(_, column)| column < 40)
        .flat_map(|(a, b)| [[(a, b), (a, b + 1)], [(b, a), (b + 1, a)]]);
    let starts = places()
        .filter(|&(row, column)| row >= 20 && (10..30).contains(&column) && row % 2 + column % 2 == 0);
    let path = |(row, column)| (column..=column + 10).map(|column| id((row, column))).collect::<Value>();
    let file = json!({
        "version": 1, "kind": "fleet", "timing": "deterministic", "nodes": places().map(node).collect::<Value>(),
        "sections": sections.map(|[from, to]| json!({"from": id(from), "to": id(to), "fly": 0.1, "escort": 1})).collect::<Value>(),
        "routes": starts.map(|start| json!({"path": path(start), "rate": 0.1})).collect::<Value>(),
        "fleet": {"uavs": 1500, "fuel": 30, "refuel": 10},
    });
    let run = RunOptions { replications: Some(4), warmup: Some(60.0), ..options(120.0) };
    let wait = simulate(&scenario(&file, ""), &greedy(), run).service.wait;
    // The flight from the station takes up to 6.8. Hardly anybody waits as long as four such flights.
    assert!(wait.p99.unwrap() < 4.0 * 6.8, "{:?}", wait.p99);
}

#[test]
fn greedy_keeps_a_crowd_of_uavs_busy() {
    let fleet = shipped("line", "fleet.uavs=3000 demand_scale=300 limits=null");
    let run = RunOptions { replications: Some(2), warmup: Some(30.0), ..options(60.0) };
    let result = simulate(&fleet, &greedy(), run);
    assert_eq!(result.service.customers.unfinished, 0);
    // The flight from one end of the line to the other takes 2.
    assert!(result.service.wait.mean.unwrap().mean < 2.5, "{:?}", result.service.wait.mean);
}

#[test]
fn nobody_is_put_off_for_a_relief_from_a_station_whose_pads_are_taken() {
    let node = |id, x| json!({"id": id, "kind": "cas", "x": x, "y": 0});
    let station = |id, x, pads| json!({"id": id, "kind": "rss", "x": x, "y": 600, "pads": pads});
    let sections =
        [["A", "B"], ["B", "C"], ["C", "D"]].map(|[from, to]| json!({"from": from, "to": to, "escort": 4}));
    let file = json!({
        "version": 1, "kind": "fleet", "timing": "deterministic", "pace": {"lognormal": {"cv": 0.2}}, "flight": {"speed": 600},
        "nodes": [node("A", 0), node("B", 300), node("C", 600), node("D", 900), station("R1", 0, 2), station("R2", 900, 1)],
        "sections": sections, "routes": [{"path": ["A", "B", "C", "D"], "rate": 0.001}],
        "fleet": {"uavs": 3, "fuel": 12, "refuel": 3, "launch_time": 0.5, "landing_time": 0.5, "land_anywhere": false},
    });
    let fleet = scenario(&file, "");
    for policy in [greedy(), rolling_horizon(&planner(&fleet))] {
        let wait = simulate(&fleet, &policy, options(20_000.0)).service.wait;
        // The launch and the flight to the start take 1.5, and a swap takes 3.
        assert!(wait.mean.unwrap().mean < 5.0 && wait.max < Some(30.0), "{}: {wait:?}", policy.name());
    }
}
