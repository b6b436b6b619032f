//! Kinds of fault that users of other solvers have met.

use serde_json::{Map, Value, json};
use skyrelay::Error;
use skyrelay::grid::Grid;
use skyrelay::mdp::{ExplicitMdp, Method, Stopping};
use skyrelay::progress::Silent;
use skyrelay::store::Document;

use super::{METHODS, assert_values, go, read, solve_both};
use crate::support::{assert_mentions, document, refusal, shipped_json};

fn slippery_square(changes: &str) -> Grid {
    let mut rows = vec![".".repeat(20); 20];
    rows[0].replace_range(19.., "+");
    rows[19].replace_range(..1, "S");
    Grid::new(&document(&shipped_json("grid"), &format!("rows={} exits.-=null {changes}", json!(rows))))
        .unwrap()
}

#[test]
fn a_discount_near_one_still_gives_values_within_the_tolerance() {
    let mdp = read(
        json!(0.999),
        json!({"a": {"go": go(1.0, "b")}, "b": {"go": go(1.001, "a")}, "c": {"go": go(1.0, "c")}}),
    );
    let pair = |first: f64, second: f64| (first + 0.999 * second) / (1.0 - 0.999 * 0.999);
    assert_values(&mdp.unwrap(), &[pair(1.0, 1.001), pair(1.001, 1.0), 1000.0], 1e-6);
}

#[test]
fn a_limit_on_sweeps_is_an_error_that_gives_the_bounds() {
    for changes in ["discount=0.99", "discount=1", "discount=average restart=true"] {
        for method in METHODS {
            let stopped = slippery_square(changes).mdp().solve(
                Some(method),
                Stopping::new(None, Some(3)).unwrap(),
                &Silent,
            );
            let Err(Error::Limit(message)) = stopped else { panic!("{changes}: {stopped:?}") };
            assert_mentions(&message, &["limit on sweeps", "proven to be from"]);
        }
    }
}

#[test]
fn tied_actions_do_not_keep_policy_iteration_going() {
    for changes in ["discount=0.99", "discount=1"] {
        let [by_values, by_policies] = solve_both(slippery_square(changes).mdp()).map(Result::unwrap);
        assert!(by_policies.sweeps < 5000);
        assert!(by_values.values.iter().zip(&by_policies.values).all(|(a, b)| (a - b).abs() <= 2e-6));
    }
}

#[test]
fn no_rewards_give_values_of_zero() {
    for discount in [json!(0.9), json!(1), json!("average")] {
        let mdp = read(
            discount,
            json!({"a": {"go": go(0.0, "b"), "stay": go(0.0, "a")}, "b": {"go": go(0.0, "a")}}),
        );
        assert_values(&mdp.unwrap(), &[0.0, 0.0], 0.0);
    }
}

#[test]
fn total_reward_copes_with_a_first_policy_that_never_ends() {
    let states = json!({"a": {"loop": go(-0.001, "b"), "leave": go(-500.0, "end")}, "b": {"loop": go(-0.001, "a")}, "end": {}});
    assert_values(&read(json!(1), states).unwrap(), &[-500.0, -500.001, 0.0], 1e-6);
}

#[test]
fn an_unbounded_total_is_an_error_that_names_a_state() {
    for (back, cause) in [(-0.5, "unbounded"), (-1.0, "not defined")] {
        let states = json!({"a": {"loop": go(1.0, "b"), "leave": go(0.0, "end")}, "b": {"loop": go(back, "a")}, "end": {}});
        for result in solve_both(&read(json!(1), states).unwrap()) {
            assert_mentions(&refusal(result), &["`a`", cause]);
        }
    }
    for result in solve_both(&read(json!(1), json!({"pit": {"stay": go(-1.0, "pit")}})).unwrap()) {
        assert_mentions(&refusal(result), &["`pit`", "unbounded below"]);
    }
}

#[test]
fn a_free_loop_that_ties_with_the_way_to_the_goal_is_not_taken() {
    for prize in [1.0, 0.0] {
        let states = json!({"a": {"stay": go(0.0, "a"), "on": go(0.0, "b")}, "b": {"stay": go(0.0, "b"), "on": go(prize, "goal")}, "goal": {}});
        let mdp = read(json!(1), states).unwrap();
        for optimal in assert_values(&mdp, &[prize, prize, 0.0], 1e-6) {
            assert!(optimal.policy.iter().flatten().all(|&action| mdp.action_name(action) == "on"));
        }
    }
}

#[test]
fn a_small_chance_of_ending_costs_its_inverse() {
    let states = json!({"a": {"try": {"reward": -1, "next": {"a": 0.99, "end": 0.01}}}, "end": {}});
    assert_values(&read(json!(1), states).unwrap(), &[-100.0], 1e-6);
}

#[test]
fn a_periodic_chain_has_its_average_reward() {
    for result in solve_both(
        &read(json!("average"), json!({"a": {"go": go(0.0, "b")}, "b": {"go": go(1.0, "a")}})).unwrap(),
    ) {
        let gain = result.unwrap().gain.unwrap();
        assert!(gain.contains(0.5) && gain.width() <= 1e-6);
    }
}

#[test]
fn an_average_that_depends_on_the_start_is_an_error_that_says_so() {
    for result in solve_both(
        &read(json!("average"), json!({"a": {"go": go(0.0, "a")}, "b": {"go": go(1.0, "b")}})).unwrap(),
    ) {
        assert_mentions(&refusal(result), &["depends on the start", "`a`", "`b`"]);
    }
}

#[test]
fn faults_in_a_file_are_named() {
    for (states, parts) in [
        (r#""worn": {"run": {"reward": 1, "next": {"worn": 0.9}}}"#, &["worn", "run", "0.9"][..]),
        (r#""worn": {"run": {"reward": 1, "next": {"wron": 1}}}"#, &["wron", "did you mean `worn`"]),
        (r#""worn": {}, "worn": {}"#, &["worn", "repeated"]),
        (r#""worn": {"run": {"next": {"worn": 1}}, "run": {"next": {"worn": 1}}}"#, &["run", "repeated"]),
        (r#""worn": {"run": {"next": {"worn": 0.5, "worn": 0.5}}}"#, &["worn", "repeated"]),
    ] {
        let text = format!(r#"{{"version": 1, "kind": "mdp", "discount": 0.9, "states": {{{states}}}}}"#);
        let message = refusal(ExplicitMdp::new(&Document::new("m.json", text)));
        assert_mentions(&message, &["m.json"]);
        assert_mentions(&message, parts);
    }
}

/// A dense matrix of this size would take 320 GB.
#[test]
fn two_hundred_thousand_sparse_states_are_solved() {
    const STATES: usize = 200_000;
    let state = |index: usize| {
        (index.to_string(), json!({"on": go(f64::from(index == 0), &((index + 1) % STATES).to_string())}))
    };
    let mdp = read(json!(0.9), Value::Object((0..STATES).map(state).collect::<Map<_, _>>())).unwrap();
    let values = mdp.solve(Some(Method::PolicyIteration), Stopping::default(), &Silent).unwrap().values;
    assert_eq!(mdp.transition_count(), STATES);
    assert!((values[0] - 1.0).abs() < 1e-6 && (values[STATES - 2] - 0.81).abs() < 1e-6);
}
