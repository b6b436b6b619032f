//! When customers who have not been picked up give up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::queues::Queues;
use crate::engine::{Sampler, Seed, Time};
use crate::fleet::model::ids::StageId;

/// When each customer would give up, with their number and first stage.
#[derive(Debug, Clone)]
pub(super) struct Deadlines {
    soonest_first: BinaryHeap<Reverse<(Time, u64, StageId)>>,
    /// A customer's patience is keyed by their number, and so is the same under every policy.
    seeds: Seed,
}

impl Deadlines {
    pub fn new(seeds: Seed) -> Self {
        Self { soonest_first: BinaryHeap::new(), seeds }
    }

    #[cold]
    pub fn add(&mut self, now: Time, number: u64, stage: StageId, (timing, mean): (&Sampler, Time)) {
        let patience = timing.sample(mean, &mut self.seeds.numbered(number).item_stream());
        self.soonest_first.push(Reverse((now + patience, number, stage)));
    }

    /// The first deadline of someone who still waits, with their stage and their place in its queue.
    #[cold]
    pub fn next(&mut self, queues: &Queues) -> Option<(Time, StageId, usize)> {
        loop {
            let &Reverse((time, number, stage)) = self.soonest_first.peek()?;
            if let Some(place) = queues.find(stage, number) {
                return Some((time, stage, place));
            }
            self.soonest_first.pop();
        }
    }
}
