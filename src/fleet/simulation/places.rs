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
    pub fn update(&mut self, id: UavId, old: &Uav, new: &Uav) {
        let (from, to) = (old.position.node, new.position.node);
        if !old.is_idle() {
            let place = &mut self.by_node[from];
            (place.busy, place.inbound) = (place.busy - 1, place.inbound - u32::from(old.is_inbound()));
            self.move_to(id, from, self.by_node[from].busy);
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
        if !new.is_idle() {
            self.move_to(id, to, self.by_node[to].busy);
            let place = &mut self.by_node[to];
            (place.busy, place.inbound) = (place.busy + 1, place.inbound + u32::from(new.is_inbound()));
        }
    }

    #[inline(always)]
    fn add(&mut self, id: UavId, node: NodeId) {
        self.slots[id] = self.by_node[node].uavs.len() as u32;
        self.by_node[node].uavs.push(id);
        self.occupied.set(node, true);
    }

    #[inline(always)]
    fn move_to(&mut self, id: UavId, node: NodeId, slot: u32) {
        let (uavs, own) = (&mut self.by_node[node].uavs, self.slots[id]);
        if own != slot {
            uavs.swap(own as usize, slot as usize);
            (self.slots[id], self.slots[uavs[own as usize]]) = (slot, own);
        }
    }
}
