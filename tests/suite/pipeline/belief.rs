//! The belief and the costs, against a model that holds every true level.

use rand::RngExt;
use skyrelay::engine::{Seed, Stream};
use skyrelay::pipeline::policy::{Greedy, Rule};
use skyrelay::pipeline::{Action, Belief, Pipeline};
use skyrelay::stats::Estimate;

use super::{cost, shipped};
use crate::support::noise;

const SMALL: &str = "segments=3 start=1 costs=[0.5,2,9] worsening=[0.1,0.3] discount=0.9 prior=[[0.5,0.3,0.2],[0.1,0.6,0.3],[0,1,0]]";

fn level(joint: usize, segment: usize) -> usize {
    joint / 3_usize.pow(segment as u32) % 3
}

fn chance_of_move(pipeline: &Pipeline, from: usize, to: usize) -> f64 {
    let worsens = pipeline.worsening().get(from).copied().unwrap_or(0.0);
    f64::from(to == from) * (1.0 - worsens) + f64::from(to == from + 1) * worsens
}

fn draw(chances: impl Iterator<Item = f64>, random: &mut Stream) -> usize {
    let mut left: f64 = random.random();
    chances
        .take_while(|chance| {
            left -= chance;
            left >= 0.0
        })
        .count()
}

#[test]
fn the_belief_is_that_of_a_bayes_filter_over_all_joint_levels() {
    let (pipeline, random) = (shipped("pipeline-4", SMALL), &mut Seed::new(1).stream());
    for _ in 0..50 {
        let mut belief = Belief::prior(&pipeline);
        let product = |belief: &Belief, joint| {
            (0..3).map(|at| belief.forecast(&pipeline, at).chances()[level(joint, at)]).product::<f64>()
        };
        let mut filter: Vec<f64> = (0..27).map(|joint| product(&belief, joint)).collect();
        for _ in 0..30 {
            let (here, seen) =
                (belief.position(), level(draw(filter.iter().copied(), random), belief.position()));
            belief.observe(&pipeline, seen);
            let evidence: f64 =
                (0..27).filter(|&joint| level(joint, here) == seen).map(|joint| filter[joint]).sum();
            (0..27).for_each(|joint| filter[joint] *= f64::from(level(joint, here) == seen) / evidence);
            assert!((0..27).all(|joint| (filter[joint] - product(&belief, joint)).abs() < 1e-12));

            let action = Action::ALL[random.random_range(0..3)];
            belief.act(&pipeline, action);
            let before = |joint, at| if action == Action::Fix && at == here { 0 } else { level(joint, at) };
            let step = |from, to| {
                (0..3).map(|at| chance_of_move(&pipeline, before(from, at), level(to, at))).product::<f64>()
            };
            filter = (0..27).map(|to| (0..27).map(|from| filter[from] * step(from, to)).sum()).collect();
        }
    }
}

#[test]
fn expected_costs_agree_with_charging_the_true_levels() {
    const EPISODES: u32 = 20_000;
    let (pipeline, random) = (shipped("pipeline-4", SMALL), &mut Seed::new(2).stream());
    let true_costs = (0..EPISODES).map(|_| {
        let mut belief = Belief::prior(&pipeline);
        let mut levels: Vec<usize> =
            belief.forecasts(&pipeline).map(|prior| draw(prior.chances().iter().copied(), random)).collect();
        let mut total = 0.0;
        for stage in 0..150 {
            belief.observe(&pipeline, levels[belief.position()]);
            total += pipeline.discount().powi(stage)
                * levels.iter().map(|&level| pipeline.costs()[level]).sum::<f64>();
            let action = Greedy.action(&pipeline, &belief);
            levels[belief.position()] *= usize::from(action != Action::Fix);
            belief.act(&pipeline, action);
            levels.iter_mut().for_each(|level| {
                *level += usize::from(random.random_bool(chance_of_move(&pipeline, *level, *level + 1)))
            });
        }
        total
    });
    let (theirs, ours) = (Estimate::of(true_costs).unwrap(), cost(&pipeline, &Greedy, EPISODES).cost);
    assert!(
        (ours.mean - theirs.mean).abs() < noise(ours, EPISODES).hypot(noise(theirs, EPISODES)),
        "{ours:?} {theirs:?}"
    );
}
