//! Policies learned from the simulator: `q-learning`, `sarsa`, `linear` and `anticipatory`.

pub(in crate::fleet) mod acting;
pub(in crate::fleet) mod anticipatory;
mod baseline;
pub(in crate::fleet) mod check;
mod environment;
mod features;
pub(in crate::fleet) mod keys;
pub(in crate::fleet) mod learner;
mod options;
mod saved;
mod scales;
pub(in crate::fleet) mod settings;
