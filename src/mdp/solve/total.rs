//! Total reward.
//!
//! Once free cycles are merged and every other cycle is known to lose, the Bellman operator T has one fixed
//! point, which lies above any L ≤ TL and below any U ≥ TU. Solving with a small charge for each step gives
//! such an L, and with a small bonus such a U.

use super::components::end_components;
use super::merged::Merged;
use super::routes::Routes;
use super::solver::{Found, Solver};
use super::sweeper::Sweeper;
use crate::mdp::bounds::Bounds;
use crate::mdp::criterion::Criterion;
use crate::mdp::model::{Actions, Sweep};
use crate::mdp::settling::{ResidualGoal, settle};
use crate::{Error, Result};

/// A cycle's gain cannot be told from 0 within this share of its largest reward.
const CANCELLING: f64 = 1e-11;
/// The first charge is small enough for runs of about this many steps.
const USUAL_STEPS: f64 = 100.0;

impl Solver<'_> {
    pub(super) fn total(&mut self) -> Result<Found> {
        // A fee for staying in a free cycle makes a way out win a tie. It is paid at most once.
        let merged = Merged::new(&self.mdp.transitions, self.tolerance / 2.0);
        let routes = Routes::new(&merged.transitions);
        let least_loss = self.least_loss(&merged, &routes)?;
        self.check_ending(&merged, &routes)?;

        let allowed = (self.tolerance - merged.fee) / 2.0;
        let mut charge = (allowed / USUAL_STEPS).min(least_loss / 4.0);
        let mut sweeper = Sweeper::new(&merged.transitions, Criterion::Total).with_routes(&routes);
        // Values can be very slow to fall round a cheap cycle, so they start from those of a policy that ends.
        let ending = Sweep { gain: charge, damping: 0.0, actions: Actions::Stored };
        self.rounds.evaluate(&mut sweeper, ending, charge);
        let (start, mut known) =
            (merged.node(self.mdp.start()), Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY });
        loop {
            self.prove_side(&mut sweeper, -charge, start, known)?;
            let upper = sweeper.table().to_vec();
            known.high = upper[start] + merged.fee;
            self.prove_side(&mut sweeper, charge, start, known)?;
            let lower = sweeper.table();
            known.low = lower[start];
            let width = upper.iter().zip(lower).map(|(high, low)| high - low).fold(0.0, f64::max);
            if width <= allowed {
                let value = |node: usize| {
                    let may_be_zero = lower[node] <= 0.0 && 0.0 <= upper[node] + merged.fee;
                    if may_be_zero { 0.0 } else { lower[node].midpoint(upper[node]) }
                };
                let values = (0..self.mdp.states()).map(|state| value(merged.node(state))).collect();
                return Ok(Found { values, policy: merged.expand(&sweeper.into_policy()), gain: None });
            }
            if self.rounds.is_last() {
                return Err(self.rounds.failure(self.describe_start(known)));
            }
            charge *= allowed / width / 2.0;
        }
    }

    /// Leaves the sweeper with lower bounds if `charge` is positive, and otherwise with upper bounds.
    fn prove_side(&mut self, sweeper: &mut Sweeper, charge: f64, start: usize, known: Bounds) -> Result<()> {
        let settled = settle(sweeper, ResidualGoal::Charged(charge), &mut self.rounds, &self.task)?;
        if settled.meets_goal {
            return Ok(());
        }
        Err(self.rounds.failure(format_args!(
            "{}; its estimate is {}, and no Bellman residual is larger than {:.1e}",
            self.describe_start(known),
            sweeper.table()[start],
            settled.residual.size()
        )))
    }

    /// The least that going round for ever loses in a step. Fails if some way of doing so loses nothing.
    fn least_loss(&mut self, merged: &Merged, routes: &Routes) -> Result<f64> {
        let mut least = f64::INFINITY;
        for component in end_components(routes, |_| true) {
            let (mut gain, state) =
                (component.rewards(&merged.transitions), merged.state(component.states[0]));
            if gain.contains(0.0) {
                let floor = CANCELLING * gain.size();
                gain = self.gain_within(&merged.transitions, &component, state, &|size| size.max(floor))?;
            }
            if gain.high >= 0.0 {
                let fault = if gain.low > 0.0 {
                    "is unbounded: a policy can go round through it for ever, and gain"
                } else {
                    "is not defined: a policy can go round through it for ever, with gains and losses that cancel"
                };
                return Err(self.refusal(state, fault));
            }
            least = least.min(-gain.high);
        }
        Ok(least)
    }

    fn check_ending(&self, merged: &Merged, routes: &Routes) -> Result<()> {
        let mut can_end = routes.terminals();
        routes.extend(&mut can_end, |_| true, |_, _| ());
        can_end.iter().position(|&can| !can).map_or(Ok(()), |node| {
            Err(self.refusal(
                merged.state(node),
                "is unbounded below: no policy ends from there, or stops losing",
            ))
        })
    }

    fn refusal(&self, state: usize, fault: &str) -> Error {
        let name = self.mdp.state_name(state);
        Error::Input(format!(
            "the total reward of state `{name}` {fault}; use a discount below 1, or `average`"
        ))
    }
}
