//! The exact search and the priced bound, against SARSOP's values and each other.

use rand::RngExt;
use serde_json::json;
use skyrelay::engine::Seed;
use skyrelay::mdp::Bounds;
use skyrelay::pipeline::bounds::{Effort, ExactSolver, priced_lower_bound};
use skyrelay::pipeline::policy::Index;
use skyrelay::pipeline::{Belief, Pipeline};
use skyrelay::progress::Silent;

use super::{cost, shipped};
use crate::support::noise;

fn solve(pipeline: &Pipeline) -> Bounds {
    ExactSolver::new(pipeline).unwrap().solve(&Belief::prior(pipeline), 5e-4, 200_000_000, &Silent).unwrap()
}

#[test]
fn the_search_is_within_a_thousandth_of_sarsop_and_no_lower_bound_is_above_it() {
    for (changes, known) in [
        ("segments=3 prior.3=null", 124.7415),
        ("segments=3 prior.3=null worsening.0=0.01", 125.5068),
        ("discount=0.95", 226.5954),
        ("", 240.9806),
        ("worsening.0=0.01", 242.518),
    ] {
        let pipeline = shipped("pipeline-4", changes);
        let (Bounds { low, high }, priced) =
            (solve(&pipeline), priced_lower_bound(&pipeline, Effort::Quick, &Silent).unwrap());
        assert!(
            low <= known + 0.001 && known - 0.001 <= high && high - low < 0.001 * known,
            "{changes}: {low} to {high}"
        );
        assert!(0.95 * known < priced && priced <= known + 0.001, "{changes}: {priced}");
    }
}

#[test]
fn on_random_pipelines_the_priced_bound_is_below_the_optimum_and_that_below_a_policy() {
    for seed in 0..25 {
        let random = &mut Seed::new(seed).stream();
        let (segments, sound) = (random.random_range(1..=4), random.random_range(0.0..1.0));
        let costs = [(); 3].map(|()| random.random_range(0..20));
        let changes = format!(
            "segments={segments} start={} discount=0.8 costs={} worsening=[{},0.2] prior={}",
            random.random_range(0..segments),
            json!(costs),
            [0.0, 0.1][seed as usize % 2],
            json!([sound, (1.0 - sound) / 2.0, (1.0 - sound) / 2.0]),
        );
        let pipeline = shipped("pipeline-4", &changes);
        let (optimum, policy) = (solve(&pipeline), cost(&pipeline, &Index, 400).cost);
        assert!(priced_lower_bound(&pipeline, Effort::Quick, &Silent).unwrap() <= optimum.high, "{changes}");
        assert!(optimum.low <= policy.mean + noise(policy, 400) + 1e-5, "{changes}");
    }
}
