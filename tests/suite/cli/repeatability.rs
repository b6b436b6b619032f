//! The same input and seed give the same bytes and the same customers.

use std::collections::BTreeMap;

use crate::support::command::{Row, Workspace};

#[test]
fn one_thread_and_two_print_and_save_the_same_bytes() {
    let workspace = Workspace::with(&["star"]);
    for line in [
        "compare star.json --policy mdp --policy rolling-horizon --policy greedy --horizon 1000 --customers",
        "solve star.json -o out/table.safetensors",
    ] {
        let run = |threads| {
            (workspace.run(&format!("{line} --out out --threads {threads}")), workspace.files("out"))
        };
        assert!(run(1) == run(2), "{line}");
    }
}

#[test]
fn the_seed_changes_a_result_and_logging_does_not() {
    let workspace = Workspace::with(&["line"]);
    let run = |option| workspace.json(&format!("simulate line.json --policy greedy --horizon 500 {option}"));
    assert_eq!(run(""), run("-vv"));
    assert_ne!(run("")["policies"], run("--seed 2")["policies"]);
}

#[test]
fn every_policy_meets_the_same_customers_with_the_same_escort_times() {
    let workspace = Workspace::with(&["star"]);
    workspace.run("compare star.json --policy mdp --policy rolling-horizon --policy greedy --horizon 2000 --replications 3 --out out --customers");
    let mut customers: BTreeMap<_, Vec<Row>> = BTreeMap::new();
    for row in workspace.rows("out/customers.csv") {
        customers.entry((row["replication"].clone(), row["customer"].clone())).or_default().push(row);
    }
    let escorted = |row: &Row| {
        let [ended, arrived, wait] = ["ended", "arrived", "wait"].map(|key| row[key].parse::<f64>().unwrap());
        ended - arrived - wait
    };
    let mut by_completions = [0; 4];
    for rows in customers.values() {
        assert_eq!(rows.len(), 3);
        assert!(rows.iter().all(|row| ["route", "arrived"].iter().all(|&key| row[key] == rows[0][key])));
        let times: Vec<f64> = rows.iter().filter(|row| row["outcome"] == "completed").map(escorted).collect();
        assert!(times.iter().all(|time| (time - times[0]).abs() < 1e-9), "{rows:?}");
        by_completions[times.len()] += 1;
    }
    assert!(by_completions[2] > 10 && by_completions[3] > 500, "{by_completions:?}");
}
