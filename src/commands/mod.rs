//! The commands behind the command line and Python: each is dispatched by the scenario's kind.

mod by_kind;
mod environment;
mod examples;
mod explicit;
mod fingerprint;
mod fleet;
mod host;
mod import;
mod kind;
mod options;
mod output;
mod parcel;
mod pipeline;
mod policy_source;
mod request;
mod sweep;
mod train;
mod worker;

pub use by_kind::{check, compare, schema, solve};
pub use environment::environment;
pub use examples::{EXAMPLES, example, open};
pub use fleet::explain::{ExplainOptions, explain};
pub use host::{Cluster, Guest, Host};
pub use import::import;
pub use options::{CompareOptions, Optimum, SolveOptions};
pub use request::{Finished, Request};
pub use sweep::{SweepOptions, sweep};
pub use train::{TrainOptions, train};
pub use worker::work;
