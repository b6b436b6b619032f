//! `greedy` and `threshold`.

use super::acting::Rule;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// Fixes any damage here, or else steps towards the nearest segment that may be damaged.
///
/// Where sound segments can worsen, every one may be. It then counts those whose chance is over a half, or
/// failing that the likeliest.
#[derive(Debug, Clone, Copy)]
pub struct Greedy;

impl Rule for Greedy {
    #[inline]
    fn action(&self, pipeline: &Pipeline, belief: &Belief) -> Action {
        if belief.level_here() > 0 {
            return Action::Fix;
        }
        let chance = |segment| belief.forecast(pipeline, segment).damaged();
        let step = if pipeline.repairs_last() {
            towards_nearest(pipeline, belief, |segment| belief.may_be_damaged(pipeline, segment))
        } else {
            towards_nearest(pipeline, belief, |segment| chance(segment) > 0.5).or_else(|| {
                let likeliest = (0..pipeline.segments()).map(chance).fold(0.0, f64::max);
                towards_nearest(pipeline, belief, |segment| chance(segment) == likeliest)
            })
        };
        step.unwrap_or(Action::Fix)
    }
}

/// While some segment is unseen, fixes only levels of 2 or more and steps towards the nearest unseen one.
/// Then acts as [`Greedy`].
#[derive(Debug, Clone, Copy)]
pub struct Threshold;

impl Rule for Threshold {
    #[inline]
    fn action(&self, pipeline: &Pipeline, belief: &Belief) -> Action {
        if belief.unseen() == 0 || belief.level_here() >= 2 {
            return Greedy.action(pipeline, belief);
        }
        towards_nearest(pipeline, belief, |segment| belief.origin(segment).level().is_none())
            .unwrap_or(Action::Fix)
    }
}

/// The step towards the nearest other segment that is `wanted`, left on a tie.
#[inline(always)]
fn towards_nearest(pipeline: &Pipeline, belief: &Belief, wanted: impl Fn(usize) -> bool) -> Option<Action> {
    let (here, segments) = (belief.position(), pipeline.segments());
    (1..=here.max(segments - 1 - here)).find_map(|distance| {
        if distance <= here && wanted(here - distance) {
            return Some(Action::Left);
        }
        (here + distance < segments && wanted(here + distance)).then_some(Action::Right)
    })
}
