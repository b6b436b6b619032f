//! How arrivals and escorts move between the entries of a block.

use std::collections::BTreeMap;

use super::layout::Layout;
use crate::fleet::model::ids::{JobId, StageId};
use crate::fleet::scenario::checked::Scenario;

/// Index tables over the entries of the largest block. All but `waiting` cover only those entries that
/// have room for one more customer.
#[derive(Debug, Clone)]
pub(super) struct QueueTables {
    /// The number of customers in each entry.
    pub waiting: Vec<u32>,
    /// For each stage and entry, the entry with one more customer there.
    pub joined: Vec<Vec<u32>>,
    /// How many stages customers arrive at.
    pub sources: usize,
    /// For each entry and source, the entry that an arrival leads to, and its rate: 0 if it is turned away.
    pub arrivals: Vec<(u32, f64)>,
    /// For each entry, the sum of those rates.
    pub arrival_rates: Vec<f64>,
}

impl QueueTables {
    pub fn new(scenario: &Scenario, layout: &Layout) -> Self {
        let (stages, customers) = (scenario.demand().stages(), layout.shape.customers);
        let mut sources: BTreeMap<StageId, f64> = BTreeMap::new();
        for route in scenario.demand().routes().iter().filter(|route| route.rate > 0.0) {
            *sources.entry(route.stage).or_default() += route.rate;
        }
        let with_room = layout.block_length(customers - 1);
        let mut tables = Self {
            waiting: Vec::with_capacity(layout.block_length(customers)),
            joined: vec![Vec::with_capacity(with_room); stages.len()],
            sources: sources.len(),
            arrivals: Vec::with_capacity(with_room * sources.len()),
            arrival_rates: Vec::with_capacity(with_room),
        };
        let mut queues = vec![0_u32; stages.len()];
        let mut by_job = vec![0; scenario.network().jobs().len()];
        let job_of = |stage: usize| -> JobId { stages[stage].job };
        for _ in 0..with_room {
            for (stage, joined) in tables.joined.iter_mut().enumerate() {
                queues[stage] += 1;
                joined.push(layout.queue_index((0..).zip(queues.iter().copied())) as u32);
                queues[stage] -= 1;
                by_job[job_of(stage)] += queues[stage];
            }
            // Escorts only shorten the block, so here the queues alone count towards the limit.
            let total = queues.iter().sum();
            let arrivals = sources.iter().map(|(&stage, &rate)| {
                let admitted = scenario.admits(total, by_job[stages[stage].job]);
                (*tables.joined[stage].last().expect("it was just pushed"), if admitted { rate } else { 0.0 })
            });
            let first = tables.arrivals.len();
            tables.arrivals.extend(arrivals);
            tables.arrival_rates.push(tables.arrivals[first..].iter().map(|&(_, rate)| rate).sum());
            (0..stages.len()).for_each(|stage| by_job[job_of(stage)] = 0);
            step_to_next(&mut queues);
        }
        for total in 0..=customers {
            tables.waiting.resize(layout.block_length(total), total as u32);
        }
        tables
    }
}

/// Steps to the next queues in a block's order.
fn step_to_next(queues: &mut [u32]) {
    let last = queues.len() - 1;
    match queues[..last].iter().position(|&count| count > 0) {
        Some(stage) => {
            queues[0] = std::mem::take(&mut queues[stage]) - 1;
            queues[stage + 1] += 1;
        }
        None => queues[0] = std::mem::take(&mut queues[last]) + 1,
    }
}
