//! Why a policy acts as it does, and where it loses against the optimum.

mod choices;
mod losses;
mod situation;

pub use choices::{Alternative, Decision, explain_choices};
pub use losses::{Loss, Losses, find_losses};
pub use situation::Situation;
