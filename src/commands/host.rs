//! What a program that embeds the commands, such as the Python package, can lend them.

use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::engine::Stream;
use crate::fleet::{Policy, Scenario, Scope};

/// By default, nothing.
#[derive(Clone, Default)]
pub struct Host {
    /// Fleet policies that can be named like built-in ones, and take precedence over those.
    pub guests: Vec<Arc<dyn Guest>>,
    /// Where comparisons and sweeps send their work.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Whether a report's page may be asked for, though no folder is written.
    pub shows_pages: bool,
}

/// A fleet policy that the host has.
pub trait Guest: Scope + Send {
    /// Its name in options and reports.
    fn name(&self) -> &str;

    /// The policy for one replication, with a random stream of its own.
    fn policy(&self, scenario: &Scenario, random: Stream) -> Box<dyn Policy + '_>;
}

/// Other processes, which have the same build, guests and policy files.
pub trait Cluster: Send + Sync {
    /// Has [`work`](super::work) called on `parcel`, and waits for its answer. Many threads call this at once.
    fn run(&self, parcel: &str) -> Result<String>;
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").finish_non_exhaustive()
    }
}
