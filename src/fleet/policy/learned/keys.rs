//! The key of an option in a Q-table.
//!
//! A state's hash is a sum with one term for each UAV and each queue, so UAVs are interchangeable. Terms are
//! made from names, so they do not depend on file order.
//!
//! With nothing merged, an option's key is the state just after it, and options that lead to the same state
//! share an entry. Once states are merged that would compare unlike mixtures of them, so the key is then the
//! state before, `greedy`'s choice in it, and the option.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::environment::FleetEnvironment;
use super::options::{Options, Perception};
use crate::Result;
use crate::engine::Seed;
use crate::error::require;
use crate::fleet::model::ids::{StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::view::View;
use crate::mdp::learning::KeyedEnvironment;
use crate::store::optional_whole;

/// How states are merged, so that a table stays useful on a fleet too large to list. `None` merges nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reduction {
    /// The fuel of the UAV that decides is told apart in at most this many bands.
    #[serde(deserialize_with = "optional_whole")]
    pub own_fuel_levels: Option<u32>,
    /// The same for the other UAVs, whose flights and waits then also count as being at their ends.
    #[serde(deserialize_with = "optional_whole")]
    pub fuel_levels: Option<u32>,
    /// Longer queues count as this long.
    #[serde(deserialize_with = "optional_whole")]
    pub queue_cap: Option<u32>,
    /// Only this many of the nearest other UAVs count.
    #[serde(deserialize_with = "optional_whole")]
    pub nearby_uavs: Option<u32>,
    /// Only this many of the nearest queues count.
    #[serde(deserialize_with = "optional_whole")]
    pub nearby_queues: Option<u32>,
}

impl Reduction {
    /// Whether any states are merged.
    #[inline]
    pub fn merges(&self) -> bool {
        *self != Self::default()
    }

    pub(super) fn check(&self) -> Result<()> {
        let counts = [
            ("own_fuel_levels", self.own_fuel_levels),
            ("fuel_levels", self.fuel_levels),
            ("queue_cap", self.queue_cap),
        ];
        for (key, count) in counts {
            require!(count != Some(0), format_args!("reduction.{key}"), "must be at least 1");
        }
        Ok(())
    }
}

/// The terms of one scenario.
#[derive(Debug, Clone)]
pub(super) struct Terms {
    reduction: Reduction,
    nodes: Vec<Seed>,
    flights: Vec<Seed>,
    escorts: Vec<Seed>,
    queues: Vec<Seed>,
}

/// Nothing beyond this many of a node's nearest ways counts as nearby.
const SIGHT: usize = 24;

/// What a UAV at a node is doing, unless it flies or escorts.
const UNASKED: u64 = 0;
const ANSWERED: u64 = 1;
const REFUELLING: u64 = 2;

impl Terms {
    pub fn new(scenario: &Scenario, reduction: Reduction) -> Self {
        let (network, demand) = (scenario.network(), scenario.demand());
        let nodes: Vec<Seed> =
            network.nodes().map(|node| Seed::new(0).named(&network.node(node).id)).collect();
        // Flights to one node in the same time are alike. They go by the first of their starts, not by that
        // time, so that a table survives a change of times.
        let mut first_starts: FxHashMap<_, &str> = FxHashMap::default();
        for job in network.jobs().map(|job| network.job(job)) {
            let start = network.node(job.from).id.as_str();
            first_starts
                .entry((job.to, job.fly.time))
                .and_modify(|first| *first = start.min(first))
                .or_insert(start);
        }
        let flight = |job| {
            let job = network.job(job);
            nodes[job.to].named("fly").named(first_starts[&(job.to, job.fly.time)])
        };
        let mut queues: Vec<Seed> = Vec::new();
        for stage in demand.stages() {
            queues.push(
                stage.next.map_or(nodes[stage.to], |next| queues[next]).named(&network.node(stage.node).id),
            );
        }
        let escorts = queues.iter().map(|queue| queue.named("escort")).collect();
        Self { reduction, flights: network.jobs().map(flight).collect(), nodes, escorts, queues }
    }

    #[inline(always)]
    fn uav(
        &self,
        scenario: &Scenario,
        action: Action,
        end: Position,
        status: u64,
        levels: Option<u32>,
    ) -> u64 {
        let level = match levels {
            Some(levels) => {
                (end.fuel.amount() / scenario.tank().amount() * f64::from(levels)).ceil().max(1.0) as u64
            }
            None => end.fuel.steps(scenario.fuel_step()) as u64,
        };
        let (place, status) = match action {
            Action::Fly(job) => (self.flights[job], UNASKED),
            Action::Escort(stage) => (self.escorts[stage], UNASKED),
            Action::Refuel => (self.nodes[end.node], REFUELLING),
            _ => (self.nodes[end.node], status),
        };
        place.numbered(level << 2 | status).bits()
    }

    #[inline]
    fn other_uav(&self, view: &View, id: UavId) -> u64 {
        let (uav, levels) = (&view.uavs()[id], self.reduction.fuel_levels);
        let (action, status) = match uav.action {
            Action::Fly(_) | Action::Wait if levels.is_some() => (Action::Wait, ANSWERED),
            action => (action, if view.can_ask(id) { UNASKED } else { ANSWERED }),
        };
        self.uav(view.scenario(), action, uav.position, status, levels)
    }

    #[inline]
    fn queue(&self, stage: StageId, length: usize) -> u64 {
        let length = self.reduction.queue_cap.map_or(length, |cap| length.min(cap as usize));
        self.queues[stage].bits().wrapping_mul(length as u64)
    }

    /// The sum over the queues and the other UAVs.
    #[inline]
    fn surroundings(&self, view: &View, uav: UavId) -> u64 {
        let nearby = || {
            let ways = view.scenario().nearby(view.uavs()[uav].position.node);
            ways.iter().take(SIGHT).filter(|way| way.is_thriftiest).map(|way| way.node)
        };
        let of_uav = |id| self.other_uav(view, id);
        let of_queue = |stage| self.queue(stage, view.queue(stage).len());
        let uavs = match self.reduction.nearby_uavs {
            Some(most) if (most as usize) < view.uavs().len() - 1 => {
                let others = nearby().flat_map(|node| view.uavs_at(node)).filter(|&&id| id != uav);
                sum(others.take(most as usize).copied().map(of_uav))
            }
            _ => sum((0..view.uavs().len()).map(UavId::new).filter(|&id| id != uav).map(of_uav)),
        };
        let queues = match self.reduction.nearby_queues {
            Some(most) if most < view.waiting() => sum(nearby()
                .flat_map(|node| view.stages_waiting_at(node))
                .take(most as usize)
                .copied()
                .map(of_queue)),
            _ => sum(view.stages_waiting().map(of_queue)),
        };
        uavs.wrapping_add(queues)
    }
}

#[inline]
fn sum(terms: impl Iterator<Item = u64>) -> u64 {
    terms.fold(0, u64::wrapping_add)
}

/// The keys of the present options.
#[derive(Debug, Clone)]
pub(super) struct Keys<'a> {
    terms: &'a Terms,
    pub keys: Vec<u64>,
}

impl<'a> Keys<'a> {
    pub fn new(terms: &'a Terms) -> Self {
        Self { terms, keys: Vec::new() }
    }
}

impl Perception for Keys<'_> {
    #[inline]
    fn perceive(&mut self, view: &View, uav: UavId, options: &Options) {
        let (terms, scenario) = (self.terms, view.scenario());
        let surroundings = terms.surroundings(view, uav);
        self.keys.clear();
        if terms.reduction.merges() {
            let of_option =
                |&(action, end): &(Action, Position)| terms.uav(scenario, action, end, ANSWERED, Some(1));
            let own = terms.uav(
                scenario,
                Action::Wait,
                view.uavs()[uav].position,
                UNASKED,
                terms.reduction.own_fuel_levels,
            );
            let state =
                Seed::new(surroundings).numbered(own).numbered(of_option(&options.list[options.guide]));
            return self
                .keys
                .extend(options.list.iter().map(|option| state.numbered(of_option(option)).bits()));
        }
        self.keys.extend(options.list.iter().map(|&(action, end)| {
            let taken = if let Action::Escort(stage) = action { terms.queue(stage, 1) } else { 0 };
            surroundings.wrapping_add(terms.uav(scenario, action, end, ANSWERED, None)).wrapping_sub(taken)
        }));
    }
}

impl KeyedEnvironment for FleetEnvironment<'_, Keys<'_>> {
    #[inline]
    fn keys(&self) -> &[u64] {
        &self.perception.keys
    }

    #[inline]
    fn guide(&self) -> usize {
        self.options.guide
    }
}
