//! Sharing work among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::require;
use crate::{Error, Result};

/// A pool of so many threads, or with 0 of one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::Limit(format!("cannot start the threads: {cause}")))
}

/// Runs `work` on a pool of so many threads, by default one for each core.
pub fn on_threads<T: Send>(threads: Option<u16>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if let Some(count) = threads {
        require!((1..=1024).contains(&count), "--threads", "must be from 1 to 1024, not {count}");
    }
    thread_pool(threads.map_or(0, usize::from))?.install(work)
}

/// Each thread takes the next item when it is done with one, and helps the others once none is left.
pub(crate) fn on_every_thread<T: Send>(
    items: &[usize],
    run: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<(usize, T)>> {
    let next = AtomicUsize::new(0);
    let by_thread = rayon::broadcast(|_| {
        let taken = std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed)));
        let finished: Result<Vec<_>> = taken.map(|&item| Ok((item, run(item)?))).collect();
        finished.inspect_err(|_| next.store(items.len(), Relaxed))
    });
    Ok(by_thread.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
