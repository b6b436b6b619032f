//! `import`, through the binary.

mod flight;
mod logs;
mod maps;
mod zones;

use serde_json::Value;

use crate::support::command::Workspace;

const CAMPUS: &str = include_str!("../../../examples/campus/paths.geojson");
const REQUESTS: &str = include_str!("../../../examples/campus/requests.csv");

/// The summary and the scenario.
#[track_caller]
fn import(workspace: &Workspace, arguments: &str) -> (Value, Value) {
    let summary = workspace.json(&format!("import {arguments} -o out.json"));
    workspace.run("check out.json");
    (summary, serde_json::from_slice(&workspace.read("out.json")).unwrap())
}
