//! Why a policy acts as it does, and where it loses against the optimum.

pub(super) mod choices;
pub(super) mod losses;
pub(super) mod situation;
