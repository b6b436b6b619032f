//! Q-learning and SARSA on an MDP that is written out, played by sampling it.

use rand::RngExt;
use serde::Deserialize;

use super::curve::CurvePoint;
use super::environment::{Environment, Outcome, Sequel};
use super::table::{DenseTable, QTable};
use super::temporal_difference::{KeyedEnvironment, Target, TdSettings, learn_table};
use crate::Result;
use crate::engine::Stream;
use crate::error::require;
use crate::experiment::training_seeds;
use crate::mdp::criterion::Criterion;
use crate::mdp::explicit::ExplicitMdp;
use crate::mdp::solve::Routes;
use crate::progress::{Progress, Task};
use crate::store::whole;

/// The settings of `q-learning` and `sarsa` on a grid or a general MDP.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExplicitSettings {
    /// How many steps to learn from.
    #[serde(deserialize_with = "whole")]
    pub steps: u64,
    /// The `n`th update of a state and action has the step size 1/n^ω.
    pub omega: f64,
    /// The chance of a random action. By default 0.1 for SARSA, whose values it shapes, and 0.3 for
    /// Q-learning, whose values it does not.
    pub epsilon: Option<f64>,
    /// The same at the last step. By default, unchanged.
    pub final_epsilon: Option<f64>,
}

impl Default for ExplicitSettings {
    fn default() -> Self {
        Self { steps: 3_000_000, omega: 2.0 / 3.0, epsilon: None, final_epsilon: None }
    }
}

impl ExplicitSettings {
    /// The full settings, or an error that names one which is out of range.
    pub fn complete(&self, target: Target, criterion: Criterion) -> Result<TdSettings> {
        let epsilon = self.epsilon.unwrap_or(if target == Target::Best { 0.3 } else { 0.1 });
        let settings = TdSettings {
            target,
            steps: self.steps,
            omega: self.omega,
            epsilon: (epsilon, self.final_epsilon.unwrap_or(epsilon)),
            trust: 0,
            caution: 0.0,
            lookahead: 1,
            discount: (criterion != Criterion::Average).then(|| criterion.discount()),
        };
        settings.check().map(|()| settings)
    }
}

/// Q values are reported as their mean over this last share of the steps, which takes out much of their noise.
const AVERAGED_SHARE: f64 = 0.25;

/// What was learned of each state. A state that was never left has no value and no action.
#[derive(Debug, Clone)]
pub struct LearnedValues {
    /// The largest Q of the actions tried; under average reward, less the start's. A terminal state's is 0.
    pub values: Vec<Option<f64>>,
    /// The action that has it.
    pub policy: Vec<Option<usize>>,
    /// The estimate of the average reward, under that criterion.
    pub gain: Option<f64>,
    /// The learning curve.
    pub curve: Vec<CurvePoint>,
}

impl ExplicitMdp {
    /// Learns from sampled steps alone. The first episode begins at the start state.
    pub fn learn(&self, settings: &TdSettings, seed: u64, progress: &dyn Progress) -> Result<LearnedValues> {
        let is_terminal = |state: usize| self.actions(state).is_empty();
        require!(
            !is_terminal(self.start()),
            "start",
            "`{}` has no action, so there is nothing to learn",
            self.state_name(self.start())
        );
        let can_end = || {
            (0..self.action_count())
                .any(|action| self.outcomes(action).0.iter().any(|&next| is_terminal(next as usize)))
        };
        require!(
            settings.discount.is_some() || !can_end(),
            "discount",
            "average reward can be learned only where no episode ends"
        );

        let task = Task::begin(progress, &format!("Training {}", settings.target.name()));
        let seeds = training_seeds(seed);
        let mut player = Player {
            mdp: self,
            keys: (0..self.action_count() as u64).collect(),
            state: 0,
            guide: 0,
            steps_left: 0,
            met: Vec::new(),
            is_met: vec![false; self.states()],
            random: seeds.named("outcomes").stream(),
        };
        player.restart();
        let mut table = DenseTable::new(self.action_count());
        let random = &mut seeds.named("exploration").stream();
        let mut means = vec![(0.0, 0.0); self.action_count()];
        let outcome = learn_table(&mut player, &mut table, settings, random, |table, share| {
            if share > 1.0 - AVERAGED_SHARE {
                for (entry, (mean, count)) in (0..)
                    .map(|key| table.get(key))
                    .take(means.len())
                    .zip(&mut means)
                    .filter(|(entry, _)| entry.visits > 0)
                {
                    *count += 1.0;
                    *mean += (entry.value - *mean) / *count;
                }
            }
            task.reach(share)
        })?;

        let value = |action: usize| means[action].0;
        let tried = |state| self.actions(state).filter(|&action| table.get(action as u64).visits > 0);
        let mut policy: Vec<_> = (0..self.states())
            .map(|state| tried(state).max_by(|&a, &b| value(a).total_cmp(&value(b))))
            .collect();
        if settings.discount == Some(1.0) {
            self.make_policy_end(&mut policy, |action| (means[action].1 > 0.0).then(|| value(action)));
        }
        let offset = policy[self.start()].filter(|_| settings.discount.is_none()).map_or(0.0, value);
        let of_state =
            |state: usize| if is_terminal(state) { Some(0.0) } else { Some(value(policy[state]?) - offset) };
        let values = (0..self.states()).map(of_state).collect();
        Ok(LearnedValues {
            values,
            policy,
            gain: settings.discount.is_none().then_some(outcome.gain),
            curve: outcome.curve,
        })
    }

    /// Under total reward a free loop has the Q of the best way out, but earns nothing. Where the policy would
    /// never end, it takes the way out that seems to lose least, if that earns anything.
    fn make_policy_end(&self, policy: &mut [Option<usize>], value: impl Fn(usize) -> Option<f64>) {
        let routes = Routes::new(&self.transitions);
        let mut ends = routes.terminals();
        let best: Vec<f64> = policy.iter().map(|action| action.and_then(&value).unwrap_or(0.0)).collect();
        for share in [1.0, 0.99, 0.97, 0.9, 0.7, 0.0] {
            routes.extend(&mut ends, |action| policy[routes.owner(action)] == Some(action), |_, _| ());
            let is_good = |action| {
                value(action).is_some_and(|value| value >= (share * best[routes.owner(action)]).max(0.0))
            };
            routes.extend(&mut ends, is_good, |state, action| policy[state] = Some(action));
        }
    }
}

struct Player<'a> {
    mdp: &'a ExplicitMdp,
    keys: Vec<u64>,
    state: usize,
    /// A random option, so that ties are broken at random.
    guide: usize,
    steps_left: usize,
    met: Vec<usize>,
    is_met: Vec<bool>,
    random: Stream,
}

impl Player<'_> {
    /// A new episode begins at any state met so far, or those off the best path would seldom be seen again.
    /// One that does not end is cut off, so that a trap does not take up all the steps.
    fn restart(&mut self) {
        self.steps_left = 1000 + 100 * self.mdp.states();
        let any = self.random.random_range(0..self.met.len().max(1));
        self.enter(self.met.get(any).copied().unwrap_or(self.mdp.start()));
    }

    #[inline]
    fn enter(&mut self, state: usize) {
        if !std::mem::replace(&mut self.is_met[state], true) {
            self.met.push(state);
        }
        self.state = state;
        self.guide = self.random.random_range(0..self.mdp.actions(state).len() as u32) as usize;
    }
}

impl Environment for Player<'_> {
    #[inline]
    fn step(&mut self, option: usize) -> Outcome {
        let action = self.mdp.actions(self.state).start + option;
        let next = self.mdp.sample(action, &mut self.random);
        self.steps_left -= 1;
        let sequel = match self.steps_left {
            _ if self.mdp.actions(next).is_empty() => Sequel::Ended,
            0 => Sequel::Cut,
            _ => Sequel::Continues,
        };
        if sequel == Sequel::Continues {
            self.enter(next)
        } else {
            self.restart()
        }
        Outcome { reward: self.mdp.reward(action), elapsed: 1.0, sequel }
    }
}

impl KeyedEnvironment for Player<'_> {
    #[inline]
    fn keys(&self) -> &[u64] {
        &self.keys[self.mdp.actions(self.state)]
    }

    #[inline]
    fn guide(&self) -> usize {
        self.guide
    }
}
