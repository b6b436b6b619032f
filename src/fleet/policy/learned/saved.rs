//! Learned policies on disk.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::acting::{Knowledge, Learned, Training};
use super::anticipatory::network::ValueNetwork;
use super::features;
use super::keys::{Reduction, Terms};
use super::scales::Scales;
use crate::fleet::exact::fingerprint::Fingerprint;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::learning::{Entry, Trust};
use crate::store::{PendingFile, Tensor, TensorFile, write_tensors};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
struct Header<T> {
    scenario: Fingerprint,
    training: Training,
    layout: T,
}

#[derive(Serialize, Deserialize)]
struct TableLayout {
    entries: usize,
    trust: Trust,
    reduction: Reduction,
}

const TABLE: &str = "q-table";
const NETWORK: &str = "anticipatory";
const LINEAR: &str = "linear";

impl Learned {
    /// Writes the policy as safetensors.
    pub fn save(&self, file: PendingFile) -> Result<()> {
        let (scenario, training) = (self.made_for.clone(), self.training.clone());
        match &self.knowledge {
            Knowledge::Table { table, trust, reduction, .. } => {
                let (keys, (values, visits)): (Vec<u64>, (Vec<f64>, Vec<u32>)) = table
                    .sorted(0)
                    .into_iter()
                    .map(|(key, entry)| (key, (entry.value, entry.visits)))
                    .unzip();
                let (shape, layout) =
                    ([keys.len()], TableLayout { entries: keys.len(), trust: *trust, reduction: *reduction });
                let tensors = [
                    Tensor::new("keys", &shape, &keys),
                    Tensor::new("values", &shape, &values),
                    Tensor::new("visits", &shape, &visits),
                ];
                write_tensors(file, TABLE, &Header { scenario, training, layout }, &tensors)
            }
            Knowledge::Network(network) => write_tensors(
                file,
                NETWORK,
                &Header { scenario, training, layout: network.layout() },
                &network.tensors(),
            ),
            Knowledge::Linear { weights, .. } => {
                let tensor = Tensor::new("weights", &[weights.len()], &weights[..]);
                write_tensors(
                    file,
                    LINEAR,
                    &Header { scenario, training, layout: features::NAMES },
                    &[tensor],
                )
            }
        }
    }

    /// Reads a policy to act in `scenario`. A table needs the same states and legal actions as it was trained
    /// on, and a network the same nodes; the weights of `linear` suit any fleet.
    pub fn load(path: impl AsRef<Path>, scenario: &Scenario) -> Result<Self> {
        TensorFile::open_with(path.as_ref(), |file| Self::from_file(file, scenario))
    }

    pub(crate) fn from_file(file: &TensorFile, scenario: &Scenario) -> Result<Self> {
        scenario.check_is_sections_only()?;
        let here = Fingerprint::new(scenario);
        let (knowledge, training, differences, made_for) = match file.kind() {
            TABLE => {
                let Header {
                    scenario: made_for,
                    training,
                    layout: TableLayout { entries, trust, reduction },
                } = file.header()?;
                let differences = made_for.check(&here)?;
                let values =
                    file.read("values", &[entries])?.into_iter().zip(file.read("visits", &[entries])?);
                let table = file
                    .read("keys", &[entries])?
                    .into_iter()
                    .zip(values.map(|(value, visits)| Entry { value, visits }));
                let knowledge = Knowledge::Table {
                    table: table.collect(),
                    trust,
                    reduction,
                    terms: Terms::new(scenario, reduction),
                };
                (knowledge, training, differences, made_for)
            }
            LINEAR => {
                let Header::<Vec<String>> { scenario: made_for, training, layout: names } = file.header()?;
                // Weights go by name, so a file stays good when features are added.
                let mut weights = Box::new([0.0; features::COUNT]);
                for (name, weight) in names.iter().zip(file.read("weights", &[names.len()])?) {
                    let known = features::NAMES.iter().position(|known| known == name);
                    weights[known.ok_or_else(|| {
                        Error::Input(format!("has a weight for an unknown feature, `{name}`"))
                    })?] = weight;
                }
                (
                    Knowledge::Linear { weights, scales: Scales::new(scenario) },
                    training,
                    made_for.differences(&here),
                    made_for,
                )
            }
            NETWORK => {
                let Header { scenario: made_for, training, layout } = file.header()?;
                let network = ValueNetwork::read(file, layout, scenario)?;
                (Knowledge::Network(network.into()), training, made_for.differences(&here), made_for)
            }
            other => {
                return Err(Error::Input(format!(
                    "holds a policy of kind `{other}`, which is not one for a fleet"
                )));
            }
        };
        Ok(Self { knowledge, training, made_for, curve: Vec::new(), differences })
    }
}
