//! The terms in which both forms of travel answer.

use crate::engine::Time;
use crate::fleet::model::airspace::Point;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;

/// Where a flight can begin or turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spot {
    /// At a node.
    Node(NodeId),
    /// Between nodes, in straight flight.
    Air(Point),
}

impl Spot {
    /// The node, if it is at one.
    #[inline(always)]
    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

/// An empty flight to or from a node, without launch and landing. It takes the same both ways.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flight {
    /// That node.
    pub node: NodeId,
    /// The mean time.
    pub time: Time,
    /// The fuel.
    pub fuel: Fuel,
    /// The least fuel of any quicker flight between the same ends.
    pub(super) quicker_fuel: Fuel,
    /// Along the sections, its place among the ways from its end.
    pub(super) place: u32,
}

impl Flight {
    #[inline(always)]
    pub(super) fn only(node: NodeId, time: Time, fuel: Fuel) -> Self {
        Self { node, time, fuel, quicker_fuel: Fuel::UNREACHABLE, place: 0 }
    }

    /// Whether this is the quickest of the flights between its ends that take at most `fuel`.
    #[inline(always)]
    pub fn is_quickest_with(&self, fuel: Fuel) -> bool {
        self.fuel <= fuel && fuel < self.quicker_fuel
    }
}
