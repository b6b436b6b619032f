//! `index`: a rule that weighs each repair against the delay that it causes.

use super::acting::Rule;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::forecast::Origin;
use crate::pipeline::model::Pipeline;

/// Heads for the side with the most cost for each step. Fixes the damage here if it would cost more, until
/// the robot is back, than one stage's delay costs everything on that side.
///
/// Unlike [`Threshold`](super::Threshold), it can pass damage on every trip and not only the first.
#[derive(Debug, Clone, Copy)]
pub struct Index;

/// About this share of the damage ahead is fixed before the robot is back.
const SHARE_FIXED: f64 = 0.7;
/// A delay is put at this share of the cost ahead. Costs change little for shares from 0.8 to 1.
const SHARE_DELAYED: f64 = 0.85;

/// What lies on one side of the robot, as it will be when the robot gets there.
#[derive(Debug, Clone, Copy, Default)]
struct Side {
    /// The discounted cost of a stage, above that of sound segments.
    cost: f64,
    /// The most of that for each step, over all distances.
    density: f64,
    /// The distance of the furthest segment that may be damaged, and the expected repairs on the way.
    reach: u32,
    repairs: f64,
}

impl Side {
    #[inline(always)]
    fn of(pipeline: &Pipeline, belief: &Belief, outwards: impl Iterator<Item = usize>) -> Self {
        let (mut side, mut weight, sound) = (Self::default(), 1.0, pipeline.costs()[0]);
        for (segment, distance) in outwards.zip(1..) {
            weight *= pipeline.discount();
            if pipeline.repairs_last() && !belief.may_be_damaged(pipeline, segment) {
                continue;
            }
            let forecast = pipeline
                .forecast(belief.origin(segment), belief.age(segment) + distance + side.repairs as u32);
            side.cost += weight * (forecast.stage_cost() - sound);
            side.repairs += forecast.damaged();
            side.reach = distance;
            let density = side.cost / f64::from(distance);
            side.density = if density > side.density { density } else { side.density };
        }
        side
    }
}

impl Rule for Index {
    #[inline]
    fn action(&self, pipeline: &Pipeline, belief: &Belief) -> Action {
        let here = belief.position();
        let left = Side::of(pipeline, belief, (0..here).rev());
        let right = Side::of(pipeline, belief, here + 1..pipeline.segments());
        let goes_left = (left.density, left.reach) >= (right.density, right.reach);
        let (step, ahead) = if goes_left { (Action::Left, left) } else { (Action::Right, right) };
        if ahead.reach == 0 {
            return Action::Fix;
        }
        if belief.level_here() == 0 {
            return step;
        }
        let away = 2 * ahead.reach + (SHARE_FIXED * ahead.repairs) as u32;
        let saving = |age: u32| {
            let neglect_cost = |origin, age| pipeline.forecast(origin, age).neglect_cost();
            neglect_cost(belief.origin(here), age + 1) - neglect_cost(Origin::seen(0), age + 1)
        };
        let lost_by_leaving = saving(0) - pipeline.discount().powi(away as i32) * saving(away);
        if lost_by_leaving >= SHARE_DELAYED * ahead.cost { Action::Fix } else { step }
    }
}
