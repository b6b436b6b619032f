//! The `train` command, on models whose answers are in the textbook.

use serde_json::{Value, json};

use crate::support::assert_mentions;
use crate::support::command::Workspace;
use crate::support::grid::{DISCOUNTED, TOTAL};

const RESTARTING: &str = "--set discount=0.9 --set restart=true";
/// Where SARSA's largest Q tends at ε = 0.1.
const SARSA_LIMIT: [f64; 11] = [
    0.443218, 0.575620, 0.725040, 0.414916, 0.916857, 0.543919, 0.764866, 1.127269, 0.312508, -0.607173,
    1.392827,
];

fn largest_error(result: &Value, known: [f64; 11]) -> f64 {
    let error =
        |(cell, known): (u32, f64)| (result["values"][cell.to_string()].as_f64().unwrap() - known).abs();
    (1..).zip(known).map(error).fold(0.0, f64::max)
}

#[test]
fn q_learning_finds_the_values_of_the_grid_and_knows_how_near_it_came() {
    let workspace = Workspace::with(&["grid"]);
    for (changes, known) in [("", TOTAL), (RESTARTING, DISCOUNTED)] {
        for seed in 1..=3 {
            let result = workspace.json(&format!(
                "train grid.json --method q-learning --steps 3000000 --seed {seed} {changes}"
            ));
            assert!(largest_error(&result, known) < 0.02, "{result}");
            assert!((largest_error(&result, known) - result["largest_error"].as_f64().unwrap()).abs() < 1e-5);
        }
    }
}

#[test]
fn sarsa_finds_the_values_of_its_own_exploring_policy() {
    let workspace = Workspace::with(&["grid"]);
    for seed in 1..=3 {
        let result = workspace.json(&format!("train grid.json --method sarsa --seed {seed} {RESTARTING}"));
        assert!(largest_error(&result, SARSA_LIMIT) < 0.03, "{result}");
    }
}

#[test]
fn average_reward_is_learned_and_unvisited_states_get_no_value() {
    let workspace = Workspace::with(&[]);
    let states = json!({
        "a": {"on": {"reward": 0, "next": {"b": 1}}, "stay": {"reward": 0.2, "next": {"a": 1}}},
        "b": {"on": {"reward": 1, "next": {"a": 1}}},
        "apart": {"on": {"reward": 0, "next": {"a": 1}}},
    });
    workspace.write(
        "m.json",
        json!({"version": 1, "kind": "mdp", "discount": "average", "states": states}).to_string(),
    );
    let result = workspace.json("train m.json --method q-learning");
    assert!((result["gain_estimate"].as_f64().unwrap() - 0.5).abs() < 0.02, "{result}");
    assert_eq!(
        (&result["policy"]["a"], &result["values"]["apart"], &result["unvisited"]),
        (&json!("on"), &Value::Null, &json!(1))
    );
}

#[test]
fn training_is_the_same_on_any_threads_and_writes_its_curve() {
    let workspace = Workspace::with(&["star"]);
    for method in ["sarsa", "linear"] {
        let line =
            format!("train star.json --set fleet.uavs=1 --method {method} --steps 1e5 -o {method}/policy");
        let run = |threads| {
            (workspace.run(&format!("{line} --out {method} --threads {threads}")), workspace.files(method))
        };
        assert!(run(1) == run(2), "{method}");
        assert!(workspace.rows(&format!("{method}/curve.csv")).len() >= 40);
    }
}

#[test]
fn bad_settings_are_named() {
    let workspace = Workspace::with(&["line", "grid"]);
    for (arguments, parts) in [
        ("line.json --method qlearning", &["--method", "did you mean `q-learning`"][..]),
        ("grid.json --method linear", &["--method", "`sarsa`"]),
        ("grid.json --method sarsa --omega 0.5", &["omega", "above 0.5"]),
        ("line.json --method sarsa --steps 0", &["steps"]),
        ("line.json --method sarsa --with trsut=3", &["did you mean `trust`"]),
        ("line.json --method sarsa --with reduction.queue_cap=0", &["reduction.queue_cap"]),
    ] {
        assert_mentions(&workspace.fail(&format!("train {arguments}"), 2), parts);
    }
}

#[test]
fn a_learned_policy_leaves_a_free_loop() {
    let workspace = Workspace::with(&[]);
    let gamble = json!({"reward": 0, "next": {"won": 0.5, "end": 0.5}});
    let states = json!({"a": {"stay": {"next": {"a": 1}}, "go": gamble}, "won": {"take": {"reward": 1, "next": {"end": 1}}}, "end": {}});
    workspace
        .write("m.json", json!({"version": 1, "kind": "mdp", "discount": 1, "states": states}).to_string());
    let result = workspace.json("train m.json --method q-learning");
    assert_eq!(result["policy"]["a"], "go");
    assert!(result["largest_error"].as_f64().unwrap() < 0.02);
}
