//! Which actions are worth a thought, and which of them to take.

use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// For each of [`Action::ALL`], whether it can be of any use. At least one is.
///
/// Where repairs last and sound is cheapest, nothing is gained by fixing a sound segment, or by walking towards
/// a side with no damage.
#[inline]
pub fn sensible_actions(pipeline: &Pipeline, belief: &Belief) -> [bool; 3] {
    let (here, segments) = (belief.position(), pipeline.segments());
    if !pipeline.repairs_last() || pipeline.costs().iter().any(|&cost| cost < pipeline.costs()[0]) {
        // A step off the end is the only way to stay put and leave the segment as it is.
        let stays = belief.level_here() > 0;
        return [here > 0 || stays, here + 1 < segments || stays, true];
    }
    let may_be_damaged = |segment| belief.may_be_damaged(pipeline, segment);
    let (left, right) = ((0..here).rev().any(may_be_damaged), (here + 1..segments).any(may_be_damaged));
    [left, right, belief.level_here() > 0 || !(left || right)]
}

/// Whether more than one action is open.
#[inline]
pub fn is_a_choice(open: [bool; 3]) -> bool {
    open.into_iter().filter(|&open| open).count() > 1
}

/// The action of least cost. `preferred` wins a tie, so that rounding cannot make the robot dither.
#[inline]
pub fn cheapest(costs: [f64; 3], preferred: Action) -> Action {
    Action::ALL.into_iter().fold(preferred, |best, other| {
        let cost = costs[other as usize];
        if cost + 1e-9 * cost.abs() < costs[best as usize] { other } else { best }
    })
}
