//! A lower bound on the best cost of a pipeline of any length.
//!
//! Each segment gets a robot of its own, and pays prices for that robot's actions. At each time, place and
//! action the segments' prices sum to 0, so they cancel for robots that move as one. The sum of the segments'
//! best costs is therefore a lower bound whatever the prices, and ascent only makes it tighter.

use std::sync::Mutex;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::alone::Alone;
use super::ascent::ascend;
use super::segment::SegmentProblem;
use crate::Result;
use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;
use crate::progress::{Progress, Task};

/// How long to look for good prices. The work is counted, so the bound is the same on any number of threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Some seconds.
    Quick,
    /// About half a minute on two cores.
    Thorough,
}

/// The most cells, of segments² × stages², in one evaluation. Longer pipelines are priced for fewer stages.
const MOST_CELLS: f64 = 4e7;
const MOST_STAGES: usize = 400;
/// The softness falls in rounds between these shares of the spread of the costs.
const SOFTNESS: (f64, f64) = (0.15, 0.0004);
const ROUNDS: u32 = 6;

/// A proven lower bound on the expected cost from the priors.
pub fn priced_lower_bound(pipeline: &Pipeline, effort: Effort, progress: &dyn Progress) -> Result<f64> {
    let (segments, alone) = (pipeline.segments(), Alone::new(pipeline));
    let unpriced = alone.lower_bound(pipeline, &Belief::prior(pipeline));
    let spread =
        pipeline.costs().iter().fold(0.0, |spread: f64, cost| spread.max((cost - pipeline.costs()[0]).abs()));
    if spread < 1e-12 {
        return Ok(unpriced);
    }
    let wanted = if pipeline.repairs_last() { 3 * segments + 5 } else { 3 * segments + 100 };
    let stages = wanted
        .min(MOST_STAGES)
        .min(pipeline.horizon() as usize)
        .min((MOST_CELLS.sqrt() / segments as f64) as usize);
    let (budget, most) = if effort == Effort::Quick { (1.5e9, 900.0) } else { (6e9, 3000.0) };
    // A plan for each level at each stage costs about as much as this many places.
    let places = segments + pipeline.levels() * pipeline.levels() / 4;
    let evaluations = (budget / (segments * places * stages * stages) as f64).min(most) as u32 / ROUNDS;

    let task = Task::begin(progress, "Proving a lower bound");
    let spare_problems = Mutex::new(Vec::new());
    let spares = || spare_problems.lock().expect("no panic holds the lock");
    let shape = (segments, stages * segments * 3);
    let evaluate = |prices: &Array1<f32>, softness: f64| {
        let mut uses = vec![0.0; prices.len()];
        let rows = prices
            .as_slice()
            .expect("it is contiguous")
            .par_chunks(shape.1)
            .zip(uses.par_chunks_mut(shape.1));
        let costs: Vec<f64> = rows
            .enumerate()
            .map(|(segment, (prices, uses))| {
                let spare = spares().pop();
                let mut problem = spare.unwrap_or_else(|| SegmentProblem::new(pipeline, &alone, stages));
                let cost = problem.solve(segment, prices, softness, uses);
                spares().push(problem);
                cost
            })
            .collect();
        let uses = Array2::from_shape_vec(shape, uses).expect("it has that size");
        let gradient = &uses - &uses.mean_axis(Axis(0)).expect("there are segments");
        (costs.iter().sum::<f64>(), gradient.into_flat())
    };

    let (mut prices, mut done) = (Array1::zeros(shape.0 * shape.1), 0);
    for round in (0..ROUNDS).filter(|_| evaluations > 1) {
        let softness =
            spread * SOFTNESS.0 * (SOFTNESS.1 / SOFTNESS.0).powf(f64::from(round) / f64::from(ROUNDS - 1));
        ascend(&mut prices, softness as f32, evaluations, |prices| {
            done += 1;
            task.reach(f64::from(done) / f64::from(evaluations * ROUNDS)).map(|()| evaluate(prices, softness))
        })?;
    }
    let bound = evaluate(&prices, spread * 1e-7).0
        - allowance(&prices.into_shape_with_order(shape).expect("it has that size"), stages);
    Ok(if bound > unpriced { bound } else { unpriced })
}

/// What single precision can have added to the bound: prices that do not quite cancel, and rounded sums.
fn allowance(prices: &Array2<f32>, stages: usize) -> f64 {
    let sum_of_largest = |row: Array1<f64>| {
        let largest =
            |stage: ndarray::ArrayView1<f64>| stage.fold(0.0, |largest: f64, price| largest.max(price.abs()));
        row.exact_chunks(row.len() / stages).into_iter().map(largest).sum::<f64>()
    };
    let prices = prices.mapv(f64::from);
    let sizes: f64 = prices.rows().into_iter().map(|row| sum_of_largest(row.to_owned())).sum();
    sum_of_largest(prices.sum_axis(Axis(0))) + stages as f64 * f64::from(f32::EPSILON) * sizes / 2.0
}
