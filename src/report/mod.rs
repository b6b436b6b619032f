//! Results as text, JSON, CSV, HTML and HdrHistogram logs.

mod csv;
mod explicit;
mod fleet;
mod folder;
mod forms;
mod html;
mod import;
mod pipeline;
mod sweep;
mod text;
mod training;
mod verdict;

pub use explicit::ExplicitSolution;
pub(crate) use explicit::{ExplicitCheck, StateTable};
pub(crate) use fleet::{CustomerRows, FleetCheck, FleetChoices, FleetLosses, FleetSolution};
pub use folder::Folder;
pub use forms::{Json, Report};
pub use html::{Provenance, WebPage};
pub(crate) use pipeline::{PipelineCheck, PipelineSolution, PipelineTraining};
pub use sweep::SweepReport;
pub(crate) use text::shell_word;
pub(crate) use training::{ExplicitTraining, FleetTraining};
