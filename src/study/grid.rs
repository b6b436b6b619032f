//! The scenarios of a sweep.

use super::axis::{Axis, MOST_CELLS};
use crate::Result;
use crate::error::require;
use crate::store::{Document, Override, grouped};

/// The changes to `document` that make each scenario, on which so many `policies` will run. The last axis changes
/// fastest.
pub(crate) fn combinations(
    document: &Document,
    axes: &[Axis],
    policies: usize,
) -> Result<Vec<Vec<Override>>> {
    let cells = axes.iter().fold(policies, |cells, axis| cells.saturating_mul(axis.0.len()));
    require!(cells <= MOST_CELLS, "--vary", "makes {} cells; the limit is 100,000", grouped(cells as u64));
    let mut combinations = vec![Vec::new()];
    for (index, axis) in axes.iter().enumerate() {
        require!(
            axes[..index].iter().all(|other| other.key() != axis.key()),
            "--vary",
            "`{}` is given twice",
            axis.key()
        );
        require!(
            axis.key() != "time_unit",
            "--vary",
            "cells in different units of time could not be compared"
        );
        let extended = |changes: Vec<Override>| {
            axis.0.iter().map(move |change| [&changes[..], std::slice::from_ref(change)].concat())
        };
        combinations = combinations.into_iter().flat_map(extended).collect();
    }
    check_axes_tell(document, axes)?;
    Ok(combinations)
}

/// Refuses an axis that a later one overwrites, whose cells would differ only in their labels.
fn check_axes_tell(document: &Document, axes: &[Axis]) -> Result<()> {
    let changed =
        |changes: &[Override]| document.clone().with(changes).ok().map(|changed| changed.text().to_owned());
    for (index, axis) in
        axes.iter().enumerate().filter(|(index, axis)| axis.0.len() > 1 && index + 1 < axes.len())
    {
        let firsts = axes.iter().map(|axis| axis.0[0].clone()).collect::<Vec<_>>();
        let mut seconds = firsts.clone();
        seconds[index] = axis.0[1].clone();
        let is_lost = changed(&firsts).is_some_and(|text| Some(text) == changed(&seconds))
            && changed(&firsts[..=index]) != changed(&seconds[..=index]);
        require!(!is_lost, "--vary", "`{}` is overwritten by a later --vary; put it last", axis.key());
    }
    Ok(())
}
