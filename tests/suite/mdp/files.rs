//! Faults in the files of grids and general MDPs.

use crate::support::command::Workspace;
use crate::support::{assert_mentions, shipped_text};

const MACHINE: &str = r#"{"version": 1, "kind": "mdp", "discount": 0.9, "start": "worn", "states": {
    "worn": {"run": {"reward": 1, "next": {"worn": 0.7, "scrap": 0.3}}, "mend": {"reward": -2, "next": {"worn": 1}}},
    "scrap": {}}}"#;

fn assert_faults(text: &str, faults: &[[&str; 4]]) {
    let workspace = Workspace::with(&[]);
    for [good, bad, place, cause] in faults {
        workspace.write("bad.json", text.replacen(good, bad, 1));
        assert_mentions(&workspace.fail("check bad.json", 2), &["bad.json", place, cause]);
    }
}

#[test]
fn a_fault_in_an_mdp_is_placed_and_named() {
    assert_faults(
        MACHINE,
        &[
            ["0.7", "0.6", "states.worn.run.next", "sum to 0.9"],
            ["0.3", "-0.3", "states.worn.run.next", "`scrap` is negative"],
            [r#""scrap": 0.3"#, r#""scrab": 0.3"#, "states.worn.run.next", "did you mean `scrap`"],
            [r#""scrap": 0.3"#, r#""worn": 0.3"#, "states.worn.run.next", "repeated state `worn`"],
            [r#""scrap": {}"#, r#""scrap": {}, "scrap": {}"#, "states", "repeated state `scrap`"],
            ["mend", "run", "states.worn", "repeated action `run`"],
            ["reward", "rewards", "states.worn.run", "did you mean `reward`"],
            [r#", "next": {"worn": 1}"#, "", "states.worn.mend", "missing key `next`"],
            ["-2", "1e300", "states.worn.mend", "1e300"],
            ["worn", "warn", "start", "unknown state `warn`"],
            ["0.9", "1.5", "discount", "from 0 to 1"],
            [r#""discount": 0.9,"#, "", "missing key", "discount"],
        ],
    );
}

#[test]
fn a_fault_in_a_grid_is_placed_and_named() {
    assert_faults(
        &shipped_text("grid"),
        &[
            [".#.-", ".#-", "rows[1]", "3 cells"],
            [".#.-", ".#?-", "rows[1]", "`?`"],
            [".#.-", "S#.-", "rows", "one start"],
            [r#""-": -1"#, r#""+": -1"#, "exits", "repeated exit `+`"],
            [r#""-": -1"#, r#""S": -1"#, "exits", "already has a meaning"],
            ["0.2", "2", "slip", "from 0 to 1"],
        ],
    );
}

#[test]
fn probabilities_written_to_six_decimals_are_scaled() {
    let workspace = Workspace::with(&[]);
    workspace.write("machine.json", MACHINE.replace("0.7", "0.666666").replace("0.3", "0.333333"));
    let result = workspace.json("solve machine.json --tolerance 1e-9");
    assert!((result["values"]["worn"].as_f64().unwrap() - 2.5).abs() < 1e-9);
    assert_eq!(result["policy"], serde_json::json!({"worn": "run"}));
}
