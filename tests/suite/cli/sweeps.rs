//! Sweeps, their kept cells, and fleet sizing.

use std::process::Stdio;
use std::{fs, thread};

use serde_json::Value;

use crate::support::assert_mentions;
use crate::support::command::Workspace;

fn reward(cell: &Value) -> &Value {
    &cell["measures"]["reward_rate"]
}

#[test]
fn a_cell_is_what_simulate_gives() {
    let (workspace, run) = (Workspace::with(&["star"]), "--policy greedy --horizon 2000 --warmup 300");
    let sweep =
        workspace.json(&format!("sweep star.json --vary fleet.uavs=1..3 --vary fleet.refuel=2,6 {run}"));
    let alone = workspace.json(&format!("simulate star.json --set fleet.uavs=2 --set fleet.refuel=6 {run}"));
    assert_eq!(sweep["cells"].as_array().unwrap().len(), 6);
    assert_eq!(reward(&sweep["cells"][3]), &alone["policies"][0]["reward_rate"]);
}

#[test]
fn cells_share_one_horizon_and_so_their_customers() {
    let sweep = Workspace::with(&["line"])
        .json("sweep line.json --vary fleet.uavs=1,9 --policy greedy --replications 2");
    assert_eq!(sweep["cells"][0]["run"], sweep["cells"][1]["run"]);
}

#[test]
fn a_sweep_that_is_killed_and_run_again_gives_the_same_bytes() {
    let workspace = Workspace::with(&["star"]);
    let line =
        "sweep star.json --vary fleet.uavs=1..8 --policy greedy --policy rolling-horizon --horizon 3000";
    let mut child =
        workspace.command(&format!("{line} --out broken --threads 1")).stdout(Stdio::null()).spawn().unwrap();
    let is_whole = |entry: &fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let kept = || {
        fs::read_dir(workspace.path("broken/cells"))
            .map_or(0, |cells| cells.flatten().filter(is_whole).count())
    };
    while kept() < 3 && child.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!((3..16).contains(&kept()) && !workspace.path("broken/results.json").exists());
    assert_eq!(workspace.run(&format!("{line} --out broken")), workspace.run(&format!("{line} --out whole")));
    for name in ["results.json", "sweep.csv", "report.html"] {
        assert!(
            workspace.read(&format!("broken/{name}")) == workspace.read(&format!("whole/{name}")),
            "{name}"
        );
    }
}

#[test]
fn a_kept_cell_is_used_only_with_the_same_settings_and_only_if_whole() {
    let workspace = Workspace::with(&["line"]);
    let policy = |name| {
        workspace.write("p.json", format!(r#"{{"version": 1, "kind": "policy", "policy": "{name}"}}"#))
    };
    let sweep = |options: &str| {
        let sweep = workspace
            .json(&format!("sweep line.json --vary fleet.uavs=2 --policy p.json --out out {options}"));
        (reward(&sweep["cells"][0]).clone(), workspace.files("out/cells"))
    };
    policy("greedy");
    let (first, cells) = sweep("--horizon 500");
    let (name, bytes) = cells.first_key_value().unwrap();
    let path = workspace.path(&format!("out/cells/{name}"));
    let written = || fs::metadata(&path).unwrap().modified().unwrap();
    let before = written();
    assert_eq!((sweep("--horizon 500"), written()), ((first.clone(), cells.clone()), before));
    fs::write(&path, String::from_utf8_lossy(bytes).replace("\"mean\": 0.", "\"mean\": 1.")).unwrap();
    assert_eq!(sweep("--horizon 500"), (first.clone(), cells.clone()));

    for options in [
        "--horizon 501",
        "--horizon 500 --seed 2",
        "--horizon 500 --replications 3",
        "--horizon 500 --set fleet.refuel=5",
    ] {
        assert_ne!(sweep(options).0, first, "{options}");
    }
    policy("rolling-horizon");
    assert_ne!(sweep("--horizon 500").0, first);
}

#[test]
fn a_cell_that_fails_is_reported_and_spoils_no_other() {
    let workspace = Workspace::with(&["line"]);
    let run = "--policy greedy --horizon 500 --out out";
    let output =
        workspace.command(&format!("sweep line.json --vary fleet.fuel=9,1,12 {run}")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["fleet.fuel=1: FAILED"]);
    let rows = workspace.rows("out/sweep.csv");
    assert_eq!(
        rows.iter().map(|row| row["reward_rate"].is_empty()).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_mentions(&rows[1]["error"], &["out of reach"]);
    assert_mentions(&workspace.fail(&format!("sweep line.json --vary fleet.uav=1,2 {run}"), 2), &["uavs"]);
}

#[test]
fn values_stay_text_in_the_table() {
    let workspace = Workspace::with(&["line"]);
    workspace.run("sweep line.json --vary name==1+1,b --policy greedy --horizon 100 --out out");
    assert_eq!(workspace.rows("out/sweep.csv")[0]["name"], "'=1+1");
}

/// The chance of waiting less than `wait` in an M/M/c queue with a mean service time of 1.
fn erlang_c_within(servers: u32, load: f64, wait: f64) -> f64 {
    let blocked =
        (1..=servers).fold(1.0, |blocked, server| load * blocked / (f64::from(server) + load * blocked));
    let delayed = blocked / (1.0 - load / f64::from(servers) * (1.0 - blocked));
    1.0 - delayed * (-(f64::from(servers) - load) * wait).exp()
}

#[test]
fn the_smallest_fleet_is_the_one_that_erlang_c_gives() {
    let workspace = Workspace::with(&[]);
    workspace.write("queue.json", crate::support::fleet::queue_file(4.5).to_string());
    let needed = (5..).find(|&servers| erlang_c_within(servers, 4.5, 0.5) >= 0.95).unwrap();
    for sizes in ["", "--vary fleet.uavs=4..10"] {
        let sweep = workspace
            .json(&format!("sweep queue.json --goal 95%<30s --policy greedy --horizon 2000 {sizes}"));
        let sizing = &sweep["sizing"][0];
        assert_eq!(sizing["uavs"], needed);
        assert!(
            (sizing["within_goal"]["mean"].as_f64().unwrap() - erlang_c_within(needed, 4.5, 0.5)).abs()
                < 0.003
        );
    }
}

#[test]
fn customers_who_are_turned_away_count_as_misses() {
    let sweep =
        Workspace::with(&["line"]).json("sweep line.json --goal 95%<1000 --policy greedy --horizon 2000");
    assert_eq!(sweep["sizing"][0]["uavs"], Value::Null);
    assert_mentions(sweep["sizing"][0]["remark"].as_str().unwrap(), &["turn away"]);
}

#[test]
fn a_handful_of_customers_is_no_confidence() {
    let line = "sweep line.json --goal 95%<1000 --set limits=null --vary fleet.uavs=9 --policy greedy --horizon 50 --replications 2";
    assert_mentions(&Workspace::with(&["line"]).run(line), &["too close to call"]);
}

#[test]
fn the_answer_claims_no_more_than_was_tried() {
    let workspace = Workspace::with(&["ring"]);
    let sweep =
        "sweep ring.json --goal 80%<3 --set limits=null --policy greedy --horizon 2000 --replications 4";
    let finding =
        |more: &str| workspace.json(&format!("{sweep} {more}"))["finding"].as_str().unwrap().to_owned();
    assert_mentions(&finding("--vary fleet.uavs=4,30"), &["30 UAVs or fewer"]);
    assert_mentions(&finding("--vary demand_scale=0.1,2"), &["it takes from"]);
    let output = workspace.command(&format!("{sweep} --vary fleet.fuel=1,14")).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["nothing could be run in 1 of 2"]);
    let fleets = r#"--vary fleet={"uavs":2,"fuel":14,"refuel":6},{"uavs":12,"fuel":14,"refuel":6}"#;
    assert_eq!(finding(fleets), finding(""));
    assert_mentions(&workspace.fail(&format!("{sweep} --vary fleet.uavs=1,2 {fleets}"), 2), &["overwritten"]);
}

#[test]
fn policies_are_paired_as_compare_pairs_them_and_waits_settle_a_tie() {
    let workspace = Workspace::with(&["star"]);
    let run = "star.json --set limits=null --set objective=null --policy greedy --policy rolling-horizon --horizon 2000 --warmup 300 --seed 2";
    let sweep = workspace.json(&format!("sweep {run} --vary demand_scale=0.3"));
    let compared = workspace.json(&format!("compare {run} --set demand_scale=0.3 --out out"));
    for measure in ["reward_rate", "wait"] {
        assert_eq!(sweep["differences"][0][measure], compared["differences"][0][measure]);
    }
    assert_mentions(sweep["finding"].as_str().unwrap(), &["is rolling-horizon in 1"]);
    assert_mentions(
        &String::from_utf8_lossy(&workspace.read("out/report.html")),
        &["waits decide. rolling-horizon is best"],
    );
    assert_mentions(&workspace.run(&format!("compare {run} --set demand_scale=0.3")), &["waits decide"]);
    assert_eq!([&compared["verdict"]["best"], &compared["verdict"]["measure"]], ["rolling-horizon", "wait"]);
    for (key, value) in compared["verdict"].as_object().unwrap() {
        assert_eq!(&sweep["verdicts"][0][key], value);
    }
    // Giving up cuts waits short, so they decide nothing.
    let impatient = workspace.json(&format!("sweep {run} --vary demand_scale=0.3 --set patience.mean=3000"));
    assert!(impatient["differences"][0]["wait"]["low"].as_f64() > Some(0.0));
    assert_mentions(impatient["finding"].as_str().unwrap(), &["In none"]);
}

#[test]
fn the_search_for_a_fleet_stays_within_the_pads() {
    let run = "sweep line.json --goal 99%<0.01min --set fleet.pads=3 --policy greedy --horizon 500 --replications 2";
    let sweep = Workspace::with(&["line"]).json(run);
    let cells = sweep["cells"].as_array().unwrap();
    assert!(cells.iter().all(|cell| cell["error"].is_null()), "{sweep}");
    assert_eq!(cells.last().unwrap()["values"]["fleet.uavs"], 3, "{sweep}");
}
