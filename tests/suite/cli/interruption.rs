//! Runs that are cut short.

use std::io::{BufRead, BufReader};

use crate::support::command::Workspace;

#[test]
fn a_killed_run_leaves_earlier_files_untouched_and_nothing_new() {
    let workspace = Workspace::with(&["line", "ring", "town"]);
    workspace.run("compare line.json --policy mdp --policy greedy --horizon 200 --out out --customers");
    workspace.run("solve line.json -o out/table.safetensors");
    let before = workspace.files("out");
    for (line, half_way) in [
        (
            "compare town.json --policy greedy --policy rolling-horizon --horizon 300 --customers",
            "greedy took",
        ),
        ("solve ring.json --tolerance 1e-7 -o out/table.safetensors", "swept"),
    ] {
        let mut child = workspace.command(&format!("{line} --out out -vv")).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let was_under_way = log.any(|entry| entry.unwrap().contains(half_way));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success() && was_under_way, "{line}");
        let mut after = workspace.files("out");
        // Elsewhere than on Linux a pending file has a hidden name, which a killed run cannot remove.
        after.retain(|name, _| cfg!(target_os = "linux") || !name.starts_with('.'));
        assert!(after == before, "{line}: {:?}", after.keys());
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_the_files_are_still_written() {
    let workspace = Workspace::with(&["line"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = workspace
        .command(
            "compare line.json --policy mdp --policy rolling-horizon --policy greedy --horizon 200 --out out",
        )
        .stdout(writer)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(workspace.rows("out/policies.csv").len(), 3);
}
