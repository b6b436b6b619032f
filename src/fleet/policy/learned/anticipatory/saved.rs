//! A network's weights as tensors.

use super::layout::{Layout, RINGS};
use super::network::ValueNetwork;
use super::row::{Row, UNITS};
use crate::Result;
use crate::fleet::scenario::checked::Scenario;
use crate::store::{Tensor, TensorFile};

impl ValueNetwork {
    /// What a file must hold beside the tensors.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn tensors(&self) -> [Tensor<'_>; 5] {
        let rows = |name, rows, shape: Vec<usize>| {
            Tensor::new::<f32>(name, &shape, bytemuck::cast_slice::<Row, _>(rows))
        };
        let [shared, own, biases, output] = self.shapes();
        [
            rows("shared", self.shared.as_flattened(), shared),
            rows("own", &self.own, own),
            rows("biases", &self.biases, biases),
            rows("output", std::slice::from_ref(&self.output), output),
            Tensor::new("linear", &[self.linear.len()], &self.linear),
        ]
    }

    /// Fails unless the layout has every node of `scenario`.
    pub fn read(file: &TensorFile, layout: Layout, scenario: &Scenario) -> Result<Self> {
        let mut network = Self::new(layout, scenario)?;
        let [shared, own, biases, output] = network.shapes();
        for (name, rows, shape) in [
            ("shared", network.shared.as_flattened_mut(), shared),
            ("own", &mut network.own[..], own),
            ("biases", &mut network.biases[..], biases),
            ("output", std::slice::from_mut(&mut network.output), output),
        ] {
            bytemuck::cast_slice_mut(rows).copy_from_slice(&file.read::<f32>(name, &shape)?);
        }
        network.linear = file.read("linear", &[network.linear.len()])?;
        Ok(network)
    }

    fn shapes(&self) -> [Vec<usize>; 4] {
        [
            vec![self.shared.len(), RINGS, UNITS],
            vec![self.encoder.places, self.sight, UNITS],
            vec![self.biases.len(), UNITS],
            vec![UNITS],
        ]
    }
}
