//! Learned fleet policies against the optimum and against greedy.

use skyrelay::fleet::{Learned, Learner, PolicyResult, Reduction, Scenario, TableSettings};
use skyrelay::mdp::learning::{LinearSettings, Target};
use skyrelay::progress::Silent;
use skyrelay::store::PendingFile;

use crate::support::fleet::{greedy, options, shipped, simulate};
use crate::support::{assert_mentions, refusal};

const ONE_UAV: &str = "fleet.uavs=1";

fn table(target: Target, steps: u64) -> Learner {
    Learner::Table(target, TableSettings { steps, ..Default::default() })
}

fn linear(steps: u64) -> Learner {
    Learner::Linear(LinearSettings { steps, ..Default::default() })
}

fn train(learner: Learner, scenario: &Scenario) -> Learned {
    learner.train(scenario, 1, &Silent).unwrap()
}

fn measure(learned: &Learned, scenario: &Scenario, horizon: f64) -> PolicyResult {
    simulate(scenario, &learned.contender("learned"), options(horizon))
}

#[test]
fn both_tables_come_within_one_percent_of_a_known_optimum() {
    let scenario = shipped("star", ONE_UAV);
    for target in [Target::Best, Target::Taken] {
        let result = measure(&train(table(target, 5_000_000), &scenario), &scenario, 200_000.0);
        assert!(result.reward_rate.mean > 0.99 * 0.172_052_77, "{target:?}: {:?}", result.reward_rate);
        assert!(result.shares["fallback"].unwrap() < 0.01);
    }
}

#[test]
fn learning_does_not_depend_on_the_unit_of_time_or_the_size_of_rewards() {
    let changes =
        "time_unit=s sections.*.reward=1000 objective.waiting_cost=0 timing=deterministic fleet.uavs=1";
    let check = train(table(Target::Best, 2_000_000), &shipped("star", changes)).training().check;
    assert!(check.passed, "{check:?}");
}

#[test]
fn linear_beats_greedy_on_the_star_and_names_its_weights() {
    let learned = train(linear(2_000_000), &shipped("star", ""));
    assert!(learned.training().check.passed);
    assert!(learned.weights().unwrap().iter().any(|&(name, weight)| name == "refuel" && weight != 0.0));
}

#[test]
fn a_policy_that_learned_nothing_is_exactly_greedy_and_says_so() {
    let scenario = shipped("campus", "");
    let result = measure(&train(table(Target::Best, 1000), &scenario), &scenario, 500.0);
    assert_eq!(result.reward_rate, simulate(&scenario, &greedy(), options(500.0)).reward_rate);
    assert_eq!(result.shares["fallback"], Some(1.0));
    assert_mentions(&result.notes.join(" "), &["NOT LEARN"]);
}

#[test]
fn a_table_stays_within_its_cap_and_merging_shrinks_it() {
    let scenario = shipped("ring", ONE_UAV);
    let entries = |max_entries, reduction| {
        let settings =
            TableSettings { steps: 300_000, max_entries, reduction: Some(reduction), ..Default::default() };
        let learned = train(Learner::Table(Target::Best, settings), &scenario);
        (learned.curve().last().unwrap().entries, learned.training().table_filled)
    };
    assert_eq!(entries(500, Reduction::default()), (500, true));
    let coarse = Reduction { own_fuel_levels: Some(2), nearby_queues: Some(0), ..Default::default() };
    assert!(entries(1 << 20, coarse).0 * 4 < entries(1 << 20, Reduction::default()).0);
}

#[test]
fn saved_policies_act_the_same_and_say_where_they_were_trained() {
    let (folder, scenario) = (tempfile::tempdir().unwrap(), shipped("star", ""));
    let path = folder.path().join("saved");
    for (learner, suits_any_fleet) in [(table(Target::Best, 2_000_000), false), (linear(2_000_000), true)] {
        let learned = train(learner, &scenario);
        assert!(learned.training().check.passed);
        learned.save(PendingFile::create(&path).unwrap()).unwrap();
        let loaded = Learned::load(&path, &scenario).unwrap();
        assert_eq!(
            measure(&loaded, &scenario, 2000.0).reward_rate,
            measure(&learned, &scenario, 2000.0).reward_rate
        );

        let slower = Learned::load(&path, &shipped("star", "fleet.refuel=9")).unwrap();
        assert_mentions(&slower.notes().join(" "), &["fleet.refuel was 3 and is 9"]);
        let hourly = shipped("star", "time_unit=h timing=deterministic");
        let result = measure(&Learned::load(&path, &hourly).unwrap(), &hourly, 2000.0);
        assert_mentions(&result.notes.join(" "), &["timing.escort.deterministic"]);
        assert!(result.shares.get("fallback").is_none_or(|share| share.unwrap() < 0.2));
        let elsewhere = Learned::load(&path, &shipped("star", ONE_UAV));
        let message = if suits_any_fleet { elsewhere.unwrap().notes().join(" ") } else { refusal(elsewhere) };
        assert_mentions(&message, &["fleet.uavs was 2 and is 1"]);
    }
}

#[test]
fn learners_cope_with_no_demand_and_with_overload() {
    for changes in ["demand_scale=0", "limits=null demand_scale=5"] {
        for learner in [table(Target::Taken, 20_000), linear(20_000)] {
            let learned = train(learner, &shipped("line", changes));
            assert!(
                learned.training().steps >= 20_000 && learned.training().check.reward_rate.mean.is_finite()
            );
        }
    }
}
