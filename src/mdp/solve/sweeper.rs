//! Sweeps over listed transitions.

use super::equation::{AVERAGE_STEP, Equation};
use super::policy_rows::PolicyRows;
use super::routes::Routes;
use crate::mdp::bounds::Bounds;
use crate::mdp::criterion::Criterion;
use crate::mdp::explicit::Transitions;
use crate::mdp::model::{Actions, Change, Model, Sweep};
use crate::mdp::values::Values;

/// An MDP with the values and the policy that are being improved.
pub(super) struct Sweeper<'a> {
    equation: Equation<'a>,
    values: Values,
    policy: Vec<Option<usize>>,
    /// If given, every policy is made to end before it is evaluated.
    routes: Option<&'a Routes<'a>>,
    rows: PolicyRows,
    goes_backwards: bool,
}

impl<'a> Sweeper<'a> {
    pub fn new(transitions: &'a Transitions, criterion: Criterion) -> Self {
        Self {
            equation: Equation { transitions, criterion },
            values: Values::Double(vec![0.0; transitions.states()]),
            policy: vec![None; transitions.states()],
            routes: None,
            rows: PolicyRows::default(),
            goes_backwards: false,
        }
    }

    pub fn with_routes(self, routes: &'a Routes<'a>) -> Self {
        Self { routes: Some(routes), ..self }
    }

    pub fn table(&self) -> &[f64] {
        let Values::Double(values) = &self.values else { unreachable!("the table is never narrowed") };
        values
    }

    /// The policy for which the last residual was proven.
    pub fn into_policy(self) -> Vec<Option<usize>> {
        self.policy
    }

    /// Reroutes the states from which the stored policy would never end.
    fn make_policy_end(&mut self, routes: &Routes) {
        let mut ends = routes.terminals();
        routes.extend(&mut ends, |action| self.policy[routes.owner(action)] == Some(action), |_, _| ());
        if ends.contains(&false) {
            routes.extend(&mut ends, |_| true, |state, action| self.policy[state] = Some(action));
        }
    }
}

fn doubles(values: &mut Values) -> &mut [f64] {
    let Values::Double(values) = values else { unreachable!("the table is never narrowed") };
    values
}

impl Model for Sweeper<'_> {
    /// A sweep in place, in alternate directions and with self-loops solved for, carries news furthest. But it
    /// turns an error that all values share, which the bounds ignore, into one that they do not. So it is used
    /// only where ending or evaluation removes such errors.
    fn sweep(&mut self, Sweep { gain, actions, .. }: Sweep) -> Change {
        let (equation, values) = (self.equation, doubles(&mut self.values));
        let shared_step = match equation.criterion {
            Criterion::Average => Some(AVERAGE_STEP),
            Criterion::Discounted(_) if actions == Actions::Best => Some(1.0),
            _ => None,
        };
        let before = shared_step.map(|_| values.to_vec());
        let mut change = Change::NONE;
        for index in 0..values.len() {
            let state = if self.goes_backwards { values.len() - 1 - index } else { index };
            let rise = |action| {
                let effect = equation.effect(before.as_deref().unwrap_or(values), state, action, gain);
                shared_step.map_or(effect.residual / effect.outflow, |step| step * effect.residual)
            };
            let stored = self.policy[state];
            let (action, rise) =
                if actions == Actions::Stored { (stored, rise(stored)) } else { equation.best(state, rise) };
            change = change.join(Change::of(values[state], values[state] + rise));
            (self.policy[state], values[state]) = (action, values[state] + rise);
        }
        self.goes_backwards ^= shared_step.is_none();
        change
    }

    fn residual(&mut self) -> Bounds {
        let (equation, values) = (self.equation, &*doubles(&mut self.values));
        let mut bounds = Bounds::EMPTY;
        for (state, stored) in self.policy.iter_mut().enumerate() {
            let (action, low) = equation.best(state, |action| {
                let residual = equation.effect(values, state, action, 0.0).residual;
                let rounding = equation.rounding(values, state, action);
                bounds.high = bounds.high.max(residual + rounding);
                residual - rounding
            });
            (*stored, bounds.low) = (action, bounds.low.min(low));
        }
        bounds
    }

    fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    fn evaluate(&mut self, sweep: Sweep, accuracy: f64, budget: u32) -> u32 {
        if let Some(routes) = self.routes {
            self.make_policy_end(routes);
        }
        let values = doubles(&mut self.values);
        self.rows.fill(self.equation, &self.policy, values, sweep.gain);
        self.rows.correct(values, accuracy, budget)
    }
}
