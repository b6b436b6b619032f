//! Measures policies over episodes with the same luck.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde::Serialize;

use super::belief::Belief;
use super::model::Pipeline;
use super::policy::{NoCost, Policy, Runs, quantile};
use super::trace::{TraceStage, trace};
use crate::Result;
use crate::engine::Seed;
use crate::experiment::{DEFAULT_SEED, check_replications, evaluation_seeds, replicate};
use crate::progress::{Progress, Task};
use crate::stats::Estimate;

/// Episodes that a policy sees at once.
const BATCH: u32 = 16;

/// The size and seed of a run. It depends on the scenario and the options, never on the policies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct EpisodePlan {
    /// The root of every random stream.
    pub seed: u64,
    /// How many episodes.
    pub replications: u32,
    #[serde(skip)]
    seeds: Seed,
}

impl EpisodePlan {
    /// By default there are as many episodes, from 32 to 4,000, as a rollout policy plays in some seconds.
    pub fn new(pipeline: &Pipeline, seed: Option<u64>, replications: Option<u32>) -> Result<Self> {
        let round_trip = 3.0 * pipeline.segments() as f64;
        // Where the work never ends, no action is ruled out and no trajectory stops early.
        let stages = if pipeline.repairs_last() { round_trip } else { 5.0 * f64::from(pipeline.horizon()) };
        let usual = (2e7 / (stages * round_trip.max(30.0))).clamp(32.0, 4000.0) as u32;
        let (seed, replications) = (seed.unwrap_or(DEFAULT_SEED), replications.unwrap_or(usual));
        check_replications(replications)?;
        Ok(Self { seed, replications, seeds: evaluation_seeds(seed) })
    }

    /// The same on other streams than reports use, for judging a policy while it is being trained.
    #[must_use]
    pub fn with_seeds(self, seeds: Seed) -> Self {
        Self { seeds, ..self }
    }
}

/// One policy's expected discounted cost.
#[derive(Debug, Clone, Serialize)]
pub struct PolicyCost {
    /// The policy's name.
    pub name: String,
    /// The mean over episodes.
    pub cost: Estimate,
    #[serde(skip)]
    pub(crate) episodes: Vec<f64>,
    /// The start of the first episode.
    #[serde(skip)]
    pub trace: Vec<TraceStage>,
}

/// One policy's cost less another's, paired by episode.
#[derive(Debug, Clone, Serialize)]
pub struct CostDifference {
    /// The policy.
    pub policy: String,
    /// What is subtracted from it.
    pub baseline: String,
    /// The difference.
    pub cost: Estimate,
}

impl PolicyCost {
    /// From each episode's cost, of which there must be one.
    pub(crate) fn new(name: &str, episodes: Vec<f64>, trace: Vec<TraceStage>) -> Self {
        let cost = Estimate::of(episodes.iter().copied()).expect("there are episodes");
        Self { name: name.to_owned(), cost, episodes, trace }
    }

    /// This less `baseline`, over the episodes that both played with the same seeds.
    pub fn less(&self, baseline: &Self) -> CostDifference {
        let differences = self.episodes.iter().zip(&baseline.episodes).map(|(ours, theirs)| ours - theirs);
        let cost = Estimate::of(differences).expect("there are episodes");
        CostDifference { policy: self.name.clone(), baseline: baseline.name.clone(), cost }
    }
}

/// Plays `policy` from the priors. In one episode, every policy's nth look at a segment has the same luck.
pub fn play(
    pipeline: &Pipeline,
    name: &str,
    policy: &dyn Policy,
    plan: &EpisodePlan,
    progress: &dyn Progress,
) -> Result<PolicyCost> {
    let task = Task::begin(progress, &format!("Simulating {name}"));
    let (batches, done) = (plan.replications.div_ceil(BATCH), AtomicU32::new(0));
    let batch = |seed: Seed| {
        let seeds: Vec<Seed> =
            (0..BATCH.min(plan.replications).into()).map(|episode| seed.numbered(episode)).collect();
        let mut runs = Runs::default();
        let luck = |run: usize, segment, look| quantile(seeds[run], segment, look);
        runs.add(pipeline, &Belief::prior(pipeline), seeds.len());
        runs.observe_from(0, pipeline, luck);
        let costs = runs.follow(
            pipeline,
            (policy, pipeline.horizon(), &NoCost),
            luck,
            &mut seed.named("policy").stream(),
        );
        task.reach(f64::from(done.fetch_add(1, Relaxed) + 1) / f64::from(batches)).map(|()| costs.to_vec())
    };
    let mut episodes = Vec::new();
    replicate(plan.seeds, 0..batches, batch, |costs| {
        episodes.extend(costs);
        Ok(())
    })?;
    episodes.truncate(plan.replications as usize);
    Ok(PolicyCost::new(name, episodes, trace(pipeline, policy, plan.seeds.numbered(0).numbered(0))))
}
