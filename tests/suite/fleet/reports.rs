//! What a report says when a policy or a scenario goes wrong.

use skyrelay::Error;
use skyrelay::fleet::{Action, Contender, Evaluation};

use crate::support::assert_mentions;
use crate::support::fleet::{Rule, greedy, mdp, options, queue, shipped, simulate, solve};

#[test]
fn a_growing_queue_is_overloaded_and_has_no_mean_wait() {
    let result = simulate(&queue(1.2, ""), &greedy(), options(5_000.0));
    assert!(result.overloaded && result.service.wait.mean.is_none());
    assert_mentions(&result.notes.concat(), &["OVERLOADED"]);
}

#[test]
fn a_busy_but_stable_queue_draws_no_warning() {
    let result = simulate(&queue(0.95, ""), &greedy(), options(5_000.0));
    assert!(!result.overloaded && result.notes.is_empty(), "{:?}", result.notes);
}

#[test]
fn a_policy_that_only_waits_is_stalled() {
    let idle = Contender::new("idle", |_| Rule(|_, _| Action::Wait));
    let result = simulate(&shipped("line", ""), &idle, options(5_000.0));
    assert!(result.stalled && result.service_rate.mean == 0.0);
    assert_mentions(&result.notes.concat(), &["STALLED"]);
}

#[test]
fn an_optimum_that_shuns_a_route_is_said_to() {
    let shunned = r#"routes.1.path=["B","H"] routes.1.id=shunned sections.1.reward=0"#;
    let scenario =
        shipped("line", &format!(r#"routes.0.path=["A","H"] limits.queue=1 fleet.uavs=1 {shunned}"#));
    let result = simulate(&scenario, &mdp(&solve(&scenario)), options(5_000.0));
    assert_eq!(result.neglected_routes, ["shunned"]);
    assert!(!result.stalled);
    assert_mentions(&result.notes.concat(), &["NEVER SERVES", "shunned"]);
}

#[test]
fn an_illegal_action_names_the_policy_the_time_and_the_reason() {
    let scenario = shipped("line", "");
    let thirsty = Contender::new("thirsty", |_| Rule(|_, _| Action::Refuel));
    let error = Evaluation::new(&scenario, options(100.0)).unwrap().simulate(&thirsty).unwrap_err();
    assert!(matches!(error, Error::IllegalAction { .. }));
    assert_mentions(&error.to_string(), &["`thirsty`", "time 0", "UAV 0", "the tank is full"]);
}

#[test]
fn statistics_of_no_customers_are_null() {
    let run = |changes| simulate(&shipped("line", changes), &greedy(), options(1_000.0));
    for service in [&run("routes.1.rate=0").routes[1].service, &run("demand_scale=0").service] {
        let json = serde_json::to_value(service).unwrap();
        assert!(json["turned_away_share"].is_null() && json["handoff_wait_share"].is_null());
        for key in ["wait", "pickup_wait", "handoff_wait"] {
            assert!(json[key].as_object().unwrap().values().all(|value| value.is_null()), "{json}");
        }
    }
}
