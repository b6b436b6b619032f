//! Scenarios that reduce to queues whose measures are known in closed form.

use skyrelay::fleet::RunOptions;

use crate::support::assert_agrees;
use crate::support::fleet::{REPLICATIONS, TIMINGS, greedy, options, queue, shipped, simulate};

const LOAD: f64 = 0.6;

#[test]
fn mean_waits_follow_pollaczek_and_khinchine() {
    for (timing, cv) in TIMINGS.into_iter().zip([1.0, 0.0, 0.5, 0.8]) {
        let result = simulate(&queue(LOAD, &format!("timing={timing}")), &greedy(), options(50_000.0));
        let wait = LOAD * (1.0 + cv * cv) / (2.0 * (1.0 - LOAD));
        assert_agrees(result.service.wait.mean.unwrap(), REPLICATIONS, wait, 1e-5);
        assert_agrees(result.service_rate, REPLICATIONS, LOAD, 0.0);
    }
}

#[test]
fn percentiles_follow_the_exponential_tail_of_mm1() {
    let waits = simulate(&queue(LOAD, ""), &greedy(), options(200_000.0)).service.wait;
    for (found, tail) in [(waits.p95.unwrap(), 0.05), (waits.p99.unwrap(), 0.01)] {
        let truth = (LOAD / tail).ln() / (1.0 - LOAD);
        assert!((found / truth - 1.0).abs() < 0.02, "{found} against {truth}");
    }
}

#[test]
fn losses_follow_erlang_whatever_the_timing() {
    let load = 2.0;
    let loss = (1..=3).fold(1.0, |loss, servers| load * loss / (f64::from(servers) + load * loss));
    for timing in TIMINGS {
        let scenario = queue(load, &format!("fleet.uavs=3 limits.customers=3 timing={timing}"));
        let result = simulate(&scenario, &greedy(), options(10_000.0));
        assert_agrees(result.service.turned_away_share.unwrap(), REPLICATIONS, loss, 1e-5);
    }
}

#[test]
fn the_number_waiting_follows_littles_law() {
    for scenario in [queue(LOAD, ""), shipped("star", "")] {
        let result = simulate(&scenario, &greedy(), options(50_000.0));
        let rate = result.service.customers.admitted() as f64 / (50_000.0 * f64::from(REPLICATIONS));
        let ratio = rate * result.service.wait.mean.unwrap().mean / result.customers_waiting.mean;
        assert!((ratio - 1.0).abs() < 1e-3, "{ratio}");
    }
}

#[test]
fn about_95_percent_of_intervals_cover_the_truth() {
    let (scenario, mut covered) = (queue(0.5, ""), [0; 2]);
    for seed in 0..400 {
        let run = RunOptions { seed: Some(seed), replications: Some(8), ..options(2_000.0) };
        let result = simulate(&scenario, &greedy(), run);
        let measures = [(result.service_rate, 0.5), (result.service.wait.mean.unwrap(), 1.0)];
        for (count, (estimate, truth)) in covered.iter_mut().zip(measures) {
            *count += u32::from((estimate.low.unwrap()..=estimate.high.unwrap()).contains(&truth));
        }
    }
    // The central 99.9% of a binomial with 400 trials and a chance of 0.95.
    assert!(covered.iter().all(|count| (364..=393).contains(count)), "{covered:?}");
}
