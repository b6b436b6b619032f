//! Bad input exits with 2, and names the file, the place and the cause.

use crate::support::command::Workspace;
use crate::support::{assert_mentions, shipped_text};

#[test]
fn a_fault_in_a_scenario_is_placed_and_explained() {
    let (workspace, line) = (Workspace::with(&[]), shipped_text("line"));
    for (good, bad, place, cause) in [
        (r#""uavs""#, r#""uav""#, "fleet", "did you mean `uavs`"),
        (r#""uavs": 2"#, r#""uavs": 0"#, "fleet.uavs", "from 1"),
        (r#""uavs": 2"#, r#""uavs": 2.5"#, "fleet.uavs", "2.5"),
        (r#""uavs": 2"#, r#""uavs": 2, "uavs": 3"#, "fleet", "repeated key"),
        (r#", "refuel": 4"#, "", "fleet", "missing key `refuel`"),
        (r#""fuel": 9"#, r#""fuel": 5"#, "routes[0]", "needs 6 fuel"),
        (r#""fuel": 9"#, r#""fuel": "9""#, "fleet.fuel", "expected a number"),
        (r#""version": 1"#, r#""version": 2"#, "version", "this release reads is 1"),
        (r#""timing""#, r#""pace": 0.2, "timing""#, "pace", "such as"),
        ("exponential", "exponental", "timing", "did you mean `exponential`"),
        (r#""to": "H""#, r#""to": "HH""#, "sections[0].to", "did you mean `H`"),
        (r#""id": "B""#, r#""id": "A""#, "nodes[2].id", "already"),
        (r#""rss""#, r#""hp""#, "nodes", "rss"),
        (r#""fly": 1"#, r#""fly": 0"#, "sections[0].fly", "above 0"),
        (r#""A", "H", "B""#, r#""A", "B""#, "routes[0].path[1]", "no section joins"),
        (r#""A", "H", "B""#, r#""A", "R""#, "routes[0].path[1]", "no `escort` time"),
        (r#""A", "H", "B""#, r#""H", "B""#, "routes[0].path[0]", "holding point"),
        ("0.12", "-1", "routes[0].rate", "negative"),
        ("0.12", "0.12,", "line 21", "not valid JSON"),
        (&line, "", "line 1", "the file ends"),
    ] {
        workspace.write("bad.json", line.replacen(good, bad, 1));
        assert_mentions(&workspace.fail("check bad.json", 2), &["bad.json", place, cause]);
    }
}

#[test]
fn a_fault_in_the_arguments_is_placed_and_explained() {
    let workspace = Workspace::with(&["line"]);
    for (line, place, cause) in [
        ("check absent.json", "absent.json", "cannot be read"),
        ("check line.json --set fleet.uav=3", "line.json", "did you mean `uavs`"),
        ("check line.json --set routes.7.rate=1", "routes.7.rate", "line.json"),
        ("check line.json --set fleet.uavs", "--set", "KEY=VALUE"),
        ("simulate line.json --policy gredy", "--policy", "did you mean `greedy`"),
        ("compare line.json --policy mdp --policy mdp", "--policy", "twice"),
        ("compare line.json --horizon -1", "--horizon", "above 0"),
        ("compare line.json --horizon nan", "--horizon", "NaN"),
        ("compare line.json --warmup inf", "--warmup", "inf"),
        ("compare line.json --replications 0", "--replications", "from 1"),
        ("compare line.json --threads 0", "--threads", "0"),
        ("solve line.json --tolerance 0", "tolerance", "above 0"),
        ("solve line.json --set limits=null", "line.json", "limits.customers"),
        ("solve line.json -o line.json", "-o", "the input itself"),
    ] {
        assert_mentions(&workspace.fail(line, 2), &[place, cause]);
    }
}

#[test]
fn other_failures_exit_with_1() {
    let workspace = Workspace::with(&["line"]);
    assert_mentions(&workspace.fail("solve line.json --max-sweeps 2", 1), &["2 sweeps"]);
    assert_mentions(&workspace.fail("check line.json --out line.json/out", 1), &["cannot write"]);
}

#[test]
fn a_byte_order_mark_and_crlf_are_not_faults() {
    let workspace = Workspace::with(&["line"]);
    workspace.write("windows.json", format!("\u{feff}{}", shipped_text("line").replace('\n', "\r\n")));
    assert_eq!(workspace.run("check windows.json"), workspace.run("check line.json"));
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_past_a_limit_is_refused_within_a_cap_on_memory_and_time() {
    let workspace = Workspace::with(&[]);
    std::fs::File::create(workspace.path("huge")).unwrap().set_len(5 << 30).unwrap();
    workspace.write("deep.json", "[".repeat(1_000_000));
    workspace.write("deep.osm", "<osm>".repeat(1_000_000));
    for (line, limit) in [
        ("check huge", "1 GiB"),
        ("import huge", "1 GiB"),
        ("check deep.json", "deep.json"),
        ("import deep.osm", "deep.osm"),
        ("check ring --set fleet.uavs=1e9", "100,000"),
        ("check ring --set demand_scale=1e30", "the limit is"),
        ("simulate ring --policy greedy --horizon 1e10 --replications 1000", "the limit is"),
        ("simulate ring --policy greedy --replications 4000000000", "10,000,000"),
        ("solve ring --set fleet.uavs=9", "memory"),
        ("solve town", "lower fleet.uavs"),
        ("sweep ring --vary fleet.uavs=1..1000 --vary fleet.refuel=1..1000", "100,000"),
        ("generate --nodes 2000000000 --uavs 1", "1,000,000"),
        ("check pipeline-4 --set segments=1e9", "1000"),
        ("train ring --method sarsa --steps 1e19", "steps"),
    ] {
        let output = workspace.limited("ulimit -v 2000000; ulimit -t 30", &format!("{line} --threads 2"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert_mentions(&message, &[limit]);
    }
}
