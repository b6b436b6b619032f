//! Stations with fewer chargers than UAVs, and their queues.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, UavId};
use crate::fleet::scenario::checked::Scenario;

/// The stations that have a limit and have been used.
#[derive(Debug, Clone, Default)]
pub(super) struct Chargers(FxHashMap<NodeId, Station>);

#[derive(Debug, Clone, Default)]
struct Station {
    in_use: u32,
    /// The earliest first.
    queue: VecDeque<UavId>,
}

impl Chargers {
    /// About how long a UAV that joined the queue now would wait.
    pub fn wait(&self, scenario: &Scenario, node: NodeId) -> Time {
        let station = self.0.get(&node).zip(scenario.network().node(node).chargers);
        station.filter(|&(station, chargers)| station.in_use == chargers).map_or(
            Time::ZERO,
            |(station, chargers)| {
                let turns = (station.queue.len() + 1) as f64 / f64::from(chargers);
                scenario.refuel().time.scaled(turns).max(Time::TICK)
            },
        )
    }

    /// Gives `uav` a charger, or else puts it in the queue and gives the wait that it may expect.
    #[cold]
    pub fn claim(&mut self, scenario: &Scenario, node: NodeId, uav: UavId) -> Option<Time> {
        let (chargers, wait) = (scenario.network().node(node).chargers?, self.wait(scenario, node));
        let station = self.0.entry(node).or_default();
        if station.in_use < chargers {
            station.in_use += 1;
            return None;
        }
        station.queue.push_back(uav);
        Some(wait)
    }

    /// Frees a charger, and gives the UAV that gets it.
    #[cold]
    pub fn hand_on(&mut self, node: NodeId) -> Option<UavId> {
        let station = self.0.get_mut(&node)?;
        station.in_use -= u32::from(station.queue.is_empty());
        station.queue.pop_front()
    }

    #[cold]
    pub fn leave_queue(&mut self, node: NodeId, uav: UavId) {
        self.0.entry(node).or_default().queue.retain(|&other| other != uav);
    }
}
