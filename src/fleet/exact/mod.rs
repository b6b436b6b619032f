//! The fleet as a continuous-time MDP, solved exactly.

mod appraisal;
mod block;
pub(super) mod fingerprint;
mod layout;
pub(super) mod mdp;
mod queue_tables;
pub(super) mod size;
pub(super) mod solution;
mod solving;
mod sweep;
pub(super) mod table;
mod uav_states;
mod waves;
