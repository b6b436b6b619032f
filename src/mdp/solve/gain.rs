//! Average reward. Every run ends up in an end component, so their gains settle each state's.

use super::components::{EndComponent, end_components};
use super::routes::Routes;
use super::solver::{Found, Solver};
use super::sweeper::Sweeper;
use crate::mdp::average::{GainGoal, bound_gain};
use crate::mdp::bounds::Bounds;
use crate::mdp::criterion::Criterion;
use crate::mdp::explicit::Transitions;
use crate::{Error, Result};

impl Solver<'_> {
    pub(super) fn average(&mut self) -> Result<Found> {
        self.check_single_gain()?;
        let (transitions, tolerance) = (&self.mdp.transitions, self.tolerance);
        let (gain, sweeper) = self.gain_of(transitions, &|_| tolerance, "the gain")?;
        let start = sweeper.table()[self.mdp.start()];
        let values = sweeper.table().iter().map(|value| value - start).collect();
        Ok(Found { values, policy: sweeper.into_policy(), gain: Some(gain) })
    }

    /// The gain is the same from every state just if each can reach a component with the best gain.
    fn check_single_gain(&mut self) -> Result<()> {
        let (mdp, width) = (self.mdp, self.tolerance / 4.0);
        let routes = Routes::new(&mdp.transitions);
        let components = end_components(&routes, |_| true);
        let terminals = (0..mdp.states()).filter(|&state| mdp.actions(state).is_empty());
        let mut gains: Vec<_> = terminals.map(|state| (state, Bounds::exactly(0.0))).collect();
        if components.len() + gains.len() == 1 {
            return Ok(());
        }
        for component in &components {
            let state = component.states[0];
            gains.push((state, self.gain_within(&mdp.transitions, component, state, &|_| width)?));
        }
        let by_gain = |a: &&(usize, Bounds), b: &&(usize, Bounds)| a.1.low.total_cmp(&b.1.low);
        let &(best_state, best) = gains.iter().max_by(by_gain).expect("every run ends up somewhere");
        let mut reaches_best = vec![false; mdp.states()];
        gains.iter().for_each(|&(state, gain)| reaches_best[state] = gain.high >= best.low);
        routes.extend(&mut reaches_best, |_| true, |_, _| ());
        // The best of the components that are cut off has nothing better within reach.
        let Some(&(state, gain)) = gains.iter().filter(|&&(state, _)| !reaches_best[state]).max_by(by_gain)
        else {
            return Ok(());
        };
        let shown = |gain: Bounds| ((gain.middle() / width).round() * width) as f32;
        Err(Error::Input(format!(
            "the average reward depends on the start: it is about {} from `{}`, but {} from `{}`; use a discount \
             below 1",
            shown(best),
            mdp.state_name(best_state),
            shown(gain),
            mdp.state_name(state)
        )))
    }

    /// The best gain of staying in `component`, which messages know by the MDP's state `named`.
    pub(super) fn gain_within(
        &mut self,
        transitions: &Transitions,
        component: &EndComponent,
        named: usize,
        allowed: &dyn Fn(f64) -> f64,
    ) -> Result<Bounds> {
        if component.states.len() == 1 {
            return Ok(Bounds::exactly(component.rewards(transitions).high));
        }
        let subject = format!("the gain of the cycles through `{}`", self.mdp.state_name(named));
        Ok(self.gain_of(&component.alone(transitions), allowed, &subject)?.0)
    }

    fn gain_of<'t>(
        &mut self,
        transitions: &'t Transitions,
        allowed: &dyn Fn(f64) -> f64,
        subject: &str,
    ) -> Result<(Bounds, Sweeper<'t>)> {
        let rewards = (0..transitions.action_count()).map(|action| transitions.reward(action));
        let at_ends =
            (0..transitions.states()).find(|&state| transitions.actions(state).is_empty()).map(|_| 0.0);
        let known = rewards.chain(at_ends).map(Bounds::exactly).fold(Bounds::EMPTY, Bounds::join);
        let describe = &|Bounds { low, high }| format!("{subject} is proven to be from {low} to {high}");
        let mut sweeper = Sweeper::new(transitions, Criterion::Average);
        let gain =
            bound_gain(&mut sweeper, GainGoal { known, allowed, describe }, &mut self.rounds, &self.task)?;
        Ok((gain, sweeper))
    }
}
