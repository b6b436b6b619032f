//! Independent replications of any model, on all cores, with results that do not depend on how many.

mod threads;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(crate) use threads::on_every_thread;
pub use threads::{on_threads, thread_pool};

use crate::Result;
use crate::engine::Seed;
use crate::error::require;
use crate::stats::Estimate;
use crate::store::grouped;

/// The seed of a run that names none.
pub const DEFAULT_SEED: u64 = 1;

const MOST_REPLICATIONS: u32 = 10_000_000;

/// Refuses a number of replications that one run may not have.
pub(crate) fn check_replications(count: u32) -> Result<()> {
    require!(
        (1..=MOST_REPLICATIONS).contains(&count),
        "--replications",
        "must be from 1 to {}, not {count}",
        grouped(MOST_REPLICATIONS.into())
    );
    Ok(())
}

/// The branch of `seed` from which reported results come.
pub fn evaluation_seeds(seed: u64) -> Seed {
    Seed::new(seed).named("evaluation")
}

/// The branch of `seed` for training and whatever guides it, which shares no stream with evaluation.
pub fn training_seeds(seed: u64) -> Seed {
    Seed::new(seed).named("training")
}

/// Whether paired differences put one policy ahead of another. A significant `gain` decides, and failing that
/// a significant `loss`, such as a wait. Callers pass a wait only where both policies serve everyone.
pub(crate) fn is_ahead(gain: Option<Estimate>, loss: Option<Estimate>) -> bool {
    let sure =
        |difference: Option<Estimate>| difference.filter(Estimate::is_significant).map(|sure| sure.mean);
    sure(gain).or(sure(loss).map(|loss| -loss)).is_some_and(|lead| lead > 0.0)
}

/// Runs the replications of these `numbers` on the current rayon pool, and hands each result to `gather` in order.
///
/// Replication `n` gets the same seed whatever is being run, which pairs the policies of a comparison.
/// The first failure, in order, ends the run.
pub(crate) fn replicate<T: Send>(
    seeds: Seed,
    numbers: Range<u32>,
    run: impl Fn(Seed) -> Result<T> + Sync,
    gather: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let (next, count) = (AtomicU32::new(numbers.start), numbers.end);
    let queue = Mutex::new(InOrder { due: numbers.start, early: BTreeMap::new(), gather, status: Ok(()) });
    let work = || {
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= count {
                return;
            }
            let result = run(seeds.numbered(number.into()));
            let failed = result.is_err();
            let Ok(mut queue) = queue.lock() else { return };
            queue.accept(number, result);
            if failed || queue.status.is_err() {
                next.store(count, Relaxed);
            }
        }
    };
    rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work())));
    queue.into_inner().expect("a panic leaves through the scope").status
}

/// Holds results that finish early until all before them are in.
struct InOrder<T, G> {
    due: u32,
    early: BTreeMap<u32, Result<T>>,
    gather: G,
    status: Result<()>,
}

impl<T, G: FnMut(T) -> Result<()>> InOrder<T, G> {
    fn accept(&mut self, number: u32, result: Result<T>) {
        self.early.insert(number, result);
        while self.status.is_ok()
            && let Some(result) = self.early.remove(&self.due)
        {
            self.due += 1;
            self.status = result.and_then(&mut self.gather);
        }
    }
}
