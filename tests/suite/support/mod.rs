//! What the tests of every model share.

pub mod command;
pub mod fleet;
pub mod grid;
pub mod random_fleet;

use std::path::{Path, PathBuf};

use serde_json::Value;
use skyrelay::stats::Estimate;
use skyrelay::store::{Document, Override};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The file of a shipped scenario, such as `line`.
pub fn shipped_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenarios/{name}.json"))
}

pub fn shipped_text(name: &str) -> String {
    std::fs::read_to_string(shipped_path(name)).unwrap()
}

pub fn shipped_json(name: &str) -> Value {
    serde_json::from_str(&shipped_text(name)).unwrap()
}

/// `json` after `changes`, which are values of `--set` with spaces between them.
pub fn document(json: &Value, changes: &str) -> Document {
    let changes: Vec<Override> = changes.split_whitespace().map(|change| change.parse().unwrap()).collect();
    Document::new("test.json", json.to_string()).with(&changes).unwrap()
}

/// Half the width of the 99.9% interval that goes with a reported 95% one.
pub fn noise(estimate: Estimate, replications: u32) -> f64 {
    let student = StudentsT::new(0.0, 1.0, f64::from(replications - 1)).unwrap();
    estimate.margin().unwrap() * student.inverse_cdf(0.9995) / student.inverse_cdf(0.975)
}

/// Asserts that the 99.9% interval, widened by `error`, holds `truth`, and is narrow enough to mean something.
#[track_caller]
pub fn assert_agrees(estimate: Estimate, replications: u32, truth: f64, error: f64) {
    let noise = noise(estimate, replications);
    assert!((estimate.mean - truth).abs() <= noise + error, "{estimate:?} misses {truth}");
    assert!(noise < 0.05 * truth.abs(), "{estimate:?} is too wide to test {truth}");
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}

/// The message of a refusal of bad input.
#[track_caller]
pub fn refusal<T>(result: skyrelay::Result<T>) -> String {
    match result {
        Err(skyrelay::Error::Input(message)) => message,
        Err(other) => panic!("not reported as bad input: {other}"),
        Ok(_) => panic!("not refused"),
    }
}
