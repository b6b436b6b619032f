//! The integration tests, built as one binary. All are seeded, and none is timed.

mod cli;
mod fleet;
mod formats;
mod fuzz;
mod import;
mod layout;
mod mdp;
mod pipeline;
mod support;
