//! The network of stations and holding points.

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::Cost;
use super::fuel::Fuel;
use super::ids::{JobId, NodeId};
use crate::engine::Time;
use crate::store::unknown;
use crate::{Error, Result};

/// What a node is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    /// A refuel service station.
    Rss,
    /// A holding point, where UAVs rest and customers wait between split jobs.
    Hp,
    /// A customer arrival station: a holding point where routes begin.
    Cas,
}

/// A station or a holding point.
#[derive(Debug, Clone)]
pub struct Node {
    /// Its name in the scenario.
    pub id: String,
    /// What it is for.
    pub kind: NodeKind,
    /// Metres east and north, if the scenario gives both.
    pub location: Option<(f64, f64)>,
    /// How many UAVs an RSS can charge at once, if there is a limit.
    pub chargers: Option<u32>,
    /// How many UAVs an RSS holds, if there is a limit.
    pub pads: Option<u32>,
    /// Whether a UAV that waits here stands on the ground. If not, it hovers.
    pub landing: bool,
}

/// A split job: one direction of a section.
#[derive(Debug, Clone, Copy)]
pub struct Job {
    /// Where it starts.
    pub from: NodeId,
    /// Where it ends.
    pub to: NodeId,
    /// Flying it empty.
    pub fly: Cost,
    /// Escorting a customer along it. E-jobs have this, and P-jobs do not.
    pub escort: Option<Cost>,
    /// What an escort earns.
    pub reward: f64,
}

/// A job as a search for empty ways reads it.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Link {
    pub job: JobId,
    pub to: NodeId,
    pub time: Time,
    pub fuel: Fuel,
}

/// Nodes and split jobs.
#[derive(Debug, Clone)]
pub struct Network {
    graph: DiGraph<Node, Job>,
    stations: Vec<NodeId>,
    /// Each node's links side by side, since following the graph's links takes most of a search's time.
    links: Vec<Link>,
    /// Where each node's links begin, and where the last node's end.
    first_links: Vec<u32>,
}

impl Network {
    /// `jobs` must hold each section's two directions side by side, with the same costs.
    pub(in crate::fleet) fn new(nodes: Vec<Node>, jobs: Vec<Job>) -> Self {
        let stations =
            (0..nodes.len()).map(NodeId::new).filter(|&n| nodes[n].kind == NodeKind::Rss).collect();
        let mut graph = DiGraph::with_capacity(nodes.len(), jobs.len());
        for node in nodes {
            graph.add_node(node);
        }
        for job in jobs {
            graph.add_edge(vertex(job.from), vertex(job.to), job);
        }
        let (mut links, mut first_links) = (Vec::with_capacity(graph.edge_count()), vec![0]);
        for node in graph.node_indices() {
            links.extend(graph.edges(node).map(|edge| {
                let &Job { to, fly: Cost { time, fuel, .. }, .. } = edge.weight();
                Link { job: JobId::new(edge.id().index()), to, time, fuel }
            }));
            first_links.push(links.len() as u32);
        }
        Self { graph, stations, links, first_links }
    }

    /// The same network with every amount of fuel rounded up to a multiple of `step`.
    pub(in crate::fleet) fn rounded_up(&self, step: Fuel) -> Self {
        let round = |cost: Cost| Cost { fuel: cost.fuel.rounded_up(step), ..cost };
        let jobs = self.graph.edge_weights().map(|&job| Job {
            fly: round(job.fly),
            escort: job.escort.map(round),
            ..job
        });
        Self::new(self.graph.node_weights().cloned().collect(), jobs.collect())
    }

    /// The network as a graph, whose node and edge indices are those of [`NodeId`] and [`JobId`].
    pub fn graph(&self) -> &DiGraph<Node, Job> {
        &self.graph
    }

    /// Every node.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.graph.node_count()).map(NodeId::new)
    }

    /// Every split job.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = JobId> + use<> {
        (0..self.graph.edge_count()).map(JobId::new)
    }

    /// One node.
    #[inline]
    pub fn node(&self, node: NodeId) -> &Node {
        &self.graph[vertex(node)]
    }

    /// The node with this id. The search is for what a user has typed, and takes time in proportion to the network.
    pub fn find(&self, id: &str) -> Result<NodeId> {
        let ids = || self.graph.node_weights().map(|node| node.id.as_str());
        let found = ids().position(|other| other == id).map(NodeId::new);
        found.ok_or_else(|| Error::Input(unknown("node", id, ids())))
    }

    /// One split job.
    #[inline]
    pub fn job(&self, job: JobId) -> &Job {
        &self.graph[EdgeIndex::new(job.index())]
    }

    /// A job's ends by name, as in `A → B`.
    pub fn job_name(&self, job: JobId) -> String {
        let job = self.job(job);
        format!("{} → {}", self.node(job.from).id, self.node(job.to).id)
    }

    /// The jobs that start at `node`.
    #[inline]
    pub fn jobs_from(&self, node: NodeId) -> impl Iterator<Item = JobId> {
        self.links_from(node).iter().map(|link| link.job)
    }

    #[inline]
    pub(in crate::fleet) fn links_from(&self, node: NodeId) -> &[Link] {
        let [first, end] = [0, 1].map(|next| self.first_links[node.index() + next] as usize);
        &self.links[first..end]
    }

    /// The RSS nodes, in file order.
    pub fn stations(&self) -> &[NodeId] {
        &self.stations
    }

    /// Whether `node` is an RSS.
    #[inline]
    pub fn is_station(&self, node: NodeId) -> bool {
        self.node(node).kind == NodeKind::Rss
    }
}

fn vertex(node: NodeId) -> NodeIndex {
    NodeIndex::new(node.index())
}
