//! Which weights a network has for a scenario: what each node sees, and which stages are told apart.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId};
use crate::fleet::policy::learned::scales::Scales;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::travel::Way;

/// A node sees its nearest nodes in detail, and further through the nearest hubs.
const NODES_SEEN: usize = 13;
const HUBS_SEEN: usize = 8;
/// A node is a hub unless it is among this many nearest to an earlier one.
const HUB_COVER: usize = 9;
/// Distances to nodes, and then to hubs, fall into so many rings.
pub(super) const NODE_RINGS: usize = 4;
pub(super) const RINGS: usize = NODE_RINGS + 5;
/// The width of a ring about a hub, in typical sections.
const HUB_RING_WIDTH: f64 = 1.5;
const MOST_LEVELS: usize = 33;
/// The busiest stages get weights of their own, and the rest share those of their node.
const MOST_OWN_STAGES: usize = 4096;

/// The shape of a network. It names nodes by their place in its own list, so it outlives the order of a file.
///
/// Each node has an accumulator, and each hub has a second one, numbered after those of all nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::fleet::policy::learned) struct Layout {
    /// The nodes' ids.
    pub nodes: Vec<String>,
    pub hubs: Vec<u32>,
    /// For each node, the accumulators that it sees, each with its ring.
    pub sights: Vec<Vec<(u32, u8)>>,
    /// The path of each stage that has weights of its own.
    pub paths: Vec<Vec<u32>>,
    /// How many levels of fuel are told apart.
    pub levels: usize,
    /// A typical leg's reward.
    pub reward: f64,
    /// A typical leg's time, in ticks.
    pub leg_ticks: f64,
    /// A typical section's flight, in ticks.
    pub flight_ticks: f64,
    /// The cap on customers in training.
    pub cap: u32,
}

impl Layout {
    /// `scenario` must have a cap on customers.
    pub fn new(scenario: &Scenario) -> Self {
        let network = scenario.network();
        let nodes: Vec<NodeId> = network.nodes().collect();
        let mut flights: Vec<Time> = network.jobs().map(|job| network.job(job).fly.time).collect();
        flights.sort_unstable();
        let flight_ticks = flights[flights.len() / 2].ticks() as f64;
        let covers: Vec<Vec<NodeId>> = (nodes.par_iter())
            .map(|&node| nearest(scenario, node).take(HUB_COVER).map(|way| way.node).collect())
            .collect();
        let (mut hubs, mut hub_at, mut is_covered) =
            (Vec::new(), vec![None; nodes.len()], vec![false; nodes.len()]);
        for &node in &nodes {
            if !is_covered[node] {
                hub_at[node] = Some((nodes.len() + hubs.len()) as u32);
                hubs.push(node.index() as u32);
                covers[node].iter().for_each(|&near| is_covered[near] = true);
            }
        }
        let sight = |&node: &NodeId| {
            let sections = |way: &Way| way.time.ticks() as f64 / flight_ticks;
            let node_ring =
                |way| (sections(way).round() as usize).clamp((way.node != node).into(), NODE_RINGS - 1);
            let hub_ring = |way| {
                (NODE_RINGS + (sections(way) / HUB_RING_WIDTH).min(RINGS as f64) as usize).min(RINGS - 1)
            };
            let near = nearest(scenario, node).map(|way| (way.node.index() as u32, node_ring(way) as u8));
            let far =
                nearest(scenario, node).filter_map(|way| Some((hub_at[way.node]?, hub_ring(way) as u8)));
            near.take(NODES_SEEN).chain(far.take(HUBS_SEEN)).collect()
        };
        let numbered_path = |stage| path(scenario, stage).map(|node| node.index() as u32).collect();
        let (reward, leg_ticks) = Scales::new(scenario).units;
        Self {
            nodes: nodes.iter().map(|&node| network.node(node).id.clone()).collect(),
            sights: nodes.par_iter().map(sight).collect(),
            hubs,
            paths: busiest_stages(scenario).map(numbered_path).collect(),
            levels: MOST_LEVELS.min(scenario.tank().steps(scenario.exact_fuel_step()) as usize + 1),
            reward,
            leg_ticks,
            flight_ticks,
            cap: scenario.limits().customers.expect("training has a cap"),
        }
    }

    pub fn accumulators(&self) -> usize {
        self.nodes.len() + self.hubs.len()
    }

    /// The most accumulators that any node sees.
    pub fn sight(&self) -> usize {
        self.sights.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// The quickest way to each node in sight, nearest first.
pub(super) fn nearest(scenario: &Scenario, node: NodeId) -> impl Iterator<Item = &Way> {
    scenario.nearby(node).iter().filter(|way| way.is_quickest_with(scenario.tank()))
}

/// The nodes from `stage` to the end of the walk.
pub(super) fn path(scenario: &Scenario, stage: StageId) -> impl Iterator<Item = NodeId> {
    let stages = scenario.demand().stages();
    std::iter::once(stages[stage].node).chain(scenario.demand().walk(stage).map(|leg| stages[leg].to))
}

fn busiest_stages(scenario: &Scenario) -> impl Iterator<Item = StageId> {
    let demand = scenario.demand();
    let mut flows = vec![0.0; demand.stages().len()];
    demand.routes().iter().for_each(|route| flows[route.stage] += route.rate);
    for (index, stage) in demand.stages().iter().enumerate().rev() {
        if let Some(next) = stage.next {
            flows[next] += flows[index];
        }
    }
    let mut stages: Vec<StageId> = (0..flows.len()).map(StageId::new).collect();
    stages.sort_by(|&a, &b| flows[b].total_cmp(&flows[a]));
    stages.into_iter().take(MOST_OWN_STAGES)
}
