//! Moves the weights along the errors of a batch, by RMSProp on the rows that the batch touched.

use std::array::from_fn;

use multiversion::multiversion;
use rand_distr::{Distribution, StandardNormal};

use super::credit::{Districts, Errors};
use super::entity::{Encoder, Entity, Kind};
use super::explorer::Explorer;
use super::layout::{NODE_RINGS, RINGS};
use super::network::{Rings, ValueNetwork};
use super::row::{Row, UNITS};
use crate::engine::Stream;

/// For each sort of weight, the multiple of the step that it takes, and its decay for each unit of that.
const OWN: (f32, f32) = (0.6, 0.3);
const SHARED: (f32, f32) = (1.5, 0.05);
const BIASES: (f32, f32) = (1.0, 0.3);
const LINEAR: f32 = 1.5;
/// Shared rows are interpolated over so many levels of fuel.
const KNOTS: usize = 5;

/// The mean square of a row's gradients, over about its last hundred updates.
#[derive(Debug, Clone, Copy, Default)]
struct Moment {
    mean_square: f32,
    updates: f32,
}

impl Moment {
    /// Takes in a gradient's mean square, and gives the factor that makes gradients about 1 in size.
    #[inline(always)]
    fn normaliser(&mut self, square: f32) -> f32 {
        self.updates = (self.updates + 1.0).min(100.0);
        self.mean_square += (square + 1e-20 - self.mean_square) / self.updates;
        1.0 / self.mean_square.sqrt()
    }

    #[inline(always)]
    fn ascend(&mut self, weights: &mut [Row], gradient: &[Row], step: f32, (multiple, decay): (f32, f32)) {
        let mut squares = Row::ZERO;
        for &row in gradient {
            squares += row * row;
        }
        let factor = multiple * step * self.normaliser(squares.sum() / (gradient.len() * UNITS) as f32);
        for (weight, &row) in weights.iter_mut().zip(gradient) {
            *weight = *weight * (1.0 - multiple * step * decay) + row * factor;
        }
    }
}

/// One kind's shared rows as they are learned: a sum of parts, so that what is learned at one level of fuel
/// carries over to the others.
#[derive(Debug, Clone)]
struct Parts {
    /// The kind's own, one for each knot, and one for each level.
    rows: Vec<Rings>,
    moments: Vec<[Moment; RINGS]>,
    /// 0 between steps.
    gradients: Vec<Rings>,
}

impl Parts {
    /// Each unit starts with a random input that fades with distance, some sooner than others.
    fn new(levels: usize, random: &mut Stream) -> Self {
        let gradients = vec![[Row::ZERO; RINGS]; 1 + KNOTS + levels];
        let draws: [f32; UNITS] = from_fn(|_| StandardNormal.sample(random));
        let reach = |unit: usize| 1.0 + 4.0 * (unit / 2) as f32 / (UNITS / 2 - 1) as f32;
        let distance =
            |ring: usize| ring.checked_sub(NODE_RINGS).map_or(ring as f32, |ring| ring as f32 + 0.5);
        let mut rows = gradients.clone();
        rows[0] =
            from_fn(|ring| Row(from_fn(|unit| 0.3 * draws[unit] * (-distance(ring) / reach(unit)).exp())));
        Self { moments: vec![Default::default(); rows.len()], gradients, rows }
    }

    /// The parts of a level, each with its weight. The level's own comes last.
    #[inline(always)]
    fn of_level(level: usize, levels: usize) -> [(usize, f32); 4] {
        let knot = (level as f32 / (levels - 1) as f32 * (KNOTS - 1) as f32).min(KNOTS as f32 - 1.0001);
        let (below, above) = (1 + knot as usize, knot - (knot as usize) as f32);
        [(0, 1.0), (below, 0.5 * (1.0 - above)), (below + 1, 0.5 * above), (1 + KNOTS + level, 0.2)]
    }

    #[inline(always)]
    fn compose(&self, shared: &mut [Rings]) {
        let levels = shared.len();
        for (level, rings) in shared.iter_mut().enumerate() {
            let [a, b, c, d] = Self::of_level(level, levels).map(|(part, weight)| (&self.rows[part], weight));
            for (ring, row) in rings.iter_mut().enumerate() {
                *row = a.0[ring] * a.1 + b.0[ring] * b.1 + c.0[ring] * c.1 + d.0[ring] * d.1;
            }
        }
    }
}

/// An entity of one of the batch's states.
#[derive(Debug, Clone, Copy)]
struct Sample {
    entity: Entity,
    state: usize,
}

/// A batch's states and their errors.
#[derive(Clone, Copy)]
struct Batch<'a> {
    encoder: &'a Encoder,
    samples: &'a [Sample],
    /// For each state, its field's thresholds and its districts' errors.
    states: &'a [(&'a [Row], &'a [f32])],
    districts: &'a Districts,
    output: Row,
}

impl Batch<'_> {
    #[inline(always)]
    fn error(&self, state: usize, accumulator: usize) -> f32 {
        self.states[state].1[self.districts.of(accumulator)]
    }

    /// The error, in the units that are active. The output weights make that the gradient of their inputs.
    #[inline(always)]
    fn pull(&self, state: usize, accumulator: usize) -> Row {
        let (thresholds, error) =
            (self.states[state].0[accumulator], Row([self.error(state, accumulator); UNITS]));
        thresholds.zip(error, |threshold, error| if threshold < 0.0 { error } else { 0.0 }) * self.output
    }
}

pub(super) struct Ascent {
    parts: Vec<Parts>,
    own: Vec<Moment>,
    biases: Vec<Moment>,
    /// Each with its gradient, which is 0 between steps.
    linear: Vec<(Moment, f32)>,
}

impl Ascent {
    /// Gives `network` its first weights. Those of the output stay as they are.
    pub fn new(network: &mut ValueNetwork, random: &mut Stream) -> Self {
        let levels = network.encoder.levels;
        let parts: Vec<Parts> = (0..Kind::COUNT).map(|_| Parts::new(levels, random)).collect();
        parts.iter().zip(network.shared.chunks_mut(levels)).for_each(|(parts, shared)| parts.compose(shared));
        network.output =
            Row(from_fn(|unit| if unit % 2 == 0 { 1.0 } else { -1.0 })) * (0.25 / (UNITS as f32).sqrt());
        Self {
            parts,
            own: vec![Moment::default(); network.encoder.places],
            biases: vec![Moment::default(); network.biases.len()],
            linear: vec![Default::default(); network.linear.len()],
        }
    }

    /// Raises the value of each explorer's state by its error, with a step of this size. One thread sums each
    /// weight's gradient, in the order of the states, so the number of threads changes nothing.
    pub fn step(
        &mut self,
        network: &mut ValueNetwork,
        explorers: &[Explorer],
        (errors, districts): (&[Errors], &Districts),
        step: f32,
    ) {
        let Self { parts, own, biases, linear } = self;
        let (mut samples, mut states) = (Vec::new(), Vec::new());
        for (state, (explorer, errors)) in explorers.iter().zip(errors).enumerate() {
            samples.extend(explorer.entities.iter().map(|&entity| Sample { entity, state }));
            states.push((explorer.follower.planner.field.thresholds(), &errors.near[..]));
        }
        let (encoder, sight) = (&network.encoder, network.sight);
        let batch = &Batch { encoder, samples: &samples, states: &states, districts, output: network.output };
        let shard = |count: usize| count.div_ceil(2 * rayon::current_num_threads());
        let (places, accumulators) = (shard(own.len()), shard(biases.len()));
        rayon::scope(|scope| {
            for (nth, (rows, moments)) in
                network.own.chunks_mut(places * sight).zip(own.chunks_mut(places)).enumerate()
            {
                scope.spawn(move |_| ascend_own(rows, moments, nth * places, batch, step));
            }
            for ((parts, shared), kind) in
                parts.iter_mut().zip(network.shared.chunks_mut(encoder.levels)).zip(0..)
            {
                scope.spawn(move |_| ascend_shared(parts, shared, Kind(kind), batch, step));
            }
            for (nth, (rows, moments)) in
                network.biases.chunks_mut(accumulators).zip(biases.chunks_mut(accumulators)).enumerate()
            {
                scope.spawn(move |_| ascend_biases(rows, moments, nth * accumulators, batch, step));
            }
            let of_entities = samples.iter().flat_map(|Sample { entity, state }| {
                let error = batch.error(*state, entity.node.index());
                encoder.terms(entity).map(|(index, input)| (index, input * error))
            });
            let of_room = explorers.iter().zip(errors).flat_map(|(explorer, errors)| {
                let terms = encoder.room_terms(explorer.simulation.view().in_system());
                terms.map(|(index, input)| (index, input * errors.whole))
            });
            ascend_linear(&mut network.linear, linear, of_entities.chain(of_room), step);
        });
    }
}

fn ascend_linear(
    weights: &mut [f32],
    sums: &mut [(Moment, f32)],
    gradients: impl Iterator<Item = (usize, f32)>,
    step: f32,
) {
    let mut touched = Vec::new();
    gradients.for_each(|(index, gradient)| {
        if sums[index].1 == 0.0 {
            touched.push(index);
        }
        sums[index].1 += gradient;
    });
    for index in touched {
        let (moment, gradient) = &mut sums[index];
        if *gradient != 0.0 {
            weights[index] += LINEAR * step * *gradient * moment.normaliser(*gradient * *gradient);
            *gradient = 0.0;
        }
    }
}

/// For the places from `first` on.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn ascend_own(rows: &mut [Row], moments: &mut [Moment], first: usize, batch: &Batch<'_>, step: f32) {
    let sight = rows.len() / moments.len();
    let places = batch.samples.iter().map(|sample| (sample.entity.place as usize).wrapping_sub(first));
    let mut order: Vec<(usize, usize)> =
        places.zip(0..).filter(|&(place, _)| place < moments.len()).collect();
    order.sort_unstable();
    let mut gradient = vec![Row::ZERO; sight];
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        gradient.fill(Row::ZERO);
        for &(_, index) in same {
            let Sample { entity, state } = batch.samples[index];
            for (sum, &(accumulator, _)) in gradient.iter_mut().zip(&batch.encoder.sites[entity.node].sight) {
                *sum += batch.pull(state, accumulator as usize);
            }
        }
        let place = same[0].0;
        moments[place].ascend(&mut rows[place * sight..][..sight], &gradient, step, OWN);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn ascend_shared(parts: &mut Parts, shared: &mut [Rings], kind: Kind, batch: &Batch<'_>, step: f32) {
    // A bit for each part.
    let mut touched = 0_u64;
    let (coarse, exact) = parts.gradients.split_at_mut(1 + KNOTS);
    for Sample { entity, state } in batch.samples.iter().filter(|sample| sample.entity.kind == kind) {
        let gradient = &mut exact[usize::from(entity.level)];
        for &(accumulator, ring) in &batch.encoder.sites[entity.node].sight {
            gradient[usize::from(ring)] += batch.pull(*state, accumulator as usize);
        }
        touched |= 1 << (1 + KNOTS + usize::from(entity.level));
    }
    if touched == 0 {
        return;
    }
    for (level, gradient) in exact.iter().enumerate() {
        if touched & 1 << (1 + KNOTS + level) != 0 {
            for &(part, weight) in &Parts::of_level(level, shared.len())[..3] {
                touched |= 1 << part;
                for (sum, &row) in coarse[part].iter_mut().zip(gradient) {
                    *sum += row * weight;
                }
            }
        }
    }
    for part in (0..parts.rows.len()).filter(|part| touched & 1 << part != 0) {
        for (ring, moment) in parts.moments[part].iter_mut().enumerate() {
            moment.ascend(
                &mut parts.rows[part][ring..=ring],
                &parts.gradients[part][ring..=ring],
                step,
                SHARED,
            );
            parts.gradients[part][ring] = Row::ZERO;
        }
    }
    parts.compose(shared);
}

/// For the accumulators from `first` on. A bias is a threshold, which counts against the inputs.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn ascend_biases(biases: &mut [Row], moments: &mut [Moment], first: usize, batch: &Batch<'_>, step: f32) {
    for ((bias, moment), accumulator) in biases.iter_mut().zip(moments).zip(first..) {
        let mut gradient = Row::ZERO;
        for state in 0..batch.states.len() {
            gradient = gradient - batch.pull(state, accumulator);
        }
        moment.ascend(std::slice::from_mut(bias), &[gradient], step, BIASES);
    }
}
