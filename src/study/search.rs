//! Searches for the smallest fleet that meets a goal.

use super::cell::Cell;
use super::goal::Goal;
use super::sizing::FLEET_SIZE;
use crate::Result;
use crate::fleet::Scenario;
use crate::store::{Document, Override};

/// The search gives up at this many times the fleet that the escorts alone would keep busy, and one for each node.
const MOST_TIMES_THE_LOAD: u32 = 16;

/// Doubles the fleet until it meets the goal, and then halves the gap to the largest that did not. Gives the
/// cells that it tried, by size. A cell that fails ends the search, and no fleet outnumbers the pads.
pub(crate) fn search_fleet_size(
    document: Result<Document>,
    changes: &[Override],
    goal: Goal,
    run_cell: impl Fn(&[Override]) -> Result<Cell>,
) -> Result<Vec<Cell>> {
    let scenario = document.and_then(|document| Scenario::new(&document)).ok();
    let load = scenario.as_ref().map_or(0.0, |scenario| scenario.offered(|leg| leg.cost.mean));
    let nodes = scenario.as_ref().map_or(0, |scenario| scenario.network().nodes().len());
    let pads = scenario.and_then(|scenario| {
        let network = scenario.network();
        network
            .stations()
            .iter()
            .map(|&station| network.node(station).pads.map(u64::from))
            .sum::<Option<u64>>()
    });
    let largest = pads.unwrap_or(u64::MAX).clamp(1, Scenario::MOST_UAVS.into()) as u32;
    let mut size = (load.ceil() as u32).clamp(1, largest);
    let most = (MOST_TIMES_THE_LOAD * size + nodes as u32).min(largest);
    let (mut tried, mut too_few, mut enough) = (Vec::new(), 0, None);
    loop {
        let cell = run_cell(&[changes, &[Override::new(FLEET_SIZE, size)]].concat())?;
        let has_failed = cell.error().is_some();
        if cell.meets(goal.share) {
            enough = Some(size);
        } else {
            too_few = size;
        }
        tried.push((size, cell));
        size = enough.map_or((2 * size).min(most), |enough| too_few.midpoint(enough));
        if has_failed || size == too_few {
            tried.sort_by_key(|&(size, _)| size);
            return Ok(tried.into_iter().map(|(_, cell)| cell).collect());
        }
    }
}
