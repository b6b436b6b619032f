//! The pad that is kept for each UAV, where pads are limited.

use super::uav::Uav;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, UavId};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::travel::node_set::NodeSet;

#[derive(Debug, Clone)]
pub(super) struct Pads {
    /// The station of each UAV's pad.
    pub kept: Vec<NodeId>,
    taken: Vec<u32>,
    /// The stations that have a pad to spare.
    open: NodeSet,
}

impl Pads {
    /// A UAV that stands at a station has a pad there, as long as there is one.
    pub fn new(scenario: &Scenario, uavs: &[Uav]) -> Self {
        let (network, travel) = (scenario.network(), scenario.travel());
        let mut pads =
            Self { kept: Vec::new(), taken: vec![0; network.nodes().len()], open: travel.node_set() };
        network.stations().iter().for_each(|&station| pads.open.set(station, true));
        for uav in uavs {
            let nearest = travel.nearest(uav.position.node, &pads.open).map(|flight| flight.node);
            let any = || network.stations().iter().copied().find(|&station| pads.open.contains(station));
            let station = nearest.or_else(any).expect("there is a pad for each UAV");
            pads.kept.push(station);
            pads.count(scenario, station, 1);
        }
        pads
    }

    /// Whether `uav` has a pad at `station`, or could have.
    pub fn has_room(&self, uav: UavId, station: NodeId) -> bool {
        self.kept[uav] == station || self.open.contains(station)
    }

    /// Of its own pad and the nearest spare one, the station that takes less fuel from `node`, with that fuel.
    pub fn best(&self, scenario: &Scenario, uav: UavId, node: NodeId) -> (NodeId, Fuel) {
        let mut best = (self.kept[uav], scenario.travel().least_fuel(node, self.kept[uav]));
        if best.1 > scenario.travel().fuel_to_stations(node) {
            scenario.travel().search(node, &self.open, Time::NEVER, |flight| {
                best = if flight.fuel < best.1 { (flight.node, flight.fuel) } else { best };
                flight.time
            });
        }
        best
    }

    pub fn keep(&mut self, scenario: &Scenario, uav: UavId, station: NodeId) {
        let before = std::mem::replace(&mut self.kept[uav], station);
        self.count(scenario, before, -1);
        self.count(scenario, station, 1);
    }

    fn count(&mut self, scenario: &Scenario, station: NodeId, change: i32) {
        self.taken[station] = self.taken[station].strict_add_signed(change);
        self.open.set(
            station,
            scenario.network().node(station).pads.is_none_or(|pads| self.taken[station] < pads),
        );
    }
}
