//! The Bellman equation on listed transitions.

use crate::mdp::criterion::Criterion;
use crate::mdp::explicit::Transitions;

/// Under average reward a value moves only this share of the way, so that a periodic chain settles.
pub(super) const AVERAGE_STEP: f64 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct Equation<'a> {
    pub transitions: &'a Transitions,
    pub criterion: Criterion,
}

/// What an action does for a state.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    /// Its reward and the discounted value that it leads to, less the state's value and the charge.
    pub residual: f64,
    /// The share of the state's own value that does not come straight back to it.
    pub outflow: f64,
}

impl Equation<'_> {
    /// With no action, the state stays as it is and earns nothing, or under total reward is out of play.
    /// Values enter as differences, which keeps rounding small where they are large and close together.
    #[inline(always)]
    pub fn effect(&self, values: &[f64], state: usize, action: Option<usize>, gain: f64) -> Effect {
        let (own, discount) = (values[state], self.criterion.discount());
        let decay = 1.0 - discount;
        let Some(action) = action else {
            let is_out = self.criterion == Criterion::Total;
            return if is_out {
                Effect { residual: 0.0, outflow: 1.0 }
            } else {
                Effect { residual: -gain - decay * own, outflow: decay }
            };
        };
        let (targets, chances) = self.transitions.outcomes(action);
        let (mut rise, mut leaving) = (0.0, 0.0);
        for (&target, &chance) in targets.iter().zip(chances) {
            rise += chance * (values[target as usize] - own);
            leaving += chance * f64::from(target as usize != state);
        }
        let residual = self.transitions.reward(action) - gain - decay * own + discount * rise;
        Effect { residual, outflow: decay + discount * leaving }
    }

    /// The first action that `worth` puts highest, and that worth.
    #[inline(always)]
    pub fn best(&self, state: usize, mut worth: impl FnMut(Option<usize>) -> f64) -> (Option<usize>, f64) {
        let mut actions = self.transitions.actions(state);
        let first = actions.next();
        let mut best = (first, worth(first));
        for action in actions {
            let worth = worth(Some(action));
            if worth > best.1 {
                best = (Some(action), worth);
            }
        }
        best
    }

    /// How far rounding can have moved the residual of an effect with no charge.
    pub fn rounding(&self, values: &[f64], state: usize, action: Option<usize>) -> f64 {
        let own = values[state];
        let decayed = (1.0 - self.criterion.discount()) * own.abs();
        let Some(action) = action else { return 2.0 * f64::EPSILON * decayed };
        let (targets, chances) = self.transitions.outcomes(action);
        let steps = targets
            .iter()
            .zip(chances)
            .map(|(&target, chance)| chance * (values[target as usize] - own).abs());
        let terms = (targets.len() + 2) as f64;
        f64::EPSILON * (terms * steps.sum::<f64>() + 2.0 * (self.transitions.reward(action).abs() + decayed))
    }
}
