//! What the policies cost.

use std::sync::Arc;

use skyrelay::pipeline::Pipeline;
use skyrelay::pipeline::network::{CostNetwork, CostSettings, IterationSettings, PolicyNetwork};
use skyrelay::pipeline::policy::{Greedy, Index, NoCost, Policy, Rollout, RolloutSize, StageCost, Threshold};
use skyrelay::progress::Silent;

use super::{cost, shipped};
use crate::support::assert_agrees;

fn rollout(pipeline: &Pipeline, base: impl Policy + 'static, lookahead: u32) -> Rollout {
    let size = RolloutSize { lookahead, steps: RolloutSize::usual_steps(pipeline), trajectories: 12 };
    Rollout::new(pipeline, Arc::new(base), Arc::new(StageCost), size).unwrap()
}

#[test]
fn greedy_and_threshold_cost_what_is_known() {
    const EPISODES: u32 = 50_000;
    let pipeline = shipped("pipeline", "");
    let greedy = cost(&pipeline, &Greedy, EPISODES);
    assert_agrees(greedy.cost, EPISODES, 9636.0, 2.0 * 8.0);
    assert_agrees(greedy.less(&cost(&pipeline, &Threshold, EPISODES)).cost, EPISODES, 652.0, 2.0 * 2.0);
}

#[test]
fn rollout_beats_the_simple_rules_from_other_starts_and_priors() {
    for changes in ["", "start=8", "prior=[0.7,0.1,0.1,0.05,0.05] start=19", "prior=[0.1,0.5,0.3,0.1,0]"] {
        let pipeline = shipped("pipeline", changes);
        let ours = cost(&pipeline, &rollout(&pipeline, Index, 1), 240);
        for rule in [&Greedy as &dyn Policy, &Threshold] {
            let difference = ours.less(&cost(&pipeline, rule, 240)).cost;
            assert!(difference.high.unwrap() < 0.0, "{changes}: {difference:?}");
        }
    }
}

#[test]
fn every_lookahead_comes_near_a_known_optimum() {
    let pipeline = shipped("pipeline-4", "");
    for lookahead in 1..=4 {
        assert_agrees(
            cost(&pipeline, &rollout(&pipeline, Threshold, lookahead), 2000).cost,
            2000,
            240.9806,
            1.0,
        );
    }
}

#[test]
fn lookahead_alone_gives_the_exact_cost_of_two_stages() {
    let pipeline = shipped("pipeline-4", "segments=1 costs=[1,5] worsening=[0.25] prior=[0,1] discount=0.5");
    let size = RolloutSize { lookahead: 2, steps: 0, trajectories: 1 };
    let rollout = Rollout::new(&pipeline, Arc::new(Greedy), Arc::new(NoCost), size).unwrap();
    let (_, belief) = skyrelay::pipeline::Belief::prior(&pipeline).sights(&pipeline).next().unwrap();
    let mut costs = Vec::new();
    rollout.action_costs(
        &pipeline,
        &[belief],
        |_| [true; 3],
        &mut skyrelay::engine::Seed::new(1).stream(),
        &mut costs,
    );
    let by_hand = [7.5, 7.5, 5.0 + 0.5 * (0.75 + 0.25 * 5.0)];
    assert!(costs[0].iter().zip(by_hand).all(|(cost, by_hand)| (cost - by_hand).abs() < 1e-12), "{costs:?}");
}

#[test]
fn a_network_keeps_nine_tenths_of_its_teachers_saving() {
    let pipeline = shipped("pipeline", "");
    let teacher = rollout(&pipeline, Index, 1);
    let settings = IterationSettings { iterations: 1, samples: 6400, hidden: vec![200; 3] };
    let (network, _) = PolicyNetwork::train(&pipeline, &teacher, &settings, 1, &Silent).unwrap();
    let saving =
        |policy: &dyn Policy| cost(&pipeline, &Greedy, 320).less(&cost(&pipeline, policy, 320)).cost.mean;
    assert!(saving(&*network) > 0.9 * saving(&teacher));
}

#[test]
fn the_cost_network_fits_the_cost_of_greedy() {
    let settings = CostSettings { samples: 150_000, ..Default::default() };
    let (_, fit) = CostNetwork::fit(&shipped("pipeline", ""), &settings, 1, &Silent).unwrap();
    assert!(fit.error < 0.15 * fit.typical_cost, "{fit:?}");
}

#[test]
fn index_and_rollout_beat_greedy_where_the_work_never_ends() {
    let pipeline =
        shipped("pipeline", "worsening.0=0.01 discount=0.95 segments=10 prior=[0.2,0.2,0.2,0.2,0.2]");
    for policy in [&Index as &dyn Policy, &rollout(&pipeline, Index, 1)] {
        let difference = cost(&pipeline, policy, 32).less(&cost(&pipeline, &Greedy, 32)).cost;
        assert!(difference.high.unwrap() < 0.0, "{difference:?}");
    }
    let long = shipped("pipeline", "worsening.0=0.01");
    assert!(cost(&long, &Index, 200).less(&cost(&long, &Threshold, 200)).cost.high.unwrap() < 0.0);
}
