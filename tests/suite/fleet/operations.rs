//! Giving up, chargers, reserves, hovering and pilots.

use serde_json::json;
use skyrelay::engine::{Seed, Time, TimeUnit};
use skyrelay::fleet::{
    Action, AnticipatorySettings, Contender, Event, Fuel, Illegal, JobId, Learner, RunOptions, Simulation,
    TableSettings, UavId,
};
use skyrelay::mdp::learning::{LinearSettings, Target};
use skyrelay::progress::Silent;

use crate::support::assert_agrees;
use crate::support::fleet::{
    REPLICATIONS, Rule, greedy, mdp, options, planner, queue, queue_file, rolling_horizon, scenario, shipped,
    simulate, solve,
};
use crate::support::random_fleet::{random_fleet, random_operations};

/// The mean of `value` in a birth-and-death chain of so many states.
fn steady_mean(
    states: usize,
    birth: impl Fn(f64) -> f64,
    death: impl Fn(f64) -> f64,
    value: impl Fn(f64) -> f64,
) -> f64 {
    let (mut weight, mut total, mut sum) = (1.0, 0.0, 0.0);
    for state in (0..states).map(|state| state as f64) {
        (total, sum) = (total + weight, sum + weight * value(state));
        weight *= birth(state) / death(state + 1.0);
    }
    sum / total
}

#[test]
fn giving_up_follows_erlang_a() {
    let (rate, servers, patience) = (3.5, 3.0, 2.0);
    let queued = |present: f64| (present - servers).max(0.0);
    let waiting =
        steady_mean(200, |_| rate, |present| present.min(servers) + queued(present) / patience, queued);
    let result = simulate(&queue(rate, "fleet.uavs=3 patience.mean=2"), &greedy(), options(10_000.0));
    assert_agrees(result.service.abandoned_share.unwrap(), REPLICATIONS, waiting / patience / rate, 1e-5);
    assert_agrees(result.service.wait.mean.unwrap(), REPLICATIONS, waiting / rate, 1e-5);
    assert_agrees(result.customers_waiting, REPLICATIONS, waiting, 1e-5);
    assert!(!result.overloaded);
}

#[test]
fn with_a_fixed_patience_nobody_waits_longer() {
    let fleet = queue(2.0, "patience.mean=3 patience.timing=deterministic");
    assert_eq!(simulate(&fleet, &greedy(), options(1_000.0)).service.wait.max, Some(3.0));
}

#[test]
fn chargers_follow_the_finite_source_queue() {
    let file = json!({
        "version": 1, "kind": "fleet",
        "nodes": [{"id": "R", "kind": "rss", "chargers": 2}, {"id": "B", "kind": "hp"}],
        "sections": [{"from": "R", "to": "B", "fly": 2.5, "fly_fuel": 1, "escort": 1, "escort_fuel": 1}],
        "routes": [{"path": ["R", "B"], "rate": 0}],
        "fleet": {"uavs": 6, "fuel": 2, "refuel": 1, "refuel_per_fuel": 1},
    });
    // Each UAV is away for 5 on average, and then charges for 3. The spread of the time away does not matter.
    let circle = Contender::new("circle", |_| Rule(|view, uav| view.legal_jobs(uav).next().unwrap().0));
    let time = simulate(&scenario(&file, ""), &circle, options(50_000.0)).uav_time;
    let share = |uavs: fn(f64) -> f64| {
        steady_mean(7, |there| (6.0 - there) / 5.0, |there| there.min(2.0) / 3.0, uavs) / 6.0
    };
    assert_agrees(time.queueing, REPLICATIONS, share(|there| (there - 2.0).max(0.0)), 0.0);
    assert_agrees(time.refuelling, REPLICATIONS, share(|there| there.min(2.0)), 0.0);
}

#[test]
fn pilots_are_the_servers_of_erlang_c() {
    let waiting = steady_mean(400, |_| 1.4, |present| present.min(2.0), |present| (present - 2.0).max(0.0));
    let fleet = queue(1.4, "fleet.uavs=3 fleet.pilots=2");
    let planner = planner(&fleet);
    for policy in [greedy(), rolling_horizon(&planner)] {
        let result = simulate(&fleet, &policy, options(60_000.0));
        assert_agrees(result.service.wait.mean.unwrap(), REPLICATIONS, waiting / 1.4, 1e-4);
        assert!(result.wait_causes.unwrap().no_pilot.share > 0.999);
    }
}

#[test]
fn a_reserve_is_a_smaller_tank() {
    let tank = shipped("star", "").tank().amount();
    let with_reserve = shipped("star", &format!("fleet.fuel={} fleet.reserve=2.5", tank + 2.5));
    assert_eq!(solve(&with_reserve).optimum().unwrap(), solve(&shipped("star", "")).optimum().unwrap());
}

#[test]
fn a_uav_that_hovers_burns_fuel_keeps_its_pilot_and_is_recalled_in_time() {
    let changes = "routes.0.rate=0 timing=deterministic sections.0.fly=1 sections.0.fly_fuel=2 nodes.B.landing=false \
                   fleet.fuel=10 fleet.hover_fuel=0.5 fleet.uavs=2 fleet.pilots=1";
    let fleet = scenario(&queue_file(0.0), changes);
    let (mut simulation, uav, out) =
        (Simulation::new(&fleet, Seed::new(1)), UavId::new(0), Action::Fly(JobId::new(0)));
    let step = |simulation: &mut Simulation, action| {
        simulation.apply(uav, action).unwrap();
        assert!(simulation.next_instant(Time::NEVER));
        let view = simulation.view();
        (TimeUnit::Minute.amount(view.now()), view.uavs()[uav].position.fuel, view.events()[0])
    };
    assert_eq!(step(&mut simulation, out), (1.0, Fuel::new(8.0), Event::Finished(uav, out)));
    assert_eq!(simulation.apply(UavId::new(1), out), Err(Illegal::NoPilot));
    let wait = Action::WaitUntil(TimeUnit::Minute.time(5.0));
    assert_eq!(step(&mut simulation, wait), (5.0, Fuel::new(6.0), Event::Finished(uav, wait)));
    assert_eq!(step(&mut simulation, Action::Wait), (13.0, Fuel::ZERO, Event::Recalled(uav)));
}

#[test]
fn built_in_policies_leave_nobody_behind_under_any_constraints() {
    for seed in 0..96 {
        let changes = format!("objective=null routes.*.rate=0.004 fleet.uavs=2 {}", random_operations(seed));
        let fleet = scenario(&random_fleet(400 + seed), &changes);
        let (table, planner) = (solve(&fleet), planner(&fleet));
        assert_eq!(table.optimum().is_some(), table.notes().is_empty());
        for policy in [greedy(), rolling_horizon(&planner), mdp(&table)] {
            let result = simulate(&fleet, &policy, RunOptions { replications: Some(3), ..options(28_800.0) });
            let (case, count) = (format!("{} at seed {seed}", policy.name()), result.service.customers);
            assert!(!result.stalled && result.neglected_routes.is_empty(), "{:?}: {case}", result.notes);
            assert!(count.unfinished == 0 && count.completed > 100, "{count:?}: {case}");
            assert_eq!(count.arrived, count.turned_away + count.completed + count.abandoned, "{case}");
            assert!(result.uav_time.hovering.mean < 0.01, "{:?}: {case}", result.uav_time);
        }
    }
}

#[test]
fn learners_keep_the_rules_under_all_constraints_at_once() {
    let changes = format!("fleet.uavs=4 limits.customers=5 {} fleet.pilots=2", random_operations(31));
    let fleet = shipped("star", &changes);
    let floor = simulate(&fleet, &greedy(), options(14_400.0)).reward_rate.mean;
    for learner in [
        Learner::Anticipatory(AnticipatorySettings { steps: Some(60_000) }),
        Learner::Table(Target::Best, TableSettings { steps: 200_000, ..Default::default() }),
        Learner::Linear(LinearSettings { steps: 200_000, ..Default::default() }),
    ] {
        let learned = learner.train(&fleet, 1, &Silent).unwrap();
        let is_unaided = learned.training().check.reward_rate.mean > 0.9 * floor;
        assert!(is_unaided || learner.name() != "anticipatory", "{:?}", learned.training());
        assert!(
            simulate(&fleet, &learned.contender("it"), options(14_400.0)).reward_rate.mean > 0.98 * floor
        );
    }
}
