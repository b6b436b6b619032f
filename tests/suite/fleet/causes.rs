//! Why customers wait.

use skyrelay::engine::{Seed, Time, TimeUnit};
use skyrelay::fleet::{Action, ByCause, Causes, Contender, JobId, RouteId, RunOptions, Simulation, UavId};

use crate::support::fleet::{greedy, options, queue, scenario, shipped, simulate, visits};
use crate::support::random_fleet::{RandomPolicy, random_fleet, random_operations};

#[test]
fn the_causes_of_each_wait_sum_to_it() {
    let mut totals = [Time::ZERO; 6];
    for seed in 0..64 {
        let fleet = scenario(&random_fleet(seed), &format!("fleet.uavs=3 {}", random_operations(seed)));
        for policy in [greedy(), Contender::new("random", RandomPolicy)] {
            let run = RunOptions { replications: Some(2), warmup: Some(0.0), ..options(1_500.0) };
            for visit in visits(&fleet, &policy, run).concat() {
                let parts = visit.causes.into_array();
                assert!(parts.iter().all(|&part| part >= Time::ZERO), "seed {seed}: {visit:?}");
                let sum = parts.into_iter().fold(Time::ZERO, |sum, part| sum + part);
                assert_eq!(sum, visit.pickup_wait + visit.handoff_wait, "seed {seed}");
                totals.iter_mut().zip(parts).for_each(|(total, part)| *total += part);
            }
        }
    }
    assert!(totals.iter().all(|&total| total > Time::HOUR), "{totals:?}");
}

#[test]
fn the_mean_causes_sum_to_the_mean_wait() {
    let result = simulate(&shipped("campus", "fleet.chargers=1"), &greedy(), options(1_000.0));
    let sum: f64 =
        result.wait_causes.unwrap().into_array().iter().map(|cause| cause.mean.unwrap().mean).sum();
    assert!((sum / result.service.wait.mean.unwrap().mean - 1.0).abs() < 1e-9);
}

#[test]
fn in_a_plain_queue_everyone_waits_because_all_are_busy() {
    let causes = simulate(&queue(1.5, "fleet.uavs=2"), &greedy(), options(1_000.0)).wait_causes.unwrap();
    assert!(causes.all_busy.share > 0.9999, "{causes:?}");
}

#[test]
fn a_wait_is_split_as_by_hand() {
    let changes = "timing=deterministic nodes.B.kind=cas routes.0.path=[\"B\",\"R\"] sections.0.fly=2 sections.0.fly_fuel=1 \
                   fleet.uavs=2 fleet.fuel=3 fleet.refuel=7 fleet.chargers=1";
    let fleet = queue(0.0, changes);
    let (mut simulation, stage) =
        (Simulation::observed(&fleet, Seed::new(1), Causes::new(2)), fleet.demand().routes()[0].stage);
    let (out, back) = (Action::Fly(JobId::new(0)), Action::Fly(JobId::new(1)));
    let (minutes, uavs) = (|amount| TimeUnit::Minute.time(amount), [0, 1].map(UavId::new));
    simulation.place(RouteId::new(0), stage);
    for action in [Action::WaitUntil(minutes(1.0)), out, back, Action::Refuel] {
        uavs.into_iter().for_each(|uav| simulation.apply(uav, action).unwrap());
        simulation.next_instant(Time::NEVER);
    }
    simulation.next_instant(Time::NEVER);
    simulation.apply(uavs[1], out).unwrap();
    simulation.next_instant(Time::NEVER);
    simulation.apply(uavs[1], Action::Escort(stage)).unwrap();
    // Idle for 1, out and back for 4, in the queue for 7, charging for 7, and on its way for 2.
    let expected = ByCause::from([2.0, 0.0, 11.0, 7.0, 0.0, 1.0].map(minutes));
    assert_eq!(simulation.observer().of(simulation.view().escorted_by(uavs[1]).unwrap()), expected);
}
