//! The work on one block of states.

mod choices;
pub(super) mod shared;
pub(super) mod update;
