//! Policies that are files: settings and saved tables.

use serde_json::{Value, json};

use crate::support::assert_mentions;
use crate::support::command::Workspace;

const SIMULATE: &str = "simulate line.json --horizon 1000 --replications 4 --policy";

fn with_settings(policy: &str, settings: Value) -> Workspace {
    let workspace = Workspace::with(&["line"]);
    let file = json!({"version": 1, "kind": "policy", "policy": policy, "settings": settings});
    workspace.write("mine.json", file.to_string());
    workspace
}

#[test]
fn empty_settings_are_the_built_in_policy_under_the_files_name() {
    for policy in ["greedy", "rolling-horizon", "mdp"] {
        let workspace = with_settings(policy, json!({}));
        let mut expected = workspace.json(&format!("{SIMULATE} {policy}"));
        expected["policies"][0]["name"] = json!("mine");
        expected["verdict"]["best"] = json!("mine");
        assert_eq!(workspace.json(&format!("{SIMULATE} mine.json")), expected);
    }
}

#[test]
fn settings_take_effect() {
    let run = |policy, settings| with_settings(policy, settings).json(&format!("{SIMULATE} mine.json"));
    assert_ne!(run("rolling-horizon", json!({"fuel_weight": 10})), run("rolling-horizon", json!({})));
    let optimum = &run("mdp", json!({"tolerance": 1e-6}))["optimum"];
    assert!(optimum["high"].as_f64().unwrap() - optimum["low"].as_f64().unwrap() < 3e-7);
}

#[test]
fn bad_settings_are_placed_and_explained() {
    for (policy, settings, place, cause) in [
        ("rolling-horizon", json!({"leg": 1}), "settings", "did you mean `legs`"),
        ("rolling-horizon", json!({"orders": 0}), "orders", "from 1 to 16"),
        ("rolling_horizon", json!({}), "policy", "did you mean `rolling-horizon`"),
        ("mdp", json!({"tolerance": -1}), "tolerance", "above 0"),
        ("greedy", json!({"legs": 1}), "settings", "legs"),
    ] {
        let message = with_settings(policy, settings).fail(&format!("{SIMULATE} mine.json"), 2);
        assert_mentions(&message, &["mine.json", place, cause]);
    }
}

#[test]
fn a_saved_table_is_a_policy_and_its_report_says_what_differs() {
    let workspace = Workspace::with(&["line"]);
    workspace.run("solve line.json -o mdp.safetensors");
    let saved = format!("{SIMULATE} mdp.safetensors");
    assert_eq!(workspace.run(&saved), workspace.run(&format!("{SIMULATE} mdp")));
    assert_mentions(&workspace.run(&format!("{saved} --set fleet.refuel=6")), &["fleet.refuel was 4"]);
    assert_mentions(&workspace.fail(&format!("{saved} --set fleet.uavs=3"), 2), &["mdp.safe", "fleet.uavs"]);
}
