//! What a policy must do.

use crate::engine::Stream;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// Decides what the robot does. It gets many beliefs at once, which a network needs to be fast.
pub trait Policy: Send + Sync {
    /// Pushes an action for each of `beliefs`.
    fn act(&self, pipeline: &Pipeline, beliefs: &[Belief], random: &mut Stream, actions: &mut Vec<Action>);
}

/// A policy that takes one belief at a time, and draws no random numbers.
pub trait Rule: Send + Sync {
    /// What the robot does.
    fn action(&self, pipeline: &Pipeline, belief: &Belief) -> Action;
}

impl<R: Rule> Policy for R {
    fn act(&self, pipeline: &Pipeline, beliefs: &[Belief], _: &mut Stream, actions: &mut Vec<Action>) {
        actions.extend(beliefs.iter().map(|belief| self.action(pipeline, belief)));
    }
}
