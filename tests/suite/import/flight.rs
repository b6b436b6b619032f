//! Straight flight, launches, pads, swaps and pace.

use serde_json::{Value, json};
use skyrelay::fleet::Scenario;
use skyrelay::import::{ImportOptions, Seconds};
use skyrelay::store::Keywords;

use super::{CAMPUS, REQUESTS, import};
use crate::support::command::Workspace;
use crate::support::{assert_mentions, refusal};

const SECTIONS_ONLY: &str = "--follow-paths --land-anywhere --launch-time 0 --landing-time 0 --set pace=null \
    --set fleet.leave_early=false";

fn campus() -> Workspace {
    let workspace = Workspace::with(&[]);
    workspace.write("map", CAMPUS);
    workspace.write("log.csv", REQUESTS);
    workspace
}

fn spread(cv: f64) -> Value {
    json!({"lognormal": {"cv": cv}})
}

#[test]
fn real_flight_is_the_default_and_each_part_is_stated() {
    let workspace = campus();
    let (summary, scenario) = import(&workspace, "map --uavs 5");
    let fleet = json!({"uavs": 5, "fuel": 30, "reserve": 6, "launch_time": 0.5, "landing_time": 0.5,
        "land_anywhere": false, "refuel": 1, "refuel_per_fuel": 0.9667, "leave_early": true});
    assert_eq!([&scenario["fleet"], &scenario["flight"]], [&fleet, &json!({"speed": 600})]);
    assert_eq!([&scenario["pace"], &scenario["timing"]["escort"]], [&spread(0.2), &json!("deterministic")]);
    let options =
        "--follow-paths --no-fly --launch-time --landing-time --land-anywhere --pads --swap-time pace";
    assert_mentions(&summary["assumptions"].to_string(), &options.split(' ').collect::<Vec<_>>());
    workspace.run("check out.json --set flight=null");
}

#[test]
fn options_change_their_keys() {
    let options =
        "--swap-time 3 --pads 7 --launch-time 45s --landing-time 1.5min --land-anywhere --follow-paths";
    let (_, scenario) = import(&campus(), &format!("map --uavs 5 {options}"));
    let fleet = json!({"uavs": 5, "fuel": 30, "reserve": 6, "launch_time": 0.75, "landing_time": 1.5,
        "land_anywhere": true, "refuel": 3, "pads": 7});
    assert_eq!([&scenario["fleet"], &scenario["flight"]], [&fleet, &Value::Null]);
}

#[test]
fn a_few_options_give_a_plain_network_of_sections() {
    let workspace = campus();
    let (summary, scenario) = import(&workspace, &format!("map --trips log.csv {SECTIONS_ONLY}"));
    let read = Scenario::read(workspace.path("out.json")).unwrap();
    read.check_is_sections_only().unwrap();
    assert!(!read.operations().limits_landing);
    assert_eq!(scenario["timing"], json!({"fly": spread(0.1), "escort": spread(0.2), "refuel": spread(0.1)}));
    assert_eq!([&summary["nodes"], &summary["sections"], &scenario["fleet"]["uavs"]], [30, 35, 8]);
    // Nothing is set aside for a pace or a launch: 4 min over 3.2, at 1.3 m/s.
    let (summary, _) = import(&workspace, &format!("map --endurance 5 {SECTIONS_ONLY}"));
    assert_mentions(&summary["assumptions"].to_string(), &["at most 98 m"]);
}

#[test]
fn every_job_is_in_reach_whatever_the_battery_and_the_speeds() {
    let workspace = campus();
    workspace
        .write("short", json!({"type": "LineString", "coordinates": [[0, 0], [4e-4, 3e-4]]}).to_string());
    workspace.write("long", json!({"type": "LineString", "coordinates": [[0, 0], [0.03, 0.02]]}).to_string());
    workspace
        .write("long.csv", "time,start_lat,start_lon,end_lat,end_lon\n2026-10-12 21:00,0.02,0.03,0,1e-5");
    for limits in [
        "short --endurance 1.5 --reserve 0 --walking-speed 0.1 --flying-speed 0.1",
        "short --endurance 30 --reserve 28.5 --walking-speed 50 --flying-speed 0.1",
        "long --trips long.csv --endurance 1.5 --reserve 0 --walking-speed 0.1 --flying-speed 200",
        "map --endurance 2",
        "map --endurance 4 --walking-speed 4 --flying-speed 2",
        "map --endurance 9 --launch-time 3min --landing-time 2min",
        "map --endurance 3 --flying-speed 2 --set pace.lognormal.cv=0.8",
    ] {
        for model in ["", "--pads 1", "--follow-paths", "--follow-paths --pads 1"] {
            workspace.run(&format!("import {limits} {model}"));
        }
    }
}

#[test]
fn the_fleet_fits_the_pads_and_reports_give_the_most_in_use() {
    let workspace = campus();
    let (summary, scenario) = import(&workspace, "map --trips log.csv --pads 3");
    assert_eq!(scenario["fleet"]["uavs"], 3);
    assert_mentions(&summary["assumptions"].to_string(), &["3 UAVs, all that the pads hold"]);
    let simulate = "simulate out.json --policy greedy --replications 1 --horizon 1440";
    assert_mentions(&workspace.run(&format!("{simulate} --out results")), &["Most pads in use"]);
    let rows = workspace.rows("results/stations.csv");
    assert_eq!([&rows[0]["station"], &rows[0]["most_pads_in_use"]], ["R1", "3"]);
    import(&workspace, "map --land-anywhere");
    assert!(!workspace.run(simulate).contains("pads in use"));
}

#[test]
fn options_that_are_unclear_or_cannot_hold_together_are_refused() {
    let workspace = campus();
    for (options, words) in [
        ("--launch-time 30", ["--launch-time", "30s or 0.5min"]),
        ("--landing-time=-5s", ["--landing-time", "30s or 0.5min"]),
        ("--launch-time 30min", ["--endurance", "--launch-time of 1800s"]),
        ("--endurance 1", ["--endurance", "--landing-time of 30s"]),
        ("--swap-time 2 --charge-time 30", ["--swap-time", "--charge-time"]),
        ("--pads 0", ["--pads", "from 1"]),
        ("--pads 2 --uavs 3", ["have 2 in all", "raise --pads"]),
    ] {
        assert_mentions(&workspace.fail(&format!("import map {options}"), 2), &words);
    }
}

#[test]
fn the_options_are_keywords() {
    let read = |given: Value| Keywords::new(&given.to_string()).unwrap().take_fields::<ImportOptions>();
    let given =
        json!({"launch_time": "1min", "landing_time": 0, "follow_paths": true, "pads": 2.0, "no_fly": "z"});
    let options = read(given).unwrap();
    assert_eq!([options.launch_time, options.landing_time], [Seconds(60.0), Seconds(0.0)]);
    assert_eq!((options.follow_paths, options.pads, options.no_fly), (true, Some(2), Some("z".into())));
    assert_mentions(&refusal(read(json!({"launch_time": 30}))), &["launch_time", "30s or 0.5min"]);
}
