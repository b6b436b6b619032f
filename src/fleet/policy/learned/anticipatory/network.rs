//! The value of a fleet's state: a small network at each node and hub, and linear terms.

use super::entity::{Encoder, Entity, Kind};
use super::layout::{Layout, RINGS};
use super::row::Row;
use crate::Result;
use crate::fleet::scenario::checked::Scenario;

/// What an entity adds to the nodes in each ring about it.
pub(super) type Rings = [Row; RINGS];

/// A value function, bound to the scenario in which it acts.
#[derive(Debug, Clone)]
pub(in crate::fleet::policy::learned) struct ValueNetwork {
    pub(super) layout: Layout,
    pub(super) encoder: Encoder,
    pub(super) sight: usize,
    /// For each kind and level.
    pub(super) shared: Vec<Rings>,
    /// For each place, a row for each accumulator in sight.
    pub(super) own: Vec<Row>,
    /// For each accumulator, its thresholds with no entity in sight.
    pub(super) biases: Vec<Row>,
    pub(super) output: Row,
    pub(super) linear: Vec<f32>,
}

impl ValueNetwork {
    /// With every weight 0.
    pub(super) fn new(layout: Layout, scenario: &Scenario) -> Result<Self> {
        let (encoder, sight) = (Encoder::new(&layout, scenario)?, layout.sight());
        Ok(Self {
            sight,
            shared: vec![[Row::ZERO; RINGS]; Kind::COUNT * encoder.levels],
            own: vec![Row::ZERO; encoder.places * sight],
            biases: vec![Row::ZERO; layout.accumulators()],
            output: Row::ZERO,
            linear: vec![0.0; encoder.term_count()],
            layout,
            encoder,
        })
    }

    /// The same weights, to act in a scenario that has the same nodes.
    pub(super) fn bound_to(self, scenario: &Scenario) -> Result<Self> {
        Ok(Self { encoder: Encoder::new(&self.layout, scenario)?, ..self })
    }

    /// Rounds the inputs of the units so that their sums are exact, and no error builds up over a long run.
    pub(super) fn round(&mut self) {
        const PARTS: f32 = 8192.0;
        for row in self.shared.as_flattened_mut().iter_mut().chain(&mut self.own).chain(&mut self.biases) {
            row.0 = row.0.map(|weight| (weight * PARTS).round() / PARTS);
        }
    }

    /// How many weights it has.
    pub fn size(&self) -> usize {
        (self.shared.len() * RINGS + self.own.len() + self.biases.len() + 1) * super::row::UNITS
            + self.linear.len()
    }

    /// Each accumulator that `entity` reaches, with what it adds there.
    #[inline(always)]
    pub(super) fn footprint(&self, entity: &Entity) -> impl Iterator<Item = (usize, &Row, &Row)> {
        let shared = &self.shared[self.encoder.profile(entity)];
        let own = &self.own[entity.place as usize * self.sight..][..self.sight];
        let sight = self.encoder.sites[entity.node].sight.iter();
        sight.zip(own).map(move |(&(node, ring), own)| (node as usize, &shared[usize::from(ring)], own))
    }

    #[inline(always)]
    pub(super) fn weigh<const N: usize>(&self, terms: [(usize, f32); N]) -> f32 {
        terms.iter().map(|&(index, input)| self.linear[index] * input).sum()
    }
}
