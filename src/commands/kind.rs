//! The kinds of scenario.

use serde_json::{Value, json};

use crate::fleet::ScenarioFile;
use crate::grid::GridFile;
use crate::mdp::MdpFile;
use crate::pipeline::PipelineFile;
use crate::store::Document;
use crate::{Error, Result};

/// What a scenario says that it is, which decides what each command does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Fleet,
    Grid,
    Mdp,
    Pipeline,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Fleet, Self::Grid, Self::Mdp, Self::Pipeline];

    pub fn of(document: &Document) -> Result<Self> {
        let name = document.kind(&Self::ALL.map(Self::name))?;
        Ok(Self::ALL.into_iter().find(|kind| kind.name() == name).expect("it is one of those offered"))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fleet => "fleet",
            Self::Grid => "grid",
            Self::Mdp => "mdp",
            Self::Pipeline => "pipeline",
        }
    }

    pub fn has_no_policies(self, document: &Document) -> Error {
        let cause = format!(
            "a scenario of kind `{}` has no policies to simulate or compare; use `solve` or `train`",
            self.name()
        );
        Error::at(document.origin(), cause)
    }

    /// The JSON Schema of a file of any kind.
    pub fn schema() -> Value {
        let mut generator = schemars::SchemaGenerator::default();
        let kinds = Self::ALL.map(|kind| match kind {
            Self::Fleet => generator.subschema_for::<ScenarioFile>(),
            Self::Grid => generator.subschema_for::<GridFile>(),
            Self::Mdp => generator.subschema_for::<MdpFile>(),
            Self::Pipeline => generator.subschema_for::<PipelineFile>(),
        });
        json!({
            "$schema": generator.settings().meta_schema,
            "title": "skyrelay scenario",
            "oneOf": kinds,
            "$defs": generator.take_definitions(true),
        })
    }
}
