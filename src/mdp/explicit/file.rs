//! The file of a general MDP. The doc comments here become the JSON Schema's descriptions.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::listed::ExplicitMdp;
use super::reader::Listing;
use crate::error::require;
use crate::mdp::criterion::Criterion;
use crate::store::{Document, unknown};
use crate::{Error, Result};

/// A Markov decision process with every transition listed.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a scenario")]
#[schemars(title = "skyrelay mdp scenario")]
pub(crate) struct MdpFile {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The format's version.
    #[serde(rename = "version")]
    #[schemars(extend("const" = 1))]
    _version: f64,
    /// The kind of scenario.
    #[serde(rename = "kind")]
    #[schemars(extend("const" = "mdp"))]
    _kind: String,
    /// A label for reports. By default, the file's name.
    name: Option<String>,
    /// Below 1 for discounted reward, 1 for total reward, or `average`.
    discount: Criterion,
    /// The state in which learners begin. By default, the first.
    start: Option<String>,
    /// Each state's actions, by name. A state with none is terminal, and worth 0.
    #[schemars(schema_with = "states_schema")]
    states: Listing,
}

fn states_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "minProperties": 1,
        "additionalProperties": {
            "type": "object",
            "additionalProperties": {
                "type": "object",
                "additionalProperties": false,
                "required": ["next"],
                "properties": {
                    "reward": {"description": "What the action pays. By default, 0.", "type": "number"},
                    "next": {
                        "description": "The probability of each next state. They sum to 1.",
                        "type": "object",
                        "additionalProperties": {"type": "number", "minimum": 0},
                    },
                },
            },
        },
    })
}

const UNLISTED: u32 = u32::MAX;

impl ExplicitMdp {
    /// Checks a document of kind `mdp`. An error names the file, the place in it and the cause.
    pub fn new(document: &Document) -> Result<Self> {
        document.kind(&["mdp"])?;
        document.parse::<MdpFile>()?.build(document.stem()).map_err(|error| error.within(document.origin()))
    }
}

impl MdpFile {
    pub(super) fn build(self, default_name: String) -> Result<ExplicitMdp> {
        let Listing { transitions, state_names, listed, labels, action_labels } = self.states;
        require!(!listed.is_empty(), "states", "must list at least one state");
        let mut mentioned = state_names.names;
        let mut numbers = vec![UNLISTED; mentioned.len()];
        for (state, &name) in (0..).zip(&listed) {
            let earlier = std::mem::replace(&mut numbers[name as usize], state);
            require!(earlier == UNLISTED, "states", "repeated state `{}`", mentioned[name as usize]);
        }
        let mut mdp = ExplicitMdp {
            name: self.name.unwrap_or(default_name),
            criterion: self.discount,
            start: 0,
            transitions,
            state_names: listed.iter().map(|&name| std::mem::take(&mut mentioned[name as usize])).collect(),
            labels: labels.names,
            action_labels,
        };
        if let Some(name) = numbers.iter().position(|&number| number == UNLISTED) {
            return Err(unknown_state(&mdp, first_mention(&mdp, name as u32), &mentioned[name]));
        }
        mdp.transitions.renumber_targets(&numbers);
        if let Some(start) = self.start {
            let state = mdp.state_names.iter().position(|name| **name == start);
            mdp.start = state.ok_or_else(|| unknown_state(&mdp, "start".into(), &start))?;
        }
        Ok(mdp)
    }
}

fn unknown_state(mdp: &ExplicitMdp, place: String, name: &str) -> Error {
    Error::at(place, unknown("state", name, mdp.state_names.iter().map(|known| &**known)))
}

/// The place of the first action that can lead to `target`.
fn first_mention(mdp: &ExplicitMdp, target: u32) -> String {
    let mut pairs = (0..mdp.states()).flat_map(|state| mdp.actions(state).map(move |action| (state, action)));
    match pairs.find(|&(_, action)| mdp.outcomes(action).0.contains(&target)) {
        Some((state, action)) => format!("states.{}.{}.next", mdp.state_name(state), mdp.action_name(action)),
        None => "states".into(),
    }
}
