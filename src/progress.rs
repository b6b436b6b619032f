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

/// One task made of several pieces of work that run side by side.
pub(crate) struct Parts<'a> {
    task: Task<'a>,
    /// Of each piece, and their sum.
    shares: std::sync::Mutex<(Vec<f64>, f64)>,
}

impl<'a> Parts<'a> {
    pub fn begin(progress: &'a dyn Progress, name: &str, parts: usize) -> Self {
        Self { task: Task::begin(progress, name), shares: (vec![0.0; parts], 0.0).into() }
    }

    /// Hears one piece. If that has several tasks, its share is the furthest that any has come.
    pub fn part(&self, index: usize) -> impl Progress {
        Part(self, index)
    }
}

struct Part<'a>(&'a Parts<'a>, usize);

impl Progress for Part<'_> {
    fn reach(&self, share: f64) {
        let (shares, sum) = &mut *self.0.shares.lock().expect("no panic holds the lock");
        let rise = (share - shares[self.1]).max(0.0);
        (shares[self.1], *sum) = (shares[self.1] + rise, *sum + rise);
        self.0.task.0.reach(*sum / shares.len() as f64);
    }

    fn cancelled(&self) -> bool {
        self.0.task.0.cancelled()
    }
}
