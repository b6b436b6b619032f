//! One policy's share of a comparison or a sweep, as text that another process can work on.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::host::{Cluster, Host};
use super::options::{CompareOptions, Optimum};
use super::policy_source::{Origin, PolicySource};
use crate::error::require;
use crate::experiment::{on_every_thread, thread_pool};
use crate::fleet::RunOptions;
use crate::store::Document;
use crate::{Error, Result};

/// Results are the same only from the same source code.
pub(super) const BUILD: [&str; 2] = [env!("CARGO_PKG_VERSION"), env!("SKYRELAY_SOURCE")];
/// The most parcels that are out at once.
const MOST_OUT: usize = 512;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Parcel {
    build: [String; 2],
    document: Document,
    policy: String,
    /// Of the policy's files, if it has any.
    fingerprint: Option<String>,
    run: RunOptions,
    customers: bool,
    wait_limit: Option<f64>,
    shows_pages: bool,
    part: Part,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Part {
    Cell,
    Replications { numbers: Range<u32>, on_a_budget: bool },
    Episodes { on_a_budget: bool },
}

/// A failure on its way back: whether it is of the input, and its message.
pub(super) type Failure = (bool, String);

impl Parcel {
    pub fn new(
        document: &Document,
        options: &CompareOptions,
        policy: &PolicySource,
        part: Part,
    ) -> Result<Self> {
        let file = policy.file().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()));
        Ok(Self {
            build: BUILD.map(String::from),
            document: document.clone(),
            fingerprint: policy.fingerprint()?.filter(|_| file.is_some()),
            policy: file.map_or_else(|| policy.name.clone(), |path| path.to_string_lossy().into_owned()),
            run: options.run,
            customers: options.customers,
            wait_limit: options.wait_limit,
            shows_pages: options.host.shows_pages,
            part,
        })
    }

    pub fn send<T: DeserializeOwned>(&self, cluster: &dyn Cluster) -> Result<T> {
        let answer = cluster.run(&json!(self).to_string())?;
        let answer: Result<T, Failure> = serde_json::from_str(&answer).map_err(|_| another_build())?;
        answer.map_err(
            |(is_input, message)| if is_input { Error::Input(message) } else { Error::Limit(message) },
        )
    }

    /// What the sender asked for, once this process is known to have the same build and files.
    pub fn unpack(parcel: &str, host: &Host) -> Result<(Document, CompareOptions, Part)> {
        let parcel = serde_json::from_str::<Self>(parcel).ok().filter(|parcel| parcel.build == BUILD);
        let Self { document, policy, fingerprint, run, customers, wait_limit, shows_pages, part, .. } =
            parcel.ok_or_else(another_build)?;
        if fingerprint.is_some() {
            let here = PolicySource { name: String::new(), origin: Origin::Saved(policy.clone().into()) };
            let here = here.fingerprint().map_err(|error| error.within("on a worker"))?;
            require!(here == fingerprint, &policy, "is another file on a worker");
        }
        let host = Host { guests: host.guests.clone(), cluster: None, shows_pages };
        let options = CompareOptions {
            policies: vec![policy],
            run,
            optimum: Optimum::Never,
            customers,
            wait_limit,
            host,
        };
        Ok((document, options, part))
    }
}

fn another_build() -> Error {
    Error::Limit("a worker has another build of skyrelay; install the same one everywhere".into())
}

/// Runs `count` items that mostly wait for a cluster, each on a thread, and gives their results in order.
pub(super) fn side_by_side<T: Send>(count: usize, run: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let threads = thread_pool(count.clamp(1, MOST_OUT))?;
    let mut finished = threads.install(|| on_every_thread(&Vec::from_iter(0..count), &run))?;
    finished.sort_by_key(|&(index, _)| index);
    Ok(finished.into_iter().map(|(_, result)| result).collect())
}
