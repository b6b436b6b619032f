//! Travel along the sections. Searches are kept, which saves work and never changes an answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;

use super::flight::Flight;
use super::node_set::NodeSet;
use super::search::{Search, Way};
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;
use crate::fleet::model::network::Network;

/// About how many nodes are in sight of each. It keeps memory in proportion to the network.
const NODES_IN_SIGHT: usize = 256;
/// The searches beyond sight are dropped when they hold so many ways, which is about 300 MB.
const MOST_WAYS_KEPT: usize = 4_000_000;

#[derive(Debug)]
pub(in crate::fleet) struct Sections {
    network: Arc<Network>,
    tank: Fuel,
    /// No flight takes less fuel for a tick than this.
    least_burn: f64,
    /// The flying time within which nodes are in sight; [`Time::NEVER`] if a tank is the only limit.
    radius: OnceLock<Time>,
    sights: Vec<OnceLock<Sight>>,
    /// A search is taken out while it is in use, so that no thread waits for another.
    beyond_sight: Vec<Mutex<Option<Box<Search>>>>,
    ways_kept: AtomicUsize,
}

#[derive(Debug)]
struct Sight {
    ways: Box<[Way]>,
    /// Each way's node again, so that a scan of a large network reads a tenth of the memory.
    nodes: Box<[NodeId]>,
    /// A hash table with linear probing, of the place of the quickest way to each node.
    places: Box<[u32]>,
    is_all_in_range: bool,
}

impl Sight {
    const VACANT: u32 = u32::MAX;

    fn new(ways: Vec<Way>, is_all_in_range: bool) -> Self {
        let places = vec![Self::VACANT; (2 * ways.len()).next_power_of_two()].into();
        let mut sight = Self {
            nodes: ways.iter().map(|way| way.node).collect(),
            ways: ways.into(),
            places,
            is_all_in_range,
        };
        for place in (0..sight.ways.len()).rev() {
            let slot = sight.slot(sight.nodes[place]);
            sight.places[slot] = place as u32;
        }
        sight
    }

    #[inline(always)]
    fn slot(&self, node: NodeId) -> usize {
        let mask = self.places.len() - 1;
        let mut slot = (node.index().wrapping_mul(0x9E37_79B9) >> 16) & mask;
        while self.nodes.get(self.places[slot] as usize).is_some_and(|&other| other != node) {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

impl Sections {
    pub fn new(network: Arc<Network>, tank: Fuel) -> Self {
        let burns =
            network.graph().edge_weights().map(|job| job.fly.fuel.amount() / job.fly.time.ticks() as f64);
        Self {
            least_burn: burns.fold(f64::INFINITY, f64::min),
            radius: OnceLock::new(),
            sights: network.nodes().map(|_| OnceLock::new()).collect(),
            beyond_sight: network.nodes().map(|_| Mutex::default()).collect(),
            ways_kept: AtomicUsize::new(0),
            network,
            tank,
        }
    }

    /// The least fuel between each node and a station, by a search from one extra node that is joined to them all.
    pub fn fuel_to_stations(&self) -> Vec<Fuel> {
        let mut graph = self.network.graph().map(|_, _| (), |_, job| job.fly.fuel);
        let source = graph.add_node(());
        for station in self.network.stations() {
            graph.add_edge(source, NodeIndex::new(station.index()), Fuel::ZERO);
        }
        let found = dijkstra(&graph, source, None, |edge| *edge.weight());
        let nodes = self.network.graph().node_indices();
        nodes.map(|node| found.get(&node).copied().unwrap_or(Fuel::UNREACHABLE)).collect()
    }

    #[inline(always)]
    pub fn nearby(&self, node: NodeId) -> &[Way] {
        &self.sight(node).ways
    }

    /// Shows `visit` the flights between `node` and `among` in order of time, up to the time that it last returned.
    #[inline(always)]
    pub fn search(
        &self,
        node: NodeId,
        among: &NodeSet,
        mut limit: Time,
        mut visit: impl FnMut(Flight) -> Time,
    ) {
        let (sight, mut unseen) = (self.sight(node), among.len());
        let is_last = |way: &Way| if sight.is_all_in_range { way.is_thriftiest } else { self.is_last(way) };
        for (&other, way) in sight.nodes.iter().zip(&sight.ways) {
            if among.contains(other) {
                if way.time > limit {
                    return;
                }
                limit = visit(way.flight());
                unseen -= usize::from(is_last(way));
                if unseen == 0 || way.time > limit {
                    return;
                }
            }
        }
        let mut place = sight.ways.len();
        while !sight.is_all_in_range
            && unseen > 0
            && limit >= sight.ways[sight.ways.len() - 1].time
            && let Some(way) = self.next_beyond_sight(node, among, limit, &mut place)
        {
            limit = visit(way.flight());
            unseen -= usize::from(is_last(&way));
        }
    }

    /// The search is put back before the way is shown to anyone, who may need it too.
    fn next_beyond_sight(
        &self,
        node: NodeId,
        among: &NodeSet,
        limit: Time,
        place: &mut usize,
    ) -> Option<Way> {
        let mut found = None;
        self.with_search(node, &mut |search| {
            while found.is_none()
                && let Some(way) = search.way(&self.network, *place).filter(|way| way.time <= limit)
            {
                (found, *place) = (among.contains(way.node).then_some(way), *place + 1);
            }
        });
        found
    }

    /// The quickest flight between two nodes that takes at most `fuel`.
    #[inline(always)]
    pub fn flight(&self, from: NodeId, to: NodeId, fuel: Fuel) -> Option<Flight> {
        let sight = self.sight(to);
        let place = sight.places[sight.slot(from)];
        match sight.ways.get(place as usize) {
            Some(way) if way.fuel <= fuel => Some(Flight { node: to, place, ..way.flight() }),
            Some(way) if sight.is_all_in_range && way.is_thriftiest => None,
            _ => self.slower_flight(from, to, fuel, place as usize),
        }
    }

    /// The same if it is not the way at `quickest` in sight.
    #[inline(never)]
    fn slower_flight(&self, from: NodeId, to: NodeId, fuel: Fuel, quickest: usize) -> Option<Flight> {
        let (sight, is_wanted) = (self.sight(to), |way: &Way| way.node == from && way.fuel <= fuel);
        let flight =
            |ways: &[Way], place: usize| Flight { node: to, place: place as u32, ..ways[place].flight() };
        if sight.ways.get(quickest).is_some_and(|way| self.is_last(way)) {
            return None;
        }
        let mut answer = (quickest..sight.ways.len())
            .find(|&place| is_wanted(&sight.ways[place]))
            .map(|place| flight(&sight.ways, place));
        if answer.is_none()
            && !sight.is_all_in_range
            && self.may_take(fuel, sight.ways[sight.ways.len() - 1].time)
        {
            self.with_search(to, &mut |search| {
                let mut place = search.find(from, fuel);
                while place.is_none()
                    && let Some(way) = search.way(&self.network, search.ways.len())
                    && self.may_take(fuel, way.time)
                {
                    place = is_wanted(&way).then(|| search.ways.len() - 1);
                }
                answer = place.map(|place| flight(&search.ways, place));
            });
        }
        answer
    }

    /// Shows `pass` the way that is left at each node after the start of a [`flight`](Self::flight).
    #[inline(always)]
    pub fn follow(&self, flight: Flight, mut pass: impl FnMut(&Way)) {
        let (mut place, mut beyond_sight) = (flight.place as usize, Vec::new());
        let sight = self.sight(flight.node);
        if place >= sight.ways.len() {
            self.with_search(flight.node, &mut |search| {
                search.way(&self.network, place);
                while search.ways[place].shorter as usize >= sight.ways.len() {
                    place = search.ways[place].shorter as usize;
                    beyond_sight.push(search.ways[place]);
                }
                place = search.ways[place].shorter as usize;
                beyond_sight.push(search.ways[place]);
            });
        }
        let later = std::iter::successors(Some(&sight.ways[place]), |way| {
            (way.node != flight.node).then(|| &sight.ways[way.shorter as usize])
        });
        for way in beyond_sight.iter().chain(later.skip(1)) {
            pass(way);
        }
    }

    /// Whether a way of this `time` can take as little as `fuel`.
    fn may_take(&self, fuel: Fuel, time: Time) -> bool {
        self.least_burn * time.ticks() as f64 <= fuel.amount() * (1.0 + 1e-9)
    }

    /// Whether no slower way can save fuel on this one.
    fn is_last(&self, way: &Way) -> bool {
        way.fuel.amount() <= self.least_burn * way.time.ticks() as f64 * (1.0 + 1e-12)
    }

    #[inline(always)]
    fn sight(&self, node: NodeId) -> &Sight {
        self.sights[node].get_or_init(|| {
            let (radius, mut search) = (self.radius(), Search::new(&self.network, node, self.tank));
            let ways = (0..).map_while(|place| search.way(&self.network, place));
            let seen = ways.take_while(|way| way.time <= radius).count();
            let is_all_in_range = seen == search.ways.len();
            if let Some(beyond) = search.ways.get(seen).map(|way| way.node) {
                search.ways.truncate(seen);
                search
                    .ways
                    .iter_mut()
                    .rfind(|way| way.node == beyond)
                    .into_iter()
                    .for_each(|way| way.is_thriftiest = true);
            }
            Sight::new(search.ways, is_all_in_range)
        })
    }

    /// It is one time for the whole network, so that sight is mutual.
    fn radius(&self) -> Time {
        let radius_at = |node| {
            let mut search = Search::new(&self.network, node, self.tank);
            while let Some(way) = search.way(&self.network, search.ways.len()) {
                if search.nodes() > NODES_IN_SIGHT {
                    return way.time;
                }
            }
            Time::NEVER
        };
        *self.radius.get_or_init(|| {
            let sample = self.network.nodes().step_by(self.sights.len().div_ceil(15));
            let mut radii: Vec<Time> = sample.map(radius_at).collect();
            radii.sort_unstable();
            radii[radii.len() / 2]
        })
    }

    #[inline(never)]
    fn with_search(&self, node: NodeId, read: &mut dyn FnMut(&mut Search)) {
        let slot = |node: NodeId| self.beyond_sight[node].lock().expect("no panic holds the lock");
        let kept = slot(node).take();
        let before = kept.as_ref().map_or(0, |search| search.ways.len());
        let mut search = kept.unwrap_or_else(|| Search::new(&self.network, node, self.tank).into());
        read(&mut search);
        let more = search.ways.len() - before;
        if more > 0 && self.ways_kept.fetch_add(more, Relaxed) > MOST_WAYS_KEPT {
            self.ways_kept.store(search.ways.len(), Relaxed);
            self.network.nodes().for_each(|node| *slot(node) = None);
        }
        *slot(node) = Some(search);
    }
}
