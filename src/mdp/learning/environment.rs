//! What a learner plays.

/// A model that can be played, one decision at a time.
pub(crate) trait Environment {
    /// Takes the option with this number, of those on offer, and runs on to the next decision.
    fn step(&mut self, option: usize) -> Outcome;
}

/// What came of a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Outcome {
    /// The reward on the way.
    pub reward: f64,
    /// The time that passed; 1 in a model that counts steps.
    pub elapsed: f64,
    /// How the next decision follows from this one.
    pub sequel: Sequel,
}

/// How the next decision follows from a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequel {
    /// The step led to it.
    Continues,
    /// The episode ended, with nothing more to earn, and the decision opens a new one.
    Ended,
    /// The run was cut off and begun anew, so the step teaches nothing.
    Cut,
}
