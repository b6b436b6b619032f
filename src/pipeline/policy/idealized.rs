//! The idealized model, in which there is one damaged spot to find.

use super::acting::Rule;
use super::terminal_cost::TerminalCost;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// Takes each segment to be the one damaged spot with a chance in proportion to its expected cost above a
/// sound segment's, and searches for the spot by the shortest expected path.
///
/// As a policy it fixes any damage here, and otherwise follows that path. As a terminal cost it charges the
/// expected cost of damage for each stage of the path and one of repair.
#[derive(Debug, Clone, Copy)]
pub struct Idealized;

impl Rule for Idealized {
    fn action(&self, pipeline: &Pipeline, belief: &Belief) -> Action {
        if belief.level_here() > 0 {
            Action::Fix
        } else {
            search(&weights(pipeline, belief), belief.position()).1
        }
    }
}

impl TerminalCost for Idealized {
    fn estimate(&self, pipeline: &Pipeline, beliefs: &[Belief], costs: &mut Vec<f64>) {
        let when_sound = pipeline.segments() as f64 * pipeline.costs()[0] / (1.0 - pipeline.discount());
        costs.extend(beliefs.iter().map(|belief| {
            let weights = weights(pipeline, belief);
            when_sound + weights.iter().sum::<f64>() + search(&weights, belief.position()).0
        }));
    }
}

/// Damage that costs nothing yet still gets a trace of weight, so that it is not left for good.
fn weights(pipeline: &Pipeline, belief: &Belief) -> Vec<f64> {
    let sound = pipeline.costs()[0];
    belief
        .forecasts(pipeline)
        .map(|forecast| (forecast.stage_cost() - sound).max(1e-12 * forecast.damaged()))
        .collect()
}

/// The least sum of weight times steps until first visited, and the first step of such a path.
///
/// What has been visited is always an interval with the robot at one end, and each step costs the weight
/// outside it. The intervals are worked through from the widest, one left end at a time.
fn search(weights: &[f64], start: usize) -> (f64, Action) {
    let first = weights[..start].iter().position(|&weight| weight > 0.0).unwrap_or(start);
    let beyond = weights[start + 1..].iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
    let mut right_of = vec![0.0; beyond + 1];
    for reach in (0..beyond).rev() {
        right_of[reach] = right_of[reach + 1] + weights[start + reach + 1];
    }
    // For each right end, the cost from the left end of the interval that is one wider to the left.
    let mut wider = vec![f64::INFINITY; beyond + 1];
    let (mut left_of, mut best) = (0.0, (0.0, Action::Fix));
    for (left, weight) in (first..=start).zip(&weights[first..]) {
        let mut from_right_end = f64::INFINITY;
        for reach in (0..=beyond).rev() {
            let (outside, width) = (left_of + right_of[reach], (start + reach - left) as f64);
            if left == first && reach == beyond {
                (wider[reach], from_right_end) = (0.0, 0.0);
                continue;
            }
            let (go_left, go_right) = (outside + wider[reach], outside + from_right_end);
            wider[reach] = go_left.min(go_right + width * outside);
            from_right_end = go_right.min(go_left + width * outside);
            best = (wider[reach], if go_left <= go_right { Action::Left } else { Action::Right });
        }
        left_of += weight;
    }
    best
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::Seed;

    /// The best of every order in which the segments could be visited.
    fn enumerate(weights: &[f64], position: usize, left: &[usize]) -> f64 {
        let outside: f64 = left.iter().map(|&segment| weights[segment]).sum();
        let via = |&next: &usize| {
            let rest: Vec<_> = left.iter().copied().filter(|&other| other != next).collect();
            outside * position.abs_diff(next) as f64 + enumerate(weights, next, &rest)
        };
        left.iter().map(via).reduce(f64::min).unwrap_or(0.0)
    }

    #[test]
    fn the_search_agrees_with_enumeration() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..500 {
            let count = random.random_range(1..=7);
            let mut weights: Vec<f64> =
                (0..count).map(|_| random.random_range(-0.5..1.0_f64).max(0.0).powi(3)).collect();
            let start = random.random_range(0..count);
            weights[start] = 0.0;
            let all: Vec<_> = (0..count).collect();
            let (cost, step) = search(&weights, start);
            assert!((cost - enumerate(&weights, start, &all)).abs() < 1e-12);
            let after_step =
                weights.iter().sum::<f64>() + enumerate(&weights, step.destination(start, count), &all);
            assert!((cost - after_step).abs() < 1e-12);
        }
    }
}
