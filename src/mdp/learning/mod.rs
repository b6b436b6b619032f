//! Learning from experience: Q-learning and SARSA on a table, and Q as a weighted sum of features.

mod curve;
mod environment;
mod explicit;
mod linear;
mod softmax;
mod table;
mod temporal_difference;

pub use curve::CurvePoint;
pub(crate) use curve::{Earnings, check_steps};
pub(crate) use environment::{Environment, Outcome, Sequel};
pub use explicit::{ExplicitSettings, LearnedValues};
pub use linear::LinearSettings;
pub(crate) use linear::{FeaturedEnvironment, learn_weights};
pub(crate) use softmax::Softmax;
pub(crate) use table::{Entry, QTable, SparseTable, Trust};
pub(crate) use temporal_difference::{KeyedEnvironment, TdOutcome, learn_table};
pub use temporal_difference::{Target, TdSettings};
