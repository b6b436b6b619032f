//! The UAVs by the node where they stand or their orders end.

use super::uav::Uav;
use crate::fleet::model::ids::{NodeId, UavId};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::travel::node_set::NodeSet;

#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The busy ones come first, so that a crowd of idle ones need not be gone through.
    pub uavs: Vec<UavId>,
    pub busy: u32,
    pub inbound: u32,
    /// The escorts under way that will leave their customer waiting here.
    pub handoffs: u32,
    is_station: bool,
}

/// How a UAV counts at a place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Listing {
    node: NodeId,
    is_busy: bool,
    pub is_inbound: bool,
    hands_off: bool,
}

impl Listing {
    #[inline(always)]
    pub fn of(uav: &Uav) -> Self {
        let hands_off = uav.hands_off_at.is_some();
        Self { node: uav.position.node, is_busy: !uav.is_idle(), is_inbound: uav.is_inbound(), hands_off }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Places {
    pub by_node: Vec<Place>,
    /// The nodes with an idle UAV, and the stations with any.
    pub bases: NodeSet,
    /// The other nodes at which an order ends.
    pub goals: NodeSet,
    /// Each UAV's index in its node's list.
    slots: Vec<u32>,
}

impl Places {
    pub fn new(scenario: &Scenario, uavs: &[Uav]) -> Self {
        let mut places = Self {
            by_node: vec![Place::default(); scenario.network().nodes().len()],
            bases: scenario.travel().node_set(),
            goals: scenario.travel().node_set(),
            slots: vec![0; uavs.len()],
        };
        scenario.network().stations().iter().for_each(|&station| places.by_node[station].is_station = true);
        for (index, uav) in uavs.iter().enumerate() {
            places.add(UavId::new(index), uav.position.node);
            places.classify(uav.position.node);
        }
        places
    }

    #[inline(always)]
    pub fn update(&mut self, id: UavId, old: Listing, new: Listing) {
        let (from, to) = (old.node, new.node);
        if old.is_busy {
            let place = &mut self.by_node[from];
            place.busy -= 1;
            place.inbound -= u32::from(old.is_inbound);
            place.handoffs -= u32::from(old.hands_off);
            place.move_to(id, place.busy, &mut self.slots);
        }
        if from != to {
            let place = &mut self.by_node[from];
            let (last, slot) = (place.uavs.pop().expect("it is listed"), self.slots[id]);
            if last != id {
                (place.uavs[slot as usize], self.slots[last]) = (last, slot);
            }
            self.classify(from);
            self.add(id, to);
        }
        if new.is_busy {
            let place = &mut self.by_node[to];
            place.move_to(id, place.busy, &mut self.slots);
            place.busy += 1;
            place.inbound += u32::from(new.is_inbound);
            place.handoffs += u32::from(new.hands_off);
        }
        self.classify(to);
    }

    #[inline(always)]
    fn add(&mut self, id: UavId, node: NodeId) {
        self.slots[id] = self.by_node[node].uavs.len() as u32;
        self.by_node[node].uavs.push(id);
    }

    #[inline(always)]
    fn classify(&mut self, node: NodeId) {
        let place = &self.by_node[node];
        let is_base = place.uavs.len() > if place.is_station { 0 } else { place.busy as usize };
        self.bases.set(node, is_base);
        self.goals.set(node, !is_base && place.busy > 0);
    }
}

impl Place {
    #[inline(always)]
    fn move_to(&mut self, id: UavId, slot: u32, slots: &mut [u32]) {
        if self.uavs.len() > 1 {
            let own = slots[id];
            self.uavs.swap(own as usize, slot as usize);
            (slots[self.uavs[own as usize]], slots[id]) = (own, slot);
        }
    }
}
