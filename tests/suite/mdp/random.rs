//! Seeded random MDPs against every policy's linear equations.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use serde_json::{Map, Value, json};
use skyrelay::engine::Seed;
use skyrelay::mdp::ExplicitMdp;

use super::{assert_values, read, solve_both};

const STATES: usize = 5;

/// Every action may lead to `anchor`, so all policies end, or share one recurrent class.
fn random_mdp(seed: u64, discount: Value, anchor: &str) -> ExplicitMdp {
    let random = &mut Seed::new(seed).stream();
    let mut states = Map::new();
    for state in 0..STATES {
        let mut actions = Map::new();
        for action in 0..random.random_range(1..=3) {
            let (other, chance) =
                (random.random_range(1..STATES).to_string(), random.random_range(0.02..0.9));
            let reward = f64::from(random.random_range(-3..=3));
            actions.insert(
                action.to_string(),
                json!({"reward": reward, "next": {anchor: chance, other: 1.0 - chance}}),
            );
        }
        states.insert(state.to_string(), actions.into());
    }
    states.extend((anchor == "end").then(|| ("end".to_owned(), json!({}))));
    read(discount, states.into()).unwrap()
}

/// The best over all policies of each state's solution. With `average`, the first entry is the gain.
fn enumerate(mdp: &ExplicitMdp, average: bool) -> Vec<f64> {
    let mut best = vec![f64::NEG_INFINITY; STATES];
    for code in 0..3_usize.pow(STATES as u32) {
        let (mut matrix, mut rewards) = (DMatrix::identity(STATES, STATES), DVector::zeros(STATES));
        for state in 0..STATES {
            let action =
                mdp.actions(state).start + code / 3_usize.pow(state as u32) % 3 % mdp.actions(state).len();
            let (next, chances) = mdp.outcomes(action);
            for (&next, chance) in next.iter().zip(chances).filter(|(next, _)| (**next as usize) < STATES) {
                matrix[(state, next as usize)] -= mdp.criterion().discount() * chance;
            }
            rewards[state] = mdp.reward(action);
        }
        if average {
            matrix.column_mut(0).fill(1.0);
        }
        best.iter_mut()
            .zip(&matrix.lu().solve(&rewards).unwrap())
            .for_each(|(best, &value)| *best = best.max(value));
    }
    best
}

#[test]
fn discounted_and_total_values_are_within_the_tolerance() {
    for seed in 0..100 {
        for (discount, anchor) in [(0.5, "0"), (0.999, "0"), (0.99, "end"), (1.0, "end")] {
            let mdp = random_mdp(seed, json!(discount), anchor);
            assert_values(&mdp, &enumerate(&mdp, false), 1e-6);
        }
    }
}

#[test]
fn bounds_hold_the_best_average_reward() {
    for seed in 0..100 {
        let mdp = random_mdp(seed, json!("average"), "0");
        let best = enumerate(&mdp, true)[0];
        for gain in solve_both(&mdp).map(|solved| solved.unwrap().gain.unwrap()) {
            assert!(
                gain.low - 1e-12 <= best && best <= gain.high + 1e-12 && gain.width() <= 1e-6,
                "seed {seed}"
            );
        }
    }
}
