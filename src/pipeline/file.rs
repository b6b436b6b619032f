//! The scenario file as it is written. The doc comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::store::{optional_whole, whole};

/// A robot that repairs a pipeline whose damage is hidden.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a scenario")]
#[schemars(title = "skyrelay pipeline scenario")]
pub(crate) struct PipelineFile {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The format's version.
    #[serde(rename = "version")]
    #[schemars(extend("const" = 1))]
    _version: f64,
    /// The kind of scenario.
    #[serde(rename = "kind")]
    #[schemars(extend("const" = "pipeline"))]
    _kind: String,
    /// A label for reports. By default, the file's name.
    pub name: Option<String>,
    /// How many segments there are.
    #[serde(deserialize_with = "whole")]
    pub segments: usize,
    /// What a cost one stage ahead counts for, from 0 to below 1.
    pub discount: f64,
    /// The cost of each damage level for one stage, from sound to worst.
    pub costs: Vec<f64>,
    /// For each level but the last, the chance that it becomes the next in a stage.
    pub worsening: Vec<f64>,
    /// The robot's first segment, counted from 0. By default, 0.
    #[serde(default, deserialize_with = "optional_whole")]
    pub start: Option<usize>,
    /// The chance of each level at first: one list for all segments, or one for each.
    pub prior: Prior,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a list of chances, or a list of such lists with one for each segment"
)]
pub(crate) enum Prior {
    Shared(Vec<f64>),
    Each(Vec<Vec<f64>>),
}
