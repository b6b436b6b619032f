//! A network fitted to the greedy policy's cost, for use as a terminal cost.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::features;
use super::perceptron::{Perceptron, SHARD, SHARDS, check_hidden};
use crate::Result;
use crate::engine::Seed;
use crate::error::require;
use crate::experiment::training_seeds;
use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;
use crate::pipeline::policy::{Greedy, NoCost, Runs, TerminalCost, quantile};
use crate::pipeline::sampling::random_belief;
use crate::progress::{Progress, Task};
use crate::store::whole;

/// How a cost network is fitted.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CostSettings {
    /// How many runs of `greedy`, each from a random belief and each used once.
    #[serde(deserialize_with = "whole", alias = "steps")]
    pub samples: usize,
    /// The widths of the layers before the output layer.
    pub hidden: Vec<usize>,
}

impl Default for CostSettings {
    fn default() -> Self {
        Self { samples: 1_000_000, hidden: vec![128] }
    }
}

impl CostSettings {
    /// Fails, naming the setting, if one is out of range.
    pub fn checked(self) -> Result<Self> {
        require!(
            (1..=10_000_000_000).contains(&(self.samples as u64)),
            "samples",
            "must be from 1 to 10^10, not {}",
            self.samples
        );
        check_hidden(&self.hidden).map(|()| self)
    }
}

/// How well a cost network fits fresh samples.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CostFit {
    /// The samples that it was fitted to.
    pub samples: usize,
    /// The root mean square of its errors, which includes the samples' own noise.
    pub error: f64,
    /// The same of the costs themselves.
    pub typical_cost: f64,
}

/// Estimates the cost of `greedy` from a belief.
#[derive(Debug, Clone)]
pub struct CostNetwork {
    pub(super) perceptron: Perceptron,
    /// The cost that an output of 1 stands for.
    pub(super) unit: f64,
}

impl CostNetwork {
    /// Fits a network, and measures it on fresh samples.
    pub fn fit(
        pipeline: &Pipeline,
        settings: &CostSettings,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Self, CostFit)> {
        let settings = settings.clone().checked()?;
        let (task, seeds) =
            (Task::begin(progress, "Fitting the cost network"), training_seeds(seed).named("cost network"));
        let (fresh, costs) = samples(pipeline, 2000, seeds.named("test"));
        let typical_cost = root_mean_square(&costs);
        let unit = if typical_cost > 0.0 { typical_cost } else { 1.0 };
        let mut perceptron =
            Perceptron::new(features::width(pipeline), &settings.hidden, 1, &mut seeds.stream());
        let shard = |perceptron: &Perceptron, number: usize| {
            let (beliefs, costs) = samples(pipeline, SHARD, seeds.numbered(number as u64));
            perceptron.gradient(features::rows(pipeline, beliefs.iter()), |outputs| {
                outputs.iter_mut().zip(costs).for_each(|(output, cost)| *output -= (cost / unit) as f32);
            })
        };
        perceptron.train(settings.samples.div_ceil(SHARD * SHARDS), shard, |share| task.reach(share))?;
        let (network, mut errors) = (Self { perceptron, unit }, Vec::new());
        network.estimate(pipeline, &fresh, &mut errors);
        errors.iter_mut().zip(costs).for_each(|(estimate, cost)| *estimate -= cost);
        Ok((network, CostFit { samples: settings.samples, error: root_mean_square(&errors), typical_cost }))
    }
}

impl TerminalCost for CostNetwork {
    fn estimate(&self, pipeline: &Pipeline, beliefs: &[Belief], costs: &mut Vec<f64>) {
        let outputs = self.perceptron.apply(features::rows(pipeline, beliefs.iter()));
        costs.extend(outputs.iter().map(|&output| (self.unit * f64::from(output)).max(0.0)));
    }
}

fn samples(pipeline: &Pipeline, count: usize, seed: Seed) -> (Vec<Belief>, Vec<f64>) {
    let (random, mut runs) = (&mut seed.stream(), Runs::default());
    let beliefs: Vec<Belief> = (0..count).map(|_| random_belief(pipeline, random)).collect();
    beliefs.iter().for_each(|belief| runs.add(pipeline, belief, 1));
    let luck = Seed::new(random.next_u64());
    let luck = |run: usize, segment, look| quantile(luck.numbered(run as u64), segment, look);
    (beliefs, runs.follow(pipeline, (&Greedy, pipeline.horizon(), &NoCost), luck, random).to_vec())
}

fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}
