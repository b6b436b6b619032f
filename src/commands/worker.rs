//! What a cluster's worker does with a parcel.

use serde::Serialize;
use serde_json::json;

use super::host::Host;
use super::parcel::{Failure, Parcel, Part};
use super::{fleet, pipeline, sweep};
use crate::progress::Progress;
use crate::{Error, Result};

/// The answer to a parcel that a [`Cluster`](super::Cluster) was given. A failure is part of the answer.
pub fn work(parcel: &str, host: &Host, progress: &dyn Progress) -> String {
    answer(parcel, host, progress).unwrap_or_else(|error| {
        json!(Err::<(), Failure>((matches!(error, Error::Input(_)), error.to_string()))).to_string()
    })
}

fn answer(parcel: &str, host: &Host, progress: &dyn Progress) -> Result<String> {
    let (document, options, part) = Parcel::unpack(parcel, host)?;
    match part {
        Part::Cell => sweep::measure(&document, &options, progress).map(success),
        Part::Replications { numbers, on_a_budget } => {
            fleet::share(&document, &options, numbers, on_a_budget, progress).map(success)
        }
        Part::Episodes { on_a_budget } => {
            pipeline::share(&document, &options, on_a_budget, progress).map(success)
        }
    }
}

fn success(answer: impl Serialize) -> String {
    serde_json::to_string(&Ok::<_, Failure>(answer)).expect("it is plain data")
}
