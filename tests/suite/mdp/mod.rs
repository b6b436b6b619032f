//! Value and policy iteration on grids, general MDPs and fleets.

mod files;
mod known_values;
mod pitfalls;
mod random;

use serde_json::{Value, json};
use skyrelay::Result;
use skyrelay::mdp::{ExplicitMdp, Method, Optimal, Stopping};
use skyrelay::progress::Silent;

use crate::support::document;

const METHODS: [Method; 2] = [Method::ValueIteration, Method::PolicyIteration];

fn read(discount: Value, states: Value) -> Result<ExplicitMdp> {
    ExplicitMdp::new(&document(
        &json!({"version": 1, "kind": "mdp", "discount": discount, "states": states}),
        "",
    ))
}

/// An action that is sure to lead to `next`.
fn go(reward: f64, next: &str) -> Value {
    json!({"reward": reward, "next": {next: 1}})
}

fn solve_both(mdp: &ExplicitMdp) -> [Result<Optimal>; 2] {
    METHODS.map(|method| mdp.solve(Some(method), Stopping::default(), &Silent))
}

#[track_caller]
fn assert_values(mdp: &ExplicitMdp, known: &[f64], tolerance: f64) -> [Optimal; 2] {
    let solved = solve_both(mdp).map(Result::unwrap);
    for optimal in &solved {
        for (state, (value, known)) in optimal.values.iter().zip(known).enumerate() {
            assert!(
                (value - known).abs() <= tolerance,
                "{}: state {state} is {value}, not {known}",
                optimal.method
            );
        }
    }
    solved
}
