//! The search for ways along the sections, which trade time against fuel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::flight::Flight;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{JobId, NodeId};
use crate::fleet::model::network::Network;

/// A way of flying empty along the sections, without refuelling, between a node and another.
#[derive(Debug, Clone, Copy)]
pub struct Way {
    /// The other node.
    pub node: NodeId,
    /// The first job towards it. It means nothing on the way from a node to itself.
    pub first: JobId,
    /// The mean time, either way.
    pub time: Time,
    /// The fuel, either way.
    pub fuel: Fuel,
    /// Whether no later way in sight leads to the same node.
    pub is_thriftiest: bool,
    /// The place in its list of the way that is one section shorter.
    pub(super) shorter: u32,
    /// The place of the next quicker way to the same node, if `quicker_fuel` is not unreachable.
    quicker: u32,
    quicker_fuel: Fuel,
}

impl Way {
    /// Whether this is the quickest of the ways to its node that take at most `fuel`.
    #[inline]
    pub fn is_quickest_with(&self, fuel: Fuel) -> bool {
        self.flight().is_quickest_with(fuel)
    }

    #[inline(always)]
    pub(super) fn flight(&self) -> Flight {
        Flight {
            node: self.node,
            time: self.time,
            fuel: self.fuel,
            quicker_fuel: self.quicker_fuel,
            place: 0,
        }
    }
}

/// Finds the ways from one node that no other beats in both time and fuel, in order of time, as they are asked for.
#[derive(Debug, Clone)]
pub(super) struct Search {
    pub ways: Vec<Way>,
    /// The place of the last way to each node.
    latest: FxHashMap<NodeId, u32>,
    frontier: BinaryHeap<Reverse<Extension>>,
    tank: Fuel,
}

impl Search {
    pub fn new(network: &Network, node: NodeId, tank: Fuel) -> Self {
        let mut search =
            Self { ways: Vec::new(), latest: FxHashMap::default(), frontier: BinaryHeap::new(), tank };
        search.settle(network, node, (Time::ZERO, Fuel::ZERO), 0, JobId::new(0));
        search
    }

    /// How many nodes have a way so far.
    pub fn nodes(&self) -> usize {
        self.latest.len()
    }

    /// The way at this place in order of time, unless a tank reaches no further.
    pub fn way(&mut self, network: &Network, place: usize) -> Option<Way> {
        while self.ways.len() <= place {
            let Reverse((time, fuel, shorter, Reverse(job))) = self.frontier.pop()?;
            let node = network.job(job).to;
            if fuel < self.least_fuel(node) {
                let first = if shorter == 0 { job } else { self.ways[shorter as usize].first };
                self.settle(network, node, (time, fuel), shorter, first);
            }
        }
        Some(self.ways[place])
    }

    /// The place of the quickest way found so far to `node` that takes at most `fuel`.
    pub fn find(&self, node: NodeId, fuel: Fuel) -> Option<usize> {
        let mut place = *self.latest.get(&node)? as usize;
        while self.ways[place].quicker_fuel <= fuel.min(self.tank) {
            place = self.ways[place].quicker as usize;
        }
        (self.ways[place].fuel <= fuel).then_some(place)
    }

    fn least_fuel(&self, node: NodeId) -> Fuel {
        self.latest.get(&node).map_or(Fuel::UNREACHABLE, |&place| self.ways[place as usize].fuel)
    }

    fn settle(
        &mut self,
        network: &Network,
        node: NodeId,
        (time, fuel): (Time, Fuel),
        shorter: u32,
        first: JobId,
    ) {
        let place = self.ways.len() as u32;
        let mut way = Way {
            node,
            first,
            time,
            fuel,
            is_thriftiest: true,
            shorter,
            quicker: 0,
            quicker_fuel: Fuel::UNREACHABLE,
        };
        if let Some(quicker) = self.latest.insert(node, place) {
            self.ways[quicker as usize].is_thriftiest = false;
            (way.quicker, way.quicker_fuel) = (quicker, self.ways[quicker as usize].fuel);
        }
        self.ways.push(way);
        for link in network.links_from(node) {
            let fuel = fuel + link.fuel;
            if fuel <= self.tank && fuel < self.least_fuel(link.to) {
                self.frontier.push(Reverse((time + link.time, fuel, place, Reverse(link.job))));
            }
        }
    }
}

/// A way to try: its time and fuel, the way that it extends, and the job that does so.
type Extension = (Time, Fuel, u32, Reverse<JobId>);
