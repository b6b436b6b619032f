//! Progress reports and cancellation for long work.

use crate::{Error, Result};

/// Hears how long work is going, and can stop it. Tasks run one after another.
pub trait Progress: Sync {
    /// A task begins.
    fn begin(&self, _task: &str) {}

    /// The task is about this far along, from 0 to 1. Reports from threads may come out of order.
    fn reach(&self, _share: f64) {}

    /// The task is over.
    fn end(&self) {}

    /// Whether the work should stop with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

/// Shows nothing and never cancels.
#[derive(Debug, Clone, Copy)]
pub struct Silent;

impl Progress for Silent {}

/// A running task, which ends when dropped.
pub(crate) struct Task<'a>(&'a dyn Progress);

impl<'a> Task<'a> {
    pub fn begin(progress: &'a dyn Progress, name: &str) -> Self {
        progress.begin(name);
        Self(progress)
    }

    /// Reports the share done, and fails if the work was cancelled.
    pub fn reach(&self, share: f64) -> Result<()> {
        self.0.reach(share.clamp(0.0, 1.0));
        if self.0.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
