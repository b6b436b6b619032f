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
    /// The nodes that have a UAV.
    pub occupied: NodeSet,
    /// Each UAV's index in its node's list.
    slots: Vec<u32>,
}

impl Places {
    pub fn new(scenario: &Scenario, uavs: &[Uav]) -> Self {
        let mut places = Self {
            by_node: vec![Place::default(); scenario.network().nodes().len()],
            occupied: scenario.travel().node_set(),
            slots: vec![0; uavs.len()],
        };
        uavs.iter().enumerate().for_each(|(index, uav)| places.add(UavId::new(index), uav.position.node));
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
            self.occupied.set(from, !place.uavs.is_empty());
            self.add(id, to);
        }
        if new.is_busy {
            let place = &mut self.by_node[to];
            place.move_to(id, place.busy, &mut self.slots);
            place.busy += 1;
            place.inbound += u32::from(new.is_inbound);
            place.handoffs += u32::from(new.hands_off);
        }
    }

    #[inline(always)]
    fn add(&mut self, id: UavId, node: NodeId) {
        self.slots[id] = self.by_node[node].uavs.len() as u32;
        self.by_node[node].uavs.push(id);
        self.occupied.set(node, true);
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
