//! Answers that must not depend on how finely a map is cut, or get worse with more UAVs.

use serde_json::{Value, json};
use skyrelay::fleet::{Difference, PolicyResult, RunOptions, Scenario};

use crate::support::fleet::{
    REPLICATIONS, greedy, options, planner, rolling_horizon, scenario, shipped, simulate, town,
};
use crate::support::noise;

/// Five streets each way, 400 m apart and cut into sections of so many metres. Every cut has the same walks.
fn campus(metres: i32, changes: &str) -> Scenario {
    let id = |(x, y)| format!("{x}/{y}");
    // The grid is bent a little, since a tie between two flights may fall either way.
    let east = |(x, y): (i32, i32)| f64::from(x) + f64::from(x * x) / 2e4 + 0.03 * f64::from(y);
    let north = |y: i32| f64::from(y) - f64::from(y * y) / 3e4;
    let steps = || (0..=1600).step_by(metres as usize);
    let places =
        steps().flat_map(|x| steps().map(move |y| (x, y))).filter(|(x, y)| x % 400 == 0 || y % 400 == 0);
    let node = |(x, y)| json!({"id": id((x, y)), "kind": if x % 800 == 400 && x == y { "rss" } else { "cas" }, "x": east((x, y)), "y": north(y)});
    let ends = places.clone().flat_map(|(x, y)| {
        let onward = [(y % 400 == 0).then_some((x + metres, y)), (x % 400 == 0).then_some((x, y + metres))];
        onward.into_iter().flatten().filter(|&(x, y)| x.max(y) <= 1600).map(move |to| [(x, y), to])
    });
    let (fly, escort) = (f64::from(metres) / 600.0, f64::from(metres) / 80.0);
    let section = |[from, to]: [_; 2]| json!({"from": id(from), "to": id(to), "fly": fly, "escort": escort, "reward": escort});
    // From each junction east and then north, or the other way about. A few walks outlast a tank.
    let route = |number: i32| {
        let (x, y, east, north) = (
            400 * (number % 4),
            400 * (number / 4 % 4),
            400,
            if number == 0 { 1600 } else { 400 * (number % 3 / 2) },
        );
        let across = (x..x + east).step_by(metres as usize).map(|x| (x, y));
        let mut path: Vec<_> =
            across.chain((y..=y + north).step_by(metres as usize).map(|y| (x + east, y))).map(id).collect();
        if number % 2 == 1 {
            path.reverse();
        }
        json!({"path": path, "rate": 0.015})
    };
    let file = json!({
        "version": 1, "kind": "fleet", "flight": {"speed": 600}, "pace": {"lognormal": {"cv": 0.2}},
        "timing": {"fly": {"lognormal": {"cv": 0.1}}, "escort": "deterministic", "refuel": {"lognormal": {"cv": 0.1}}},
        "nodes": places.map(node).collect::<Value>(), "sections": ends.map(section).collect::<Value>(),
        "routes": (0..16).map(route).collect::<Value>(),
        "fleet": {
            "uavs": 10, "fuel": 24, "refuel": 1, "refuel_per_fuel": 1, "launch_time": 0.5, "landing_time": 0.5,
            "land_anywhere": false, "leave_early": true,
        },
        "objective": {"waiting_cost": 1},
    });
    scenario(&file, changes)
}

fn mean_wait(result: &PolicyResult) -> f64 {
    result.service.wait.mean.unwrap().mean
}

#[test]
fn cutting_a_campus_finer_changes_neither_waits_nor_events() {
    for changes in
        ["", "flight=null", "flight=null fleet.land_anywhere=true fleet.launch_time=0 fleet.landing_time=0"]
    {
        let [coarse, finer @ ..] = [200, 80, 20].map(|metres| {
            let fleet = campus(metres, changes);
            [greedy(), rolling_horizon(&planner(&fleet))]
                .map(|policy| simulate(&fleet, &policy, options(5_000.0)))
        });
        for (coarse, fine) in finer.iter().flat_map(|results| coarse.iter().zip(results)) {
            let (wait, case) =
                (Difference::new(fine, coarse).wait.unwrap(), format!("{} with {changes}", fine.name));
            assert!(
                wait.mean.abs() < noise(wait, REPLICATIONS) + 0.02 * mean_wait(coarse),
                "{case}: {wait:?} of {}",
                mean_wait(coarse)
            );
            assert!(
                (fine.events as f64 / coarse.events as f64 - 1.0).abs() < 0.02,
                "{case}: {} and {}",
                fine.events,
                coarse.events
            );
        }
    }
}

#[test]
fn more_uavs_never_make_greedys_waits_longer() {
    let fleets: [&dyn Fn(&str) -> Scenario; 3] = [
        &|uavs| shipped("ring", &format!("limits=null {uavs}")),
        &|uavs| shipped("campus", &format!("limits=null demand_scale=0.5 {uavs}")),
        &|uavs| campus(200, uavs),
    ];
    for fleet in fleets {
        let run = RunOptions { warmup: Some(5_000.0), ..options(5_000.0) };
        let results = [10, 20, 32, 33, 40, 100, 400, 2_000, 10_000]
            .map(|uavs| (uavs, simulate(&fleet(&format!("fleet.uavs={uavs}")), &greedy(), run)));
        for (index, (uavs, more)) in results.iter().enumerate() {
            for (_, fewer) in &results[..index] {
                let rise = Difference::new(more, fewer).wait.unwrap();
                assert!(
                    rise.mean <= noise(rise, REPLICATIONS),
                    "{uavs} UAVs: {rise:?} on {}",
                    mean_wait(fewer)
                );
            }
        }
    }
}

#[test]
fn nobody_is_left_for_good_however_busy_the_fleet_is() {
    let fleet = town(1_000, 20, "demand_scale=3");
    let run = RunOptions { replications: Some(2), warmup: Some(0.0), ..options(5_000.0) };
    for policy in [greedy(), rolling_horizon(&planner(&fleet))] {
        let result = simulate(&fleet, &policy, run);
        assert!(
            result.neglected_routes.is_empty() && result.service.customers.unfinished == 0,
            "{:?}",
            result.notes
        );
    }
}
