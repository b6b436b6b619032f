//! The policy trait, terminal costs, and the built-in ones.

mod acting;
mod choices;
mod idealized;
mod index;
mod rollout;
mod rules;
mod runs;
mod terminal_cost;

pub use acting::{Policy, Rule};
pub(crate) use choices::{cheapest, is_a_choice, sensible_actions};
pub use idealized::Idealized;
pub use index::Index;
pub use rollout::{Rollout, RolloutSize};
pub use rules::{Greedy, Threshold};
pub(crate) use runs::{Runs, quantile};
pub use terminal_cost::{NoCost, StageCost, TerminalCost};
