//! A dense network with ReLU between its layers, and Adam to train it.

use ndarray::{Array2, ArrayView2, Axis, Zip, s};
use rand::RngExt;
use rayon::prelude::*;

use crate::Result;
use crate::engine::Stream;
use crate::error::require;

/// Each layer has a row of weights for each input, and then one of biases.
#[derive(Debug, Clone)]
pub(super) struct Perceptron {
    pub layers: Vec<Array2<f32>>,
}

pub(super) fn check_hidden(hidden: &[usize]) -> Result<()> {
    let fits = hidden.len() <= 8 && hidden.iter().all(|width| (1..=4096).contains(width));
    require!(fits, "hidden", "must list at most 8 widths, each from 1 to 4096");
    Ok(())
}

impl Perceptron {
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize, random: &mut Stream) -> Self {
        let widths: Vec<usize> = [&[inputs], hidden, &[outputs]].concat();
        let layer = |pair: &[usize]| {
            let range = (3.0 / pair[0] as f32).sqrt();
            Array2::from_shape_fn((pair[0] + 1, pair[1]), |(row, _)| {
                if row < pair[0] { random.random_range(-range..range) } else { 0.0 }
            })
        };
        Self { layers: widths.windows(2).map(layer).collect() }
    }

    /// A row of outputs for each row of inputs.
    pub fn apply(&self, inputs: Array2<f32>) -> Array2<f32> {
        (0..self.layers.len()).fold(inputs, |rows, layer| self.through(layer, rows.view()))
    }

    fn through(&self, layer: usize, inputs: ArrayView2<f32>) -> Array2<f32> {
        let mut outputs = inputs.dot(&self.layers[layer].slice(s![..-1, ..]));
        outputs += &self.layers[layer].slice(s![-1, ..]);
        if layer + 1 < self.layers.len() {
            outputs.mapv_inplace(|output| output.max(0.0));
        }
        outputs
    }

    /// The gradient of a loss in each layer. `slope` turns the outputs into the loss's gradient in them.
    pub fn gradient(&self, inputs: Array2<f32>, slope: impl FnOnce(&mut Array2<f32>)) -> Vec<Array2<f32>> {
        let mut values = vec![inputs];
        for layer in 0..self.layers.len() {
            values.push(self.through(layer, values[layer].view()));
        }
        let mut slopes = values.pop().expect("there are outputs");
        slope(&mut slopes);
        let mut gradients = Vec::new();
        for (layer, inputs) in values.iter().enumerate().rev() {
            let mut gradient = Array2::zeros(self.layers[layer].dim());
            ndarray::linalg::general_mat_mul(
                1.0,
                &inputs.t(),
                &slopes,
                0.0,
                &mut gradient.slice_mut(s![..-1, ..]),
            );
            gradient.slice_mut(s![-1, ..]).assign(&slopes.sum_axis(Axis(0)));
            gradients.push(gradient);
            if layer > 0 {
                slopes = slopes.dot(&self.layers[layer].slice(s![..-1, ..]).t());
                slopes.zip_mut_with(inputs, |slope, &input| *slope = if input > 0.0 { *slope } else { 0.0 });
            }
        }
        gradients.reverse();
        gradients
    }

    /// Takes `steps` of Adam. `shard` gives the gradient on the so-manyth [`SHARD`] of samples.
    pub fn train(
        &mut self,
        steps: usize,
        shard: impl Fn(&Self, usize) -> Vec<Array2<f32>> + Sync,
        progress: impl Fn(f64) -> Result<()>,
    ) -> Result<()> {
        const RATE: f32 = 2e-3;
        const DECAYS: (f32, f32) = (0.9, 0.99);
        let mut moments: Vec<_> =
            self.layers.iter().map(|layer| [(); 2].map(|()| Array2::<f32>::zeros(layer.dim()))).collect();
        for step in 0..steps {
            let done = step as f32 / steps as f32;
            let rate = RATE * (1.0 - done) * (step as f32 / 20.0).min(1.0);
            let shards: Vec<_> =
                (0..SHARDS).into_par_iter().map(|part| shard(self, step * SHARDS + part)).collect();
            for (index, (layer, [mean, square])) in self.layers.iter_mut().zip(&mut moments).enumerate() {
                Zip::from(layer)
                    .and(mean)
                    .and(square)
                    .and(&shards[0][index])
                    .and(&shards[1][index])
                    .for_each(|weight, mean, square, a, b| {
                        // The offset keeps the moments of a weight that never moves away from underflow.
                        let slope = a + b + 1e-12;
                        *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * slope;
                        *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * slope * slope;
                        *weight -= rate * *mean / (square.sqrt() + 1e-6);
                    });
            }
            progress(done.into())?;
        }
        Ok(())
    }
}

/// A step's samples come in a fixed number of shards, so that the result does not depend on the threads.
pub(super) const SHARD: usize = 96;
pub(super) const SHARDS: usize = 2;
