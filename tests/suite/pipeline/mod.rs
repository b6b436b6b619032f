//! The pipeline-repair POMDP.

mod belief;
mod bounds;
mod commands;
mod policies;

use skyrelay::pipeline::policy::Policy;
use skyrelay::pipeline::{EpisodePlan, Pipeline, PolicyCost, play};
use skyrelay::progress::Silent;

use crate::support::{document, shipped_json};

fn shipped(name: &str, changes: &str) -> Pipeline {
    Pipeline::new(&document(&shipped_json(name), changes)).unwrap()
}

fn cost(pipeline: &Pipeline, policy: &dyn Policy, episodes: u32) -> PolicyCost {
    play(pipeline, "policy", policy, &EpisodePlan::new(pipeline, None, Some(episodes)).unwrap(), &Silent)
        .unwrap()
}
