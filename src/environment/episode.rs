//! What every environment offers.

use crate::engine::Seed;

/// A model of which episodes can be played.
pub trait Environment: Send + Sync {
    /// The sizes of what its episodes take and give.
    fn spaces(&self) -> Spaces;

    /// An episode at its first decision.
    fn begin(&self, seed: Seed) -> Box<dyn Episode + '_>;
}

/// The sizes of what an environment's episodes take and give.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spaces {
    /// How many numbers an observation has. None is negative.
    pub observation: usize,
    /// If an observation is just the number of a state, how many states there are.
    pub states: Option<usize>,
    /// How many actions there are.
    pub actions: usize,
    /// What a reward one step ahead counts for in the model's own objective.
    pub discount: f64,
}

/// One run of an environment.
pub trait Episode: Send + Sync {
    /// Takes `action`, which must be legal.
    fn step(&mut self, action: usize) -> Outcome;

    /// Fills in the observation and marks the legal actions, in slices that are blank. Some action is legal.
    fn observe(&self, observation: &mut [f32], legal: &mut [bool]);

    /// What `greedy` would do now, where the model has it, and otherwise the first legal action.
    fn advice(&self) -> usize;
}

/// What a step brought.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Outcome {
    /// The reward, or the negative of a cost.
    pub reward: f64,
    /// The time that passed, in the scenario's unit or in steps.
    pub elapsed: f64,
    /// Whether nothing more can be earned or lost.
    pub terminated: bool,
    /// Whether the horizon was reached.
    pub truncated: bool,
}
