//! Saving a table, and loading it on the same scenario or another.

use std::path::PathBuf;

use skyrelay::fleet::ValueTable;
use skyrelay::store::PendingFile;

use crate::support::command::Workspace;
use crate::support::fleet::{REPLICATIONS, mdp, options, scenario, shipped, simulate, solve};
use crate::support::{assert_agrees, assert_mentions, refusal, shipped_json};

fn saved_star() -> (Workspace, PathBuf, ValueTable) {
    let (workspace, table) = (Workspace::with(&[]), solve(&shipped("star", "")));
    let path = workspace.path("star.safetensors");
    table.save(PendingFile::create(&path).unwrap()).unwrap();
    (workspace, path, table)
}

#[test]
fn a_loaded_table_acts_as_the_saved_one() {
    let ((_workspace, path, table), star) = (saved_star(), shipped("star", ""));
    let loaded = ValueTable::load(path, &star).unwrap();
    assert_eq!((loaded.optimum(), loaded.notes()), (table.optimum(), vec![]));
    let run = |table| serde_json::to_value(simulate(&star, &mdp(table), options(2_000.0))).unwrap();
    assert_eq!(run(&loaded), run(&table));
}

#[test]
fn a_table_is_still_optimal_when_the_file_is_reordered() {
    let ((_workspace, path, table), mut file) = (saved_star(), shipped_json("star"));
    for key in ["nodes", "sections", "routes"] {
        file[key].as_array_mut().unwrap().reverse();
    }
    let reordered = scenario(&file, "sections.0.from=C sections.0.to=R2");
    let (loaded, gain) = (ValueTable::load(path, &reordered).unwrap(), table.solution().gain);
    assert_eq!(loaded.optimum(), Some(gain));
    let result = simulate(&reordered, &mdp(&loaded), options(40_000.0));
    assert_agrees(result.reward_rate, REPLICATIONS, gain.middle(), gain.width() / 2.0);
}

#[test]
fn other_rates_times_and_rewards_load_and_are_named() {
    let (_workspace, path, _) = saved_star();
    for (changes, note) in [
        ("routes.0.rate=0.2", "rate of A → H → B was 0.08 and is 0.2"),
        ("routes.0.rate=0", "was 0.08 and is 0"),
        ("fleet.refuel=5", "fleet.refuel was 3 and is 5"),
        ("sections.0.fly=1.5 sections.0.fly_fuel=1", "fly of A – H was 1 and is 1.5"),
        ("sections.1.reward=4", "reward of B – H was 2 and is 4"),
    ] {
        let other = shipped("star", changes);
        let loaded = ValueTable::load(&path, &other).unwrap();
        assert_eq!(loaded.optimum(), None);
        assert_mentions(&loaded.notes().concat(), &[note]);
        let result = simulate(&other, &mdp(&loaded), options(2_000.0));
        assert!(!result.stalled && result.service_rate.mean > 0.1, "{changes}");
    }
}

#[test]
fn other_states_are_refused() {
    let (_workspace, path, _) = saved_star();
    for (changes, cause) in [
        ("fleet.uavs=1", "fleet.uavs"),
        ("fleet.fuel=9", "fleet.fuel"),
        ("limits.customers=2", "limits.customers"),
        ("sections.0.escort_fuel=2", "escort_fuel"),
        (r#"routes.2.path=["B","H","C"]"#, "paths differ"),
    ] {
        assert_mentions(&refusal(ValueTable::load(&path, &shipped("star", changes))), &["star.safe", cause]);
    }
}

#[test]
fn a_cut_or_altered_file_is_refused() {
    let ((workspace, path, _), star) = (saved_star(), shipped("star", ""));
    let whole = workspace.read("star.safetensors");
    let cut = [0, 5, 100, whole.len() / 2, whole.len() - 1].map(|length| whole[..length].to_vec());
    let gain = whole.windows(5).position(|text| text == b"0.367").unwrap();
    let altered = [0, gain + 2, whole.len() / 2, whole.len() - 1].map(|place| {
        let mut bytes = whole.clone();
        bytes[place] ^= 1;
        bytes
    });
    for bytes in cut.iter().chain(&altered) {
        workspace.write("star.safetensors", bytes);
        assert_mentions(&refusal(ValueTable::load(&path, &star)), &["star.safetensors"]);
    }
}
