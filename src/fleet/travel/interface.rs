//! The one interface to both forms of travel.

use std::sync::{Arc, OnceLock};

use pathfinding::directed::dijkstra::dijkstra_all;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::flight::{Flight, Spot};
use super::node_set::{NodeSet, Ranking};
use super::search::Way;
use super::sections::Sections;
use super::straight::Straight;
use crate::engine::Time;
use crate::fleet::model::airspace::{Airspace, Point};
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;
use crate::fleet::model::network::Network;

const STATIONS_NEAR: usize = 4;

/// For each station that has a way to some last one: the next station on it, and the time of the whole way.
type Hops = FxHashMap<NodeId, (NodeId, Time)>;

/// What empty flights take. They follow the sections, unless the scenario has straight flight.
#[derive(Debug)]
pub struct Travel {
    network: Arc<Network>,
    sections: Sections,
    straight: Option<Arc<Straight>>,
    tank: Fuel,
    /// What a stop for fuel takes, with its landing and launch.
    stop: Cost,
    stations: NodeSet,
    fuel_to_stations: Vec<Fuel>,
    stations_near: Vec<OnceLock<Box<[Flight]>>>,
    hops: FxHashMap<NodeId, OnceLock<Hops>>,
}

impl Travel {
    pub(in crate::fleet) fn new(
        network: Arc<Network>,
        straight: Option<Arc<Straight>>,
        tank: Fuel,
        stop: Cost,
    ) -> Self {
        let stations = match &straight {
            Some(straight) => NodeSet::new(straight.ranking.clone(), straight.extents.len()),
            None => NodeSet::new(Arc::new(Ranking::new(network.nodes().collect())), 0),
        };
        let mut travel = Self {
            sections: Sections::new(network.clone(), tank),
            stations_near: network.nodes().map(|_| OnceLock::new()).collect(),
            hops: network.stations().iter().map(|&station| (station, OnceLock::new())).collect(),
            fuel_to_stations: Vec::new(),
            network: network.clone(),
            straight,
            tank,
            stop,
            stations,
        };
        network.stations().iter().for_each(|&station| travel.stations.set(station, true));
        let nearest =
            |node| travel.nearest(node, &travel.stations).map_or(Fuel::UNREACHABLE, |flight| flight.fuel);
        travel.fuel_to_stations = match travel.straight {
            Some(_) => network.nodes().map(nearest).collect(),
            None => travel.sections.fuel_to_stations(),
        };
        travel
    }

    /// The terms of straight flight, if UAVs fly straight.
    #[inline(always)]
    pub fn airspace(&self) -> Option<&Airspace> {
        self.straight.as_ref().map(|straight| &straight.airspace)
    }

    /// An empty set to [`search`](Self::search).
    pub fn node_set(&self) -> NodeSet {
        let mut set = self.stations.clone();
        self.network.stations().iter().for_each(|&station| set.set(station, false));
        set
    }

    /// The quickest flight that takes at most `fuel`.
    #[inline(always)]
    pub fn flight(&self, from: Spot, to: NodeId, fuel: Fuel) -> Option<Flight> {
        match (&self.straight, from) {
            (Some(straight), _) => straight.flight(from, to).filter(|flight| flight.fuel <= fuel),
            (None, Spot::Node(from)) => self.sections.flight(from, to, fuel),
            (None, Spot::Air(_)) => None,
        }
    }

    /// The least fuel of any flight between two nodes that a tank allows, or else [`Fuel::UNREACHABLE`].
    pub fn least_fuel(&self, from: NodeId, to: NodeId) -> Fuel {
        let within = |fuel| self.flight(Spot::Node(from), to, fuel).map(|flight| flight.fuel);
        std::iter::successors(within(self.tank), |&fuel| within(fuel - Fuel::DROP))
            .last()
            .unwrap_or(Fuel::UNREACHABLE)
    }

    /// Shows `pass` each node or turn of a [`flight`](Self::flight) and then its end, with the time and the fuel up
    /// to there.
    #[inline(always)]
    pub(in crate::fleet) fn follow(
        &self,
        from: Spot,
        flight: Flight,
        mut pass: impl FnMut(Spot, Time, Fuel),
    ) {
        match &self.straight {
            Some(straight) => straight.follow(from, flight, pass),
            None => self.sections.follow(flight, |left| {
                pass(Spot::Node(left.node), flight.time - left.time, flight.fuel - left.fuel)
            }),
        }
    }

    /// Where `spot` is, if UAVs fly straight.
    #[inline(always)]
    pub fn point(&self, spot: Spot) -> Option<Point> {
        self.straight.as_ref().map(|straight| straight.point(spot))
    }

    /// Shows `visit` the flights between `node` and the nodes of `among`, mostly nearest first. It misses none that
    /// a tank allows, and that takes no longer than `limit` or the time that `visit` last returned.
    ///
    /// Along the sections, a node comes again for each slower flight that saves fuel.
    #[inline(always)]
    pub fn search(&self, node: NodeId, among: &NodeSet, limit: Time, visit: impl FnMut(Flight) -> Time) {
        match &self.straight {
            _ if among.is_empty() => {}
            Some(straight) => straight.search(node, among, limit, visit),
            None => self.sections.search(node, among, limit, visit),
        }
    }

    /// The quickest flight between `node` and a node of `among`.
    pub fn nearest(&self, node: NodeId, among: &NodeSet) -> Option<Flight> {
        let mut nearest = None;
        self.search(node, among, Time::NEVER, |flight| nearest.insert(flight).time - Time::TICK);
        nearest
    }

    /// Replaces `flights` by the quickest to each of the `count` nearest nodes of `among`, in order of time.
    #[inline(always)]
    pub fn find_nearest(&self, node: NodeId, among: &NodeSet, count: usize, flights: &mut Vec<Flight>) {
        flights.clear();
        self.search(node, among, Time::NEVER, |flight| {
            if flight.is_quickest_with(self.tank) {
                flights.insert(flights.partition_point(|other| other.time <= flight.time), flight);
                flights.truncate(count);
            }
            flights.get(count - 1).map_or(Time::NEVER, |last| last.time - Time::TICK)
        });
    }

    /// The least fuel of a flight between `node` and a station.
    #[inline(always)]
    pub fn fuel_to_stations(&self, node: NodeId) -> Fuel {
        self.fuel_to_stations[node]
    }

    /// The flights from `node` to the nearest few stations in range, in order of time. One takes the least fuel.
    #[inline(always)]
    pub fn stations_near(&self, node: NodeId) -> &[Flight] {
        self.stations_near[node].get_or_init(|| {
            let mut flights: Vec<Flight> = Vec::new();
            self.search(node, &self.stations, Time::NEVER, |flight| {
                if flight.fuel <= self.tank {
                    flights.insert(flights.partition_point(|other| other.time <= flight.time), flight);
                }
                let thriftiest = flights.iter().position(|flight| flight.fuel == self.fuel_to_stations[node]);
                let Some(kept) = thriftiest.map(|place| STATIONS_NEAR.max(place + 1)) else {
                    return Time::NEVER;
                };
                flights.truncate(kept);
                flights.get(kept - 1).map_or(Time::NEVER, |last| last.time - Time::TICK)
            });
            flights.into()
        })
    }

    /// The next stop on the quickest way between two stations, with a full tank from each, and the time of that way.
    pub fn hop(&self, from: NodeId, to: NodeId) -> Option<(NodeId, Time)> {
        let in_range = |&station: &NodeId| {
            let mut hops = Vec::new();
            self.search(station, &self.stations, Time::NEVER, |flight| {
                if flight.node != station && flight.is_quickest_with(self.tank - self.stop.fuel) {
                    hops.push((flight.node, (flight.time + self.stop.time).ticks()));
                }
                Time::NEVER
            });
            hops
        };
        let hops = self.hops[&to].get_or_init(|| {
            let found = dijkstra_all(&to, in_range).into_iter();
            found.map(|(station, (next, ticks))| (station, (next, Time::from_ticks(ticks)))).collect()
        });
        hops.get(&from).copied()
    }

    #[inline(always)]
    pub(in crate::fleet) fn nearby(&self, node: NodeId) -> &[Way] {
        self.sections.nearby(node)
    }

    /// The stations, in groups within which a UAV can get from any to any along the sections.
    pub fn station_groups(&self) -> Vec<Vec<NodeId>> {
        // Two nodes are linked if a full UAV can fly from the station nearest one, along the section between
        // them, to the station nearest the other. A linked node is within half a tank of a station, so it
        // is also linked to every station that is nearest to it.
        let mut linked = UnionFind::new(self.fuel_to_stations.len());
        for job in self.network.graph().edge_weights() {
            if self.fuel_to_stations[job.from] + job.fly.fuel + self.fuel_to_stations[job.to] <= self.tank {
                linked.union(job.from.index(), job.to.index());
            }
        }
        let mut groups: Vec<Vec<NodeId>> = Vec::new();
        let mut group_of = FxHashMap::default();
        for &station in self.network.stations() {
            let group = *group_of.entry(linked.find_mut(station.index())).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(station);
        }
        groups
    }
}
