//! The accumulators of a state, kept up to date as entities come and go.

use multiversion::multiversion;

use super::entity::{Entity, Kind};
use super::network::ValueNetwork;
use super::row::Row;
use crate::fleet::model::ids::NodeId;
use crate::fleet::simulation::view::View;

/// A state as the network sees it.
///
/// Changes are put off until a value is asked for, so that one which is taken back costs nothing.
#[derive(Debug, Clone, Default)]
pub(super) struct Field {
    /// For each accumulator, the sum of its units' inputs, negated: a unit is active where this is below 0.
    thresholds: Vec<Row>,
    /// The value of what is in the thresholds, but for a constant.
    value: f64,
    /// Each entity that is yet to be added, or else removed.
    pending: Vec<(Entity, bool)>,
    idle: Vec<u32>,
}

/// Every entity of a state.
pub(super) fn entities<'a>(network: &'a ValueNetwork, view: &'a View) -> impl Iterator<Item = Entity> + 'a {
    let encoder = &network.encoder;
    let uavs =
        view.uavs().iter().map(|uav| encoder.uav(view.scenario(), uav.action, uav.fuel_before, uav.position));
    let queue = |stage| std::iter::repeat_n(encoder.customer(stage), view.queue(stage).len());
    uavs.chain(view.stages_waiting().flat_map(queue))
}

impl Field {
    /// Starts afresh from a state.
    pub fn fill(&mut self, network: &ValueNetwork, view: &View) {
        self.thresholds.clone_from(&network.biases);
        self.value = 0.0;
        self.pending.clear();
        self.idle.clear();
        self.idle.resize(network.encoder.sites.len(), 0);
        for entity in entities(network, view) {
            self.change(entity, true);
            self.settle(network);
        }
    }

    /// Whether an idle UAV stands at `node`.
    #[inline(always)]
    pub fn has_idle(&self, node: NodeId) -> bool {
        self.idle[node] > 0
    }

    /// Adds `entity`, or else removes it.
    #[inline(always)]
    pub fn change(&mut self, entity: Entity, adds: bool) {
        if entity.kind == Kind::IDLE {
            let idle = &mut self.idle[entity.node];
            *idle = if adds { *idle + 1 } else { *idle - 1 };
        }
        match self.pending.iter().rposition(|other| other.1 != adds && other.0 == entity) {
            Some(opposite) => drop(self.pending.remove(opposite)),
            None => self.pending.push((entity, adds)),
        }
    }

    /// The value, but for a constant and the room that is left for customers.
    #[inline(always)]
    pub fn value(&mut self, network: &ValueNetwork) -> f64 {
        match self.pending.pop_if(|&mut (_, adds)| adds) {
            Some((last, _)) => {
                let value = self.value_with(network, &last);
                self.pending.push((last, true));
                value
            }
            None => {
                self.settle(network);
                self.value
            }
        }
    }

    /// What the value would be with `entity` too.
    #[inline(always)]
    pub fn value_with(&mut self, network: &ValueNetwork, entity: &Entity) -> f64 {
        self.settle(network);
        self.value + f64::from(worth(&self.thresholds, network, entity))
    }

    /// Carries out the changes that were put off.
    #[inline(always)]
    pub fn settle(&mut self, network: &ValueNetwork) {
        for (entity, adds) in &self.pending {
            let thresholds = &mut self.thresholds;
            self.value += f64::from(if *adds {
                add(thresholds, network, entity)
            } else {
                -remove(thresholds, network, entity)
            });
        }
        self.pending.clear();
    }

    /// For each accumulator of a settled field, the sum of its units' inputs, negated.
    #[inline(always)]
    pub fn thresholds(&self) -> &[Row] {
        &self.thresholds
    }
}

/// What an input adds to rectified units: relu(input − threshold) − relu(−threshold), with one addition less.
#[inline(always)]
fn rise(threshold: Row, input: Row) -> Row {
    threshold.max(input) - threshold.max(Row::ZERO)
}

#[inline(always)]
fn total(rises: Row, network: &ValueNetwork, entity: &Entity) -> f32 {
    (rises * network.output).sum() + network.weigh(network.encoder.terms(entity))
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn worth(thresholds: &[Row], network: &ValueNetwork, entity: &Entity) -> f32 {
    let mut rises = Row::ZERO;
    for (node, &shared, &own) in network.footprint(entity) {
        rises += rise(thresholds[node], shared + own);
    }
    total(rises, network, entity)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add(thresholds: &mut [Row], network: &ValueNetwork, entity: &Entity) -> f32 {
    let mut rises = Row::ZERO;
    for (node, &shared, &own) in network.footprint(entity) {
        let (threshold, input) = (thresholds[node], shared + own);
        rises += rise(threshold, input);
        thresholds[node] = threshold - input;
    }
    total(rises, network, entity)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn remove(thresholds: &mut [Row], network: &ValueNetwork, entity: &Entity) -> f32 {
    let mut rises = Row::ZERO;
    for (node, &shared, &own) in network.footprint(entity) {
        let input = shared + own;
        let threshold = thresholds[node] + input;
        rises += rise(threshold, input);
        thresholds[node] = threshold;
    }
    total(rises, network, entity)
}
