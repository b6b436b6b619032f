//! L-BFGS on a concave function, in single precision and for a counted number of evaluations.

use std::collections::VecDeque;

use ndarray::Array1;

use crate::Result;

const MEMORY: usize = 12;
/// A step must rise by this share of what its slope promises.
const SUFFICIENT: f64 = 1e-4;

/// Moves `point` uphill. `evaluate` gives the height and the gradient, and `first_step` scales the first one.
pub(super) fn ascend(
    point: &mut Array1<f32>,
    first_step: f32,
    evaluations: u32,
    mut evaluate: impl FnMut(&Array1<f32>) -> Result<(f64, Array1<f32>)>,
) -> Result<()> {
    let (mut height, mut gradient) = evaluate(point)?;
    // Each step taken, the fall in the gradient that came with it, and the product of the two.
    let mut history: VecDeque<(Array1<f32>, Array1<f32>, f32)> = VecDeque::new();
    let mut step = &gradient * first_step;
    for _ in 1..evaluations {
        let trial = &*point + &step;
        let (new_height, new_gradient) = evaluate(&trial)?;
        if new_height.is_nan() || new_height < height + SUFFICIENT * f64::from(gradient.dot(&step)) {
            step *= 0.3;
            continue;
        }
        let fall = &gradient - &new_gradient;
        let product = step.dot(&fall);
        if product > f32::MIN_POSITIVE {
            history.truncate(MEMORY - 1);
            history.push_front((step, fall, product));
        }
        (*point, height, gradient) = (trial, new_height, new_gradient);

        step = gradient.clone();
        let mut shares = Vec::new();
        for (taken, fall, product) in &history {
            shares.push(taken.dot(&step) / product);
            step.scaled_add(-shares[shares.len() - 1], fall);
        }
        step *= history.front().map_or(first_step, |(_, fall, product)| product / fall.dot(fall));
        for ((taken, fall, product), share) in history.iter().zip(shares).rev() {
            let factor = share - fall.dot(&step) / product;
            step.scaled_add(factor, taken);
        }
    }
    Ok(())
}
