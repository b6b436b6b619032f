//! What a policy may know.

use std::collections::VecDeque;

use super::chargers::Chargers;
use super::pads::Pads;
use super::places::{Listing, Places};
use super::queues::{Customer, Queues};
use super::uav::{Activity, Event, Uav};
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{JobId, NodeId, RouteId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::travel::flight::Spot;
use crate::fleet::travel::node_set::NodeSet;

/// The state of a simulation, read-only. It shows no sampled completion time and no future arrival.
#[derive(Debug, Clone)]
pub struct View<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) now: Time,
    pub(super) events: Vec<Event>,
    pub(super) uavs: Vec<Uav>,
    pub(super) escorted: Vec<Option<Customer>>,
    /// The way of each UAV that flies or escorts, as far as its end does not tell.
    pub(in crate::fleet) courses: Vec<Vec<Waypoint>>,
    pub(super) places: Places,
    /// How many UAVs have each [`Activity`].
    counts: [u32; 6],
    pub(super) chargers: Chargers,
    pub(super) pads: Option<Pads>,
    pub(super) queues: Queues,
    unanswered: NodeSet,
    with_calls: NodeSet,
    pub(super) in_system: u32,
    pub(super) placed: u64,
}

/// A place that a UAV passes in the air.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Waypoint {
    pub spot: Spot,
    /// When it is really there.
    pub time: Time,
    /// The mean time from the start of the order.
    pub mean: Time,
    pub fuel: Fuel,
}

impl<'a> View<'a> {
    pub(super) fn new(scenario: &'a Scenario, position: impl Fn(UavId) -> Position) -> Self {
        let mut counts = [0; 6];
        let start = |position: Position| {
            let activity =
                if scenario.must_hover(position.node) { Activity::Hovering } else { Activity::Resting };
            counts[activity as usize] += 1;
            Uav::idle(position, position.fuel, activity, Time::ZERO)
        };
        let uavs: Vec<Uav> = (0..scenario.uavs()).map(UavId::new).map(position).map(start).collect();
        Self {
            scenario,
            now: Time::ZERO,
            events: Vec::new(),
            escorted: vec![None; uavs.len()],
            courses: vec![Vec::new(); uavs.len()],
            places: Places::new(scenario, &uavs),
            counts,
            chargers: Chargers::default(),
            pads: scenario.operations().limits_pads.then(|| Pads::new(scenario, &uavs)),
            uavs,
            queues: Queues::new(scenario),
            unanswered: scenario.travel().node_set(),
            with_calls: scenario.travel().node_set(),
            in_system: 0,
            placed: 0,
        }
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, id: UavId, new: Uav) {
        let Uav { activity, position, hands_off_at, .. } = self.uavs[id];
        let (old, new_listing) = (Listing::of(&self.uavs[id]), Listing::of(&new));
        self.counts[activity as usize] -= 1;
        self.counts[new.activity as usize] += 1;
        self.uavs[id] = new;
        self.places.update(id, old, new_listing);
        if old.is_inbound || hands_off_at.is_some() {
            self.recount(position.node);
        }
        if new_listing.is_inbound || new.hands_off_at.is_some() {
            self.recount(new.position.node);
        }
    }

    /// Follows a change in who waits at `node`, or flies there.
    #[inline(always)]
    pub(super) fn recount(&mut self, node: NodeId) {
        self.unanswered.set(node, self.unanswered_at(node) > 0);
        self.with_calls.set(node, self.waiting_at(node) + self.places.by_node[node].handoffs > 0);
    }

    /// The network, the rules, and all means and rates.
    #[inline]
    pub fn scenario(&self) -> &'a Scenario {
        self.scenario
    }

    /// The present time.
    #[inline]
    pub fn now(&self) -> Time {
        self.now
    }

    /// What happened at this instant, in order. At time 0 that is nothing.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The UAVs, which a [`UavId`] indexes.
    #[inline]
    pub fn uavs(&self) -> &[Uav] {
        &self.uavs
    }

    /// The UAVs that stand at `node` or whose order ends there: the busy ones, and then the idle ones.
    #[inline]
    pub fn uavs_at(&self, node: NodeId) -> &[UavId] {
        &self.places.by_node[node].uavs
    }

    /// The same in those two parts.
    #[inline]
    pub fn busy_and_idle_at(&self, node: NodeId) -> (&[UavId], &[UavId]) {
        self.uavs_at(node).split_at(self.places.by_node[node].busy as usize)
    }

    /// How many UAVs are doing this.
    #[inline]
    pub fn count(&self, activity: Activity) -> u32 {
        self.counts[activity as usize]
    }

    /// How many UAVs have no order.
    #[inline]
    pub fn idle_count(&self) -> u32 {
        self.count(Activity::Hovering) + self.count(Activity::Resting)
    }

    /// Whether some UAV may be open to an order: idle, flying empty, or free to leave its charger.
    #[inline]
    pub fn has_free_uavs(&self) -> bool {
        let docked = self.count(Activity::Refuelling) + self.count(Activity::Queueing);
        self.idle_count() + self.count(Activity::Flying) > 0
            || docked > 0 && self.scenario.operations().leaves_early
    }

    /// How many UAVs are in the air. One that ends a flight where it can land, in no time, has landed.
    #[inline]
    pub fn aloft_count(&self) -> u32 {
        self.count(Activity::Escorting) + self.count(Activity::Flying) + self.count(Activity::Hovering)
    }

    /// About how long a UAV that joined the queue at `station` now would wait for a charger.
    #[inline]
    pub fn charger_wait(&self, station: NodeId) -> Time {
        if self.scenario.operations().limits_chargers {
            self.chargers.wait(self.scenario, station)
        } else {
            Time::ZERO
        }
    }

    /// The UAVs that have finished an order or a timed wait at this instant, in order.
    #[inline]
    pub(crate) fn finished(&self) -> impl Iterator<Item = UavId> {
        self.events
            .iter()
            .filter_map(|&event| if let Event::Finished(uav, _) = event { Some(uav) } else { None })
    }

    /// What `uav` has finished at this instant, if anything.
    #[inline]
    pub(crate) fn finished_order(&self, uav: UavId) -> Option<Action> {
        self.events.iter().find_map(|&event| match event {
            Event::Finished(finished, order) if finished == uav => Some(order),
            _ => None,
        })
    }

    /// The stage at which `uav` has left a customer at this instant, if it has.
    #[inline]
    pub fn brought_by(&self, uav: UavId) -> Option<StageId> {
        self.scenario.stage_after(self.finished_order(uav)?)
    }

    /// The customer whom `uav` is escorting.
    #[inline]
    pub fn escorted_by(&self, uav: UavId) -> Option<&Customer> {
        self.escorted[uav].as_ref()
    }

    /// The customers who wait at `stage`, in the order in which they will be taken.
    #[inline]
    pub fn queue(&self, stage: StageId) -> &VecDeque<Customer> {
        &self.queues.by_stage[stage]
    }

    /// The stages at `node` that have a customer, in no set order.
    #[inline]
    pub fn stages_waiting_at(&self, node: NodeId) -> &[StageId] {
        &self.queues.stages_at[node]
    }

    /// The nodes at which a customer waits, in no set order.
    #[inline]
    pub fn nodes_with_customers(&self) -> &[NodeId] {
        &self.queues.nodes
    }

    /// Every stage that has a customer, in no set order.
    #[inline]
    pub fn stages_waiting(&self) -> impl Iterator<Item = StageId> {
        self.queues.nodes.iter().flat_map(|&node| self.stages_waiting_at(node)).copied()
    }

    /// How many customers wait at `node`.
    #[inline]
    pub fn waiting_at(&self, node: NodeId) -> u32 {
        self.queues.by_node[node]
    }

    /// How many more customers wait at `node` than UAVs are [inbound](Uav::is_inbound) to it.
    #[inline]
    pub fn unanswered_at(&self, node: NodeId) -> u32 {
        self.waiting_at(node).saturating_sub(self.inbound_to(node))
    }

    /// How many UAVs are inbound to `node`.
    #[inline]
    pub fn inbound_to(&self, node: NodeId) -> u32 {
        self.places.by_node[node].inbound
    }

    /// The nodes that have any of those.
    #[inline]
    pub fn unanswered(&self) -> &NodeSet {
        &self.unanswered
    }

    /// The nodes where a customer waits, or will when an escort that is under way ends.
    #[inline]
    pub fn nodes_with_calls(&self) -> &NodeSet {
        &self.with_calls
    }

    /// Those escorts at `node`: each one's UAV and customer, and the stage at which it leaves them.
    #[inline]
    pub fn handoffs_coming_at(&self, node: NodeId) -> impl Iterator<Item = (UavId, &Customer, StageId)> {
        let busy = if self.places.by_node[node].handoffs > 0 { self.busy_and_idle_at(node).0 } else { &[] };
        busy.iter().filter_map(|&uav| Some((uav, self.escorted_by(uav)?, self.uavs[uav].hands_off_at?)))
    }

    /// Since when `stage`, which must have a customer, has had one and gone unserved.
    #[inline]
    pub fn neglected_since(&self, stage: StageId) -> Time {
        self.queues.neglected_since(stage)
    }

    /// The stages that have a customer, the one that has gone unserved longest first.
    #[inline]
    pub fn stages_by_neglect(&self) -> impl Iterator<Item = StageId> {
        self.queues.by_neglect()
    }

    /// How many customers wait for the E-job `job`, whatever their routes.
    #[inline]
    pub fn waiting_for(&self, job: JobId) -> u32 {
        self.queues.by_job[job]
    }

    /// How many customers wait in all.
    #[inline]
    pub fn waiting(&self) -> u32 {
        self.queues.total
    }

    /// How many customers wait or are being escorted.
    #[inline]
    pub fn in_system(&self) -> u32 {
        self.in_system
    }

    /// How many customers have been [placed](super::run::Simulation::place) so far. They come with no event, so a
    /// policy that follows the events should look at every queue when this changes.
    #[inline]
    pub fn placed(&self) -> u64 {
        self.placed
    }

    /// Whether a customer who arrived now on `route` would be let in.
    #[inline]
    pub fn admits(&self, route: RouteId) -> bool {
        let demand = self.scenario.demand();
        self.scenario
            .admits(self.in_system, self.waiting_for(demand.stages()[demand.routes()[route].stage].job))
    }

    /// Whether no event can change anything until a UAV starts: all are idle, and nobody can be let in
    /// beside those who wait. A policy that goes on waiting then is reported as stalled.
    #[inline]
    pub fn is_at_standstill(&self) -> bool {
        let routes = self.scenario.demand().routes();
        let can_arrive = |route: usize| routes[route].rate > 0.0 && self.admits(RouteId::new(route));
        self.idle_count() as usize == self.uavs.len()
            && self.waiting() > 0
            && !(0..routes.len()).any(can_arrive)
    }
}
