//! The pipeline through the command line.

use crate::support::assert_mentions;
use crate::support::command::Workspace;

#[test]
fn a_comparison_is_the_same_on_any_threads_and_shows_both_bounds() {
    let workspace = Workspace::with(&["pipeline-4"]);
    let compare =
        |threads| workspace.json(&format!("compare pipeline-4.json --replications 200 --threads {threads}"));
    let result = compare(1);
    assert_eq!(result, compare(2));
    assert!((result["lower_bound"].as_f64().unwrap() / 240.9806 - 1.0).abs() < 1e-3);
    assert!(result["differences"][0]["cost"]["low"].is_number());
    for bound in ["above_optimum", "above_terminal_cost"].map(|key| &result["policies"][0]["bounds"][key]) {
        assert!(bound["measured"].as_f64().unwrap() <= bound["estimated_bound"].as_f64().unwrap());
    }
}

#[test]
fn solve_says_whether_its_upper_end_is_proven() {
    let workspace = Workspace::with(&["pipeline-4"]);
    assert_eq!(workspace.json("solve pipeline-4.json")["high_is_proven"], true);
    let larger = workspace
        .json("solve pipeline-4.json --set segments=8 --set prior=[0.6,0.1,0.1,0.1,0.1] --set discount=0.3");
    let [low, high] = ["low", "high"].map(|end| larger["cost"][end].as_f64().unwrap());
    assert!(larger["high_is_proven"] == false && low < high && high < 1.05 * low, "{larger}");
}

#[test]
fn saved_networks_serve_as_policy_base_and_terminal_cost_but_not_on_another_size() {
    let workspace = Workspace::with(&["pipeline-4", "pipeline"]);
    workspace.run("train pipeline-4.json --method network --steps 640 --with iterations=2 --with hidden=[16] -o nets/policy.st");
    workspace.run("train pipeline-4.json --method cost-network --steps 20000 -o nets/cost.st");
    let settings = r#"{"base": "policy.st", "terminal": "cost.st", "steps": 3}"#;
    workspace.write(
        "nets/both.json",
        format!(r#"{{"version": 1, "kind": "policy", "policy": "rollout", "settings": {settings}}}"#),
    );
    let text = workspace.run("compare pipeline-4.json --policy nets/both.json --policy nets/policy.st --replications 32 --set start=1");
    assert_mentions(&text, &["both − policy", "trained with another start"]);
    assert_mentions(
        &workspace.fail("simulate pipeline.json --policy nets/policy.st", 2),
        &["policy.st", "4 segments", "has 20"],
    );
    assert_mentions(&workspace.fail("simulate pipeline-4.json --policy nets/cost.st", 2), &["cost network"]);
}

#[test]
fn bad_input_is_named() {
    let workspace = Workspace::with(&["pipeline-4"]);
    for (change, parts) in [
        ("prior.2.0=0.3", ["prior[2]", "sums to 1.1"]),
        ("prior.2=[0.5,0.5]", ["prior[2]", "5 levels"]),
        ("segments=5", ["prior", "4 lists"]),
        ("worsening=[0,0.1]", ["worsening", "need 4"]),
        ("start=4", ["start", "off the pipeline"]),
        ("discount=1", ["discount", "0.9999"]),
        ("costs.1=-1", ["costs[1]", "-1"]),
    ] {
        let message = workspace.fail(&format!("check pipeline-4.json --set {change}"), 2);
        assert_mentions(&message, &["pipeline-4.json", parts[0], parts[1]]);
    }
    assert_mentions(&workspace.fail("compare pipeline-4.json --horizon 5", 2), &["--horizon"]);
}
