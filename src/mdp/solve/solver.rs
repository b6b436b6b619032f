//! What the solvers of all criteria share.

use crate::mdp::bounds::Bounds;
use crate::mdp::explicit::ExplicitMdp;
use crate::mdp::method::Rounds;
use crate::progress::Task;

/// One solution under way.
pub(super) struct Solver<'a> {
    pub mdp: &'a ExplicitMdp,
    pub tolerance: f64,
    pub rounds: Rounds,
    pub task: Task<'a>,
}

/// What each criterion's solver finds.
pub(super) struct Found {
    pub values: Vec<f64>,
    pub policy: Vec<Option<usize>>,
    pub gain: Option<Bounds>,
}

impl Solver<'_> {
    /// What is proven of the start's value, in words.
    pub fn describe_start(&self, Bounds { low, high }: Bounds) -> String {
        format!(
            "the value of `{}` is proven to be from {low} to {high}",
            self.mdp.state_name(self.mdp.start())
        )
    }
}
