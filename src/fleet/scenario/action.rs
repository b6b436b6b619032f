//! What a UAV can be told, and why that may not be allowed.

use crate::engine::Time;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{JobId, NodeId, StageId};
use crate::fleet::travel::flight::Spot;

/// What a policy tells a UAV to do: to wait, or to carry out an order. An order includes any launch that it needs.
///
/// `Fly`, `Escort` and `Refuel` are the shortest orders, and all that tables and learners use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Stay until the next event, on the ground if it can land. A UAV that has an order goes on with it.
    Wait,
    /// The same, and have an event at this time.
    WaitUntil(Time),
    /// Fly a split job empty.
    Fly(JobId),
    /// Escort, along their next section, the customer at this stage who entered the system first.
    Escort(StageId),
    /// Fill the tank, at an RSS, after any queue for its chargers.
    Refuel,
    /// Fly empty to a node, by the quickest way that leaves at least this fuel.
    FlyTo(NodeId, Fuel),
    /// As `Escort`, along at most so many sections, and no further than the fuel allows.
    EscortFor(StageId, u32),
    /// Fly to an RSS, land, and `Refuel`.
    RefuelAt(NodeId),
    /// Come down from the air. A UAV that waits does so by itself, where it can.
    Land,
}

impl Action {
    /// Escort to the end of the walk, or as far as the fuel allows.
    pub const fn escort_all_the_way(stage: StageId) -> Self {
        Self::EscortFor(stage, u32::MAX)
    }

    /// Whether it is no order.
    #[inline]
    pub fn is_wait(self) -> bool {
        matches!(self, Self::Wait | Self::WaitUntil(_))
    }

    /// Whether the UAV is in the air for it, and so needs a pilot.
    #[inline]
    pub fn is_flight(self) -> bool {
        !matches!(self, Self::Wait | Self::WaitUntil(_) | Self::Refuel)
    }

    /// The first stage and the number of sections, if it is an escort.
    #[inline(always)]
    pub fn escorted(self) -> Option<(StageId, u32)> {
        match self {
            Self::Escort(stage) => Some((stage, 1)),
            Self::EscortFor(stage, legs) => Some((stage, legs)),
            _ => None,
        }
    }
}

/// Where a UAV is, and the fuel that it has there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The node.
    pub node: NodeId,
    /// The fuel in the tank.
    pub fuel: Fuel,
}

/// Where, when and how a UAV would begin an order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Departure {
    /// The place.
    pub spot: Spot,
    /// The fuel that it has there.
    pub fuel: Fuel,
    /// About how long it takes to get there.
    pub delay: Time,
    /// Whether it is in the air, and so needs no launch.
    pub is_aloft: bool,
}

impl Departure {
    #[inline(always)]
    pub(crate) fn at(position: Position, is_aloft: bool) -> Self {
        Self { spot: Spot::Node(position.node), fuel: position.fuel, delay: Time::ZERO, is_aloft }
    }
}

/// The fuel with which a UAV should be in the air at a customer's node.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Need {
    /// That node.
    pub node: NodeId,
    /// Enough for one section, which will do for a UAV that sets out full.
    pub least: Fuel,
    /// Enough for the rest of the walk.
    pub wanted: Fuel,
}

impl Need {
    /// The same if one section will do.
    #[inline(always)]
    pub(in crate::fleet) fn barely(self) -> Self {
        Self { wanted: self.least, ..self }
    }
}

/// What a legal action does to a UAV.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transition {
    /// Where it ends.
    pub end: Position,
    /// What it takes. Waiting takes nothing.
    pub cost: Cost,
    /// Along how many sections it escorts.
    pub legs: u32,
}

/// Why an action is not allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The scenario has no such UAV, node, job or stage.
    #[error("the scenario has no such UAV, node, job or stage")]
    Unknown,
    /// The job starts at another node.
    #[error("the job starts at another node")]
    Elsewhere,
    /// The order would change nothing.
    #[error("it is there already")]
    AlreadyThere,
    /// The UAV would be stranded.
    #[error("that and the way on to an RSS take {0} fuel")]
    ShortOfFuel(Fuel),
    /// No way there is short enough.
    #[error("no flight there leaves enough fuel")]
    OutOfRange,
    /// Refuelling needs an RSS.
    #[error("the node is not an RSS")]
    NoCharger,
    /// Refuelling needs room in the tank.
    #[error("the tank is full")]
    TankFull,
    /// The node is no place to land.
    #[error("a UAV cannot land there")]
    NoLanding,
    /// Every pad of the station is kept for another UAV.
    #[error("every pad there is kept for another UAV")]
    NoPad,
    /// There is nobody to escort.
    #[error("no customer waits at that stage")]
    NoCustomer,
    /// As many UAVs are in the air as there are pilots.
    #[error("every pilot has a UAV in the air")]
    NoPilot,
    /// Time must move on.
    #[error("the deadline is not in the future")]
    PastDeadline,
    /// A UAV answers once in an instant, and only when idle or on an order that can be changed.
    #[error("it is busy, or has already answered at this instant")]
    NotItsTurn,
}
