//! Deterministic scenarios that are small enough to follow by hand.

use serde_json::{Value, json};
use skyrelay::engine::{Seed, Time};
use skyrelay::fleet::{Action, Event, Illegal, Scenario, Simulation, UavId};

use crate::support::fleet::{Gone, greedy, options, planner, rolling_horizon, scenario, simulate};
use crate::support::{assert_mentions, document, refusal};

/// Three stations in a row. Each of a walk's two legs takes 3 minutes and the whole tank.
fn relay(changes: &str) -> Scenario {
    let file = json!({
        "version": 1, "kind": "fleet", "timing": "deterministic",
        "nodes": [{"id": "A", "kind": "rss"}, {"id": "B", "kind": "rss"}, {"id": "C", "kind": "rss"}],
        "sections": [
            {"from": "A", "to": "B", "fly": 1, "escort": 3},
            {"from": "B", "to": "C", "fly": 1, "escort": 3, "reward": 2},
        ],
        "routes": [{"path": ["A", "B", "C"], "rate": 1e-4}],
        "fleet": {"uavs": 1, "fuel": 3, "refuel": 4},
        "limits": {"customers": 1},
    });
    scenario(&file, changes)
}

#[test]
fn uavs_that_finish_together_are_reported_and_asked_in_index_order() {
    let fleet = relay("fleet.uavs=3 demand_scale=0");
    let mut simulation = Simulation::new(&fleet, Seed::new(1));
    let uavs = [0, 1, 2].map(UavId::new);
    let flights = uavs.map(|uav| simulation.view().legal_jobs(uav).next().unwrap().0);
    for index in [2, 0, 1] {
        simulation.apply(uavs[index], flights[index]).unwrap();
    }
    let steps = uavs.map(|_| simulation.advance().unwrap());
    assert_eq!(steps.map(|step| step.uav), uavs);
    assert_eq!(steps.map(|step| fleet.time_unit().amount(step.elapsed)), [1.0, 0.0, 0.0]);
    assert_eq!(
        simulation.view().events(),
        [0, 1, 2].map(|index| Event::Finished(uavs[index], flights[index]))
    );
    assert_eq!(simulation.advance(), None);
}

#[test]
fn a_walk_earns_each_reward_at_its_end_and_pays_for_each_wait() {
    let fleet = relay("objective.waiting_cost=0.25");
    let (uav, unit) = (UavId::new(0), fleet.time_unit());
    let legs: Vec<_> = fleet.demand().walk(fleet.demand().routes()[0].stage).map(Action::Escort).collect();
    let mut simulation = Simulation::observed(&fleet, Seed::new(1), Gone::default());
    assert_eq!(simulation.apply(uav, legs[0]), Err(Illegal::NoCustomer));
    assert!(simulation.next_instant(Time::NEVER));
    let pause = Action::WaitUntil(simulation.view().now() + unit.time(2.0));
    for (action, minutes, reward) in
        [(pause, 2.0, -0.5), (legs[0], 3.0, 1.0), (Action::Refuel, 4.0, -1.0), (legs[1], 3.0, 2.0)]
    {
        if action == Action::Refuel {
            assert_eq!(simulation.apply(uav, legs[1]), Err(Illegal::ShortOfFuel(fleet.tank())));
        }
        simulation.apply(uav, action).unwrap();
        let step = simulation.advance().unwrap();
        assert_eq!((unit.amount(step.elapsed), step.reward), (minutes, reward), "{action:?}");
    }
    let [(customer, true)] = &simulation.observer().0[..] else { panic!("the walk did not end") };
    assert_eq!((customer.pickup_wait, customer.handoff_wait), (Some(unit.time(2.0)), unit.time(4.0)));
}

#[test]
fn a_lone_uav_keeps_every_customer_waiting_for_one_refuelling() {
    let service = simulate(&relay(""), &greedy(), options(1e6)).service;
    assert_eq!(service.handoff_wait_share.unwrap().mean, 1.0);
    assert_eq!((service.handoff_wait.mean.unwrap().mean, service.handoff_wait.max), (4.0, Some(4.0)));
    assert!((service.wait.mean.unwrap().mean - service.pickup_wait.mean.unwrap().mean - 4.0).abs() < 1e-9);
}

/// The flight from R out to A takes 2 fuel, and the escort back only 1.
fn downhill() -> Value {
    json!({
        "version": 1, "kind": "fleet", "timing": "deterministic",
        "nodes": [{"id": "R", "kind": "rss"}, {"id": "A", "kind": "cas"}],
        "sections": [{"from": "R", "to": "A", "fly": 2, "escort": 3, "escort_fuel": 1}],
        "routes": [{"path": ["A", "R"], "rate": 1}],
        "fleet": {"uavs": 1, "fuel": 4, "refuel": 5},
        "limits": {"customers": 2},
    })
}

#[test]
fn a_start_from_which_a_uav_could_not_return_empty_is_out_of_reach() {
    let message = refusal(Scenario::new(&document(&downhill(), "fleet.fuel=3")));
    assert_mentions(&message, &["routes[0]", "A → R", "needs 4 fuel", "holds 3"]);
}

#[test]
fn policies_keep_the_fuel_to_return_empty_when_the_escort_takes_less() {
    // After one walk 3 fuel is left: enough for another, but not to set out. So each walk takes 2 + 3 + 5.
    let fleet = scenario(&downhill(), "fleet.fuel=6");
    for policy in [greedy(), rolling_horizon(&planner(&fleet))] {
        let rate = simulate(&fleet, &policy, options(1_000.0)).service_rate;
        assert!((rate.mean - 0.1).abs() < 1e-9, "{}: {rate:?}", policy.name());
    }
}
