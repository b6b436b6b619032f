//! `anticipatory` against known optima and greedy, and at the edges of what a scenario may be.

use skyrelay::engine::{Seed, Time};
use skyrelay::fleet::{AnticipatorySettings, Difference, Learned, Learner, RouteId, Scenario, Simulation};
use skyrelay::progress::Silent;
use skyrelay::store::PendingFile;

use crate::support::fleet::{
    REPLICATIONS, greedy, mdp, options, play, scenario, shipped, simulate, solve, town,
};
use crate::support::random_fleet::random_fleet;
use crate::support::{assert_mentions, noise, refusal, shipped_json};

fn train(scenario: &Scenario, steps: u64) -> Learned {
    Learner::Anticipatory(AnticipatorySettings { steps: Some(steps) }).train(scenario, 1, &Silent).unwrap()
}

#[test]
fn it_comes_within_one_percent_of_a_known_optimum() {
    let scenario = shipped("star", "");
    let rate = simulate(&scenario, &train(&scenario, 200_000).contender("it"), options(50_000.0)).reward_rate;
    assert!(rate.mean + noise(rate, REPLICATIONS) > 0.99 * 0.367_261_55, "{rate:?}");
}

#[test]
fn it_is_near_the_optimum_of_random_fleets_and_leaves_nobody() {
    for seed in 0..3 {
        let scenario = scenario(&random_fleet(seed), "");
        let ours = simulate(&scenario, &train(&scenario, 300_000).contender("it"), options(20_000.0));
        let best = simulate(&scenario, &mdp(&solve(&scenario)), options(20_000.0));
        let lead = Difference::new(&ours, &best).reward_rate.unwrap();
        assert!(lead.mean + noise(lead, REPLICATIONS) > -0.015 * best.reward_rate.mean, "{seed}: {lead:?}");
        assert!(ours.neglected_routes.is_empty() && !ours.stalled);
    }
}

#[test]
fn units_and_uneven_fuel_do_not_matter() {
    let changes = "time_unit=h sections.*.reward=1e9 objective.waiting_cost=5e7 fleet.fuel=8.3713 \
                   sections.*.fly_fuel=0.977 timing=deterministic";
    let check = train(&shipped("star", changes), 100_000).training().check;
    assert!(check.passed, "{check:?}");
}

#[test]
fn with_no_cap_and_no_waiting_cost_it_shortens_waits() {
    let check =
        train(&shipped("star", "limits=null objective=null demand_scale=0.5"), 100_000).training().check;
    assert!(check.passed && check.wait_difference.unwrap().high.unwrap() < 0.0, "{check:?}");
}

#[test]
fn it_beats_greedy_in_a_town_of_many_districts() {
    let check = train(&town(300, 30, ""), 60_000).training().check;
    assert!(check.passed, "{check:?}");
}

#[test]
fn if_it_is_no_better_it_acts_as_greedy_and_says_so() {
    for changes in ["", "demand_scale=0"] {
        let scenario = shipped("star", changes);
        let result = simulate(&scenario, &train(&scenario, 16).contender("it"), options(500.0));
        assert_eq!(result.reward_rate, simulate(&scenario, &greedy(), options(500.0)).reward_rate);
        assert_mentions(&result.notes.join(" "), &["NOT LEARN"]);
    }
}

#[test]
fn a_full_queue_at_any_stage_drains() {
    let (folder, campus) = (tempfile::tempdir().unwrap(), shipped("campus", ""));
    let path = folder.path().join("saved");
    let learned = train(&campus, 60_000);
    assert!(learned.training().check.passed);
    learned.save(PendingFile::create(&path).unwrap()).unwrap();
    for changes in ["demand_scale=0", "limits=null demand_scale=0.6"] {
        let scenario = shipped("campus", changes);
        let (learned, demand) = (Learned::load(&path, &scenario).unwrap(), scenario.demand());
        for (route, first) in demand.routes().iter().map(|route| route.stage).enumerate() {
            for stage in demand.walk(first) {
                let mut simulation = Simulation::new(&scenario, Seed::new(route as u64));
                (0..40).for_each(|_| simulation.place(RouteId::new(route), stage));
                let end: Time = scenario.time_unit().time(1500.0);
                play(&mut simulation, &mut *learned.contender("it").policy(Seed::new(1).stream()), end);
                let view = simulation.view();
                let left = view.stages_waiting().filter(|&stage| view.queue(stage)[0].number < 40).count();
                assert_eq!(left, 0, "{changes}: {}", demand.path(stage, scenario.network()).join(" "));
            }
        }
    }
}

#[test]
fn a_saved_network_acts_the_same_whatever_the_order_of_the_file() {
    let (folder, star) = (tempfile::tempdir().unwrap(), shipped("star", ""));
    let (path, learned) = (folder.path().join("saved"), train(&star, 100_000));
    learned.save(PendingFile::create(&path).unwrap()).unwrap();
    let rate = |learned: &Learned, scenario| {
        simulate(scenario, &learned.contender("it"), options(20_000.0)).reward_rate
    };
    let before = rate(&learned, &star);
    assert_eq!(rate(&Learned::load(&path, &star).unwrap(), &star), before);

    let mut file = shipped_json("star");
    ["nodes", "routes"].into_iter().for_each(|key| file[key].as_array_mut().unwrap().reverse());
    let reversed = scenario(&file, "");
    let after = rate(&Learned::load(&path, &reversed).unwrap(), &reversed);
    assert!((after.mean - before.mean).abs() < 1.5 * noise(before, REPLICATIONS), "{before:?} {after:?}");
    assert_mentions(&refusal(Learned::load(&path, &shipped("ring", ""))), &["no node"]);
}

#[test]
fn training_does_not_depend_on_threads() {
    let scenario = shipped("line", "");
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&scenario, 5_000).curve().to_vec())
    });
    assert_eq!(one, three);
}

#[test]
fn where_customers_are_rare_the_fleet_does_not_fly_in_circles() {
    let (folder, rare) = (tempfile::tempdir().unwrap(), shipped("star", "demand_scale=1e-4"));
    let path = folder.path().join("saved");
    train(&shipped("star", ""), 50_000).save(PendingFile::create(&path).unwrap()).unwrap();
    let result = simulate(&rare, &Learned::load(&path, &rare).unwrap().contender("it"), options(1e6));
    assert!(result.events < 100 * result.service.customers.completed, "{}", result.events);
}
