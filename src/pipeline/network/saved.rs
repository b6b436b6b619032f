//! Networks on disk.

use std::path::Path;
use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::cost::CostNetwork;
use super::features;
use super::iteration::PolicyNetwork;
use super::perceptron::{Perceptron, check_hidden};
use crate::pipeline::model::Pipeline;
use crate::store::{PendingFile, Tensor, TensorFile, write_tensors};
use crate::{Error, Result};

/// A network of either kind.
#[derive(Debug, Clone)]
pub enum Network {
    /// One that acts.
    Policy(Arc<PolicyNetwork>),
    /// One that estimates a cost.
    Cost(Arc<CostNetwork>),
}

#[derive(Serialize, Deserialize)]
struct Header {
    segments: usize,
    levels: usize,
    hidden: Vec<usize>,
    unit: f64,
    /// What it was trained for, without which it still works.
    discount: f64,
    costs: Vec<f64>,
    worsening: Vec<f64>,
    start: usize,
    prior: Vec<Vec<f64>>,
}

const POLICY: &str = "network";
const COST: &str = "cost-network";

impl Header {
    fn new(pipeline: &Pipeline, hidden: Vec<usize>, unit: f64) -> Self {
        Self {
            segments: pipeline.segments(),
            levels: pipeline.levels(),
            hidden,
            unit,
            discount: pipeline.discount(),
            costs: pipeline.costs().into(),
            worsening: pipeline.worsening().into(),
            start: pipeline.start(),
            prior: pipeline
                .priors()
                .iter()
                .map(|&prior| pipeline.forecast(prior, 0).chances().into())
                .collect(),
        }
    }
}

fn layer_name(layer: usize) -> String {
    format!("layer{layer}")
}

impl Network {
    /// Writes the network, which was trained on `pipeline`, as safetensors.
    pub fn save(&self, pipeline: &Pipeline, file: PendingFile) -> Result<()> {
        let (kind, layers, unit) = match self {
            Self::Policy(network) => (POLICY, &network.perceptron.layers, 1.0),
            Self::Cost(network) => (COST, &network.perceptron.layers, network.unit),
        };
        let names: Vec<String> = (0..layers.len()).map(layer_name).collect();
        let tensors: Vec<Tensor> = (names.iter().zip(layers))
            .map(|(name, layer)| {
                Tensor::new(name, layer.shape(), layer.as_slice().expect("it is contiguous"))
            })
            .collect();
        let hidden = layers[..layers.len() - 1].iter().map(Array2::ncols).collect();
        write_tensors(file, kind, &Header::new(pipeline, hidden, unit), &tensors)
    }

    /// Reads a network for a pipeline of the same segments and levels, and lists the other keys that differ.
    pub fn load(path: impl AsRef<Path>, pipeline: &Pipeline) -> Result<(Self, Vec<&'static str>)> {
        TensorFile::open_with(path.as_ref(), |file| {
            let outputs = match file.kind() {
                POLICY => 3,
                COST => 1,
                other => {
                    return Err(Error::Input(format!(
                        "holds a policy of kind `{other}`, which is not one for a pipeline"
                    )));
                }
            };
            let (there, here) = (file.header::<Header>()?, Header::new(pipeline, Vec::new(), 1.0));
            if (there.segments, there.levels) != (here.segments, here.levels) {
                return Err(Error::Input(format!(
                    "was trained for {} segments with {} levels, but this pipeline has {} with {}",
                    there.segments, there.levels, here.segments, here.levels
                )));
            }
            check_hidden(&there.hidden)?;
            let widths = [&[features::width(pipeline)], &there.hidden[..], &[outputs]].concat();
            let layers = widths.windows(2).enumerate().map(|(layer, pair)| {
                let weights = file.read(&layer_name(layer), &[pair[0] + 1, pair[1]])?;
                Ok(Array2::from_shape_vec((pair[0] + 1, pair[1]), weights).expect("it has that shape"))
            });
            let perceptron = Perceptron { layers: layers.collect::<Result<_>>()? };
            let network = if file.kind() == POLICY {
                Self::Policy(PolicyNetwork { perceptron }.into())
            } else {
                Self::Cost(CostNetwork { perceptron, unit: there.unit }.into())
            };
            let keys = [
                ("discount", there.discount != here.discount),
                ("costs", there.costs != here.costs),
                ("worsening", there.worsening != here.worsening),
                ("start", there.start != here.start),
                ("prior", there.prior != here.prior),
            ];
            Ok((network, keys.into_iter().filter_map(|(key, differs)| differs.then_some(key)).collect()))
        })
    }
}
