//! Tabular Q-learning and SARSA.

use std::collections::VecDeque;

use rand::RngExt;

use super::curve::{CurvePoint, Earnings, check_steps};
use super::environment::{Environment, Sequel};
use super::table::{QTable, Trust};
use crate::Result;
use crate::engine::Stream;
use crate::error::require;

/// An environment whose options can be looked up in a table.
pub trait KeyedEnvironment: Environment {
    /// The key of each option at the present decision. There is at least one.
    fn keys(&self) -> &[u64];

    /// The option to take while the table knows too little, and on a tie.
    fn guide(&self) -> usize;
}

/// What a Q value is moved towards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Q-learning: the best next option.
    Best,
    /// SARSA: the next option that is in fact taken.
    Taken,
}

impl Target {
    /// The method of this name.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Best, Self::Taken].into_iter().find(|target| target.name() == name)
    }

    /// The method's name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Best => "q-learning",
            Self::Taken => "sarsa",
        }
    }
}

/// How a table is learned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TdSettings {
    /// Q-learning or SARSA.
    pub target: Target,
    /// How many decisions to learn from.
    pub steps: u64,
    /// An entry's `n`th update has the step size 1/n^ω.
    pub omega: f64,
    /// The chance of a uniformly random option at the first step and at the last. It is linear in between.
    pub epsilon: (f64, f64),
    /// The visits after which an entry is believed.
    pub trust: u32,
    /// By how many standard errors an option must beat the guide's.
    pub caution: f64,
    /// The steps of real reward before the table's own estimate takes over. With a discount it must be 1.
    pub lookahead: u32,
    /// The discount for each step; `None` to learn the long-run reward rate.
    pub discount: Option<f64>,
}

impl TdSettings {
    /// Fails, naming the setting, if one is out of range.
    pub fn check(&self) -> Result<()> {
        let Self { omega, epsilon: (first, last), caution, lookahead, .. } = *self;
        let longest = if self.discount.is_some() { 1 } else { 1000 };
        require!(
            (1..=longest).contains(&lookahead),
            "lookahead",
            "must be from 1 to {longest}, not {lookahead}"
        );
        require!((0.0..=100.0).contains(&caution), "caution", "must be from 0 to 100, not {caution}");
        require!(omega > 0.5 && omega <= 1.0, "omega", "must be above 0.5 and at most 1, not {omega}");
        require!((0.0..=1.0).contains(&first), "epsilon", "must be from 0 to 1, not {first}");
        require!((0.0..=1.0).contains(&last), "final_epsilon", "must be from 0 to 1, not {last}");
        check_steps(self.steps)
    }
}

const CURVE_POINTS: u64 = 100;
/// The reward rate and the size of the errors are averaged over about this many steps.
const MEMORY: f64 = 10_000.0;
const LISTED_STEP_SIZES: u32 = 4096;

/// What [`learn_table`] gives beside the table.
#[derive(Debug, Clone)]
pub struct TdOutcome {
    /// The learning curve.
    pub curve: Vec<CurvePoint>,
    /// How to act on the table from now on.
    pub trust: Trust,
    /// The last estimate of the reward rate, or 0 under a discount.
    pub gain: f64,
}

/// Learns into `table`. At each point of the curve `checkpoint` sees it and the share done, and may cancel.
///
/// With reward r and elapsed time τ over `lookahead` steps, the error is δ = r − gτ + γ Q(next) − Q. Under a
/// discount γ the rate g is 0. Without one γ is 1, and g is learned from the same errors.
pub fn learn_table<T: QTable>(
    environment: &mut impl KeyedEnvironment,
    table: &mut T,
    settings: &TdSettings,
    random: &mut Stream,
    mut checkpoint: impl FnMut(&T, f64) -> Result<()>,
) -> Result<TdOutcome> {
    settings.check()?;
    let &TdSettings { target, steps, omega, epsilon: (first, last), lookahead, discount, .. } = settings;
    let listed: Vec<f64> = (0..LISTED_STEP_SIZES).map(|visits| f64::from(visits).powf(-omega)).collect();
    let step_size = |visits: u32| {
        listed.get(visits as usize).copied().unwrap_or_else(|| (visits as f32).powf(-omega as f32).into())
    };
    let (mut gain, mut clock, mut mean_square) = (0.0, 0.0, 0.0);
    let mut trust = Trust { visits: settings.trust, margin: 0.0 };
    // The keys that wait for their update, each with its own step's reward, and the sum of those rewards.
    let (mut open, mut open_reward) = (VecDeque::new(), 0.0);
    let (mut option, mut done, mut curve) = (environment.guide(), 0, Vec::new());
    for end in (1..=CURVE_POINTS.min(steps)).map(|point| point * steps / CURVE_POINTS.min(steps)) {
        let mut earnings = Earnings::default();
        for step in done..end {
            let key = environment.keys()[option];
            let outcome = environment.step(option);
            earnings.add(outcome.reward, outcome.elapsed);
            clock += outcome.elapsed;
            let reward = outcome.reward - gain * outcome.elapsed;
            open.push_back((key, reward));
            open_reward += reward;

            let (keys, guide) = (environment.keys(), environment.guide());
            let (best, best_value) = trust.best(table, keys, guide);
            let explores = random.random::<f64>() < first + (last - first) * (step as f64 / steps as f64);
            option = if explores { random.random_range(0..keys.len()) } else { best };
            let next = match outcome.sequel {
                Sequel::Continues if explores && target == Target::Taken => table.get(keys[option]).value,
                Sequel::Continues => best_value,
                Sequel::Ended => 0.0,
                Sequel::Cut => {
                    (open, open_reward) = (VecDeque::new(), 0.0);
                    continue;
                }
            };
            let stay_open = if outcome.sequel == Sequel::Ended { 0 } else { lookahead as usize - 1 };
            while open.len() > stay_open
                && let Some((key, own_reward)) = open.pop_front()
            {
                let aim = open_reward + discount.unwrap_or(1.0) * next;
                open_reward -= own_reward;
                let Some(entry) = table.get_mut(key) else { continue };
                let error = aim - entry.value;
                entry.visits = entry.visits.saturating_add(1);
                entry.value += step_size(entry.visits) * error;
                mean_square += (error * error - mean_square) / MEMORY;
                if discount.is_none() && clock > 0.0 {
                    let mean_time = f64::from(lookahead) * clock / (step + 1) as f64;
                    gain += error / (MEMORY * mean_time).max(outcome.elapsed);
                }
            }
        }
        done = end;
        trust.margin = settings.caution * mean_square.sqrt();
        curve.push(CurvePoint { steps: done, reward_rate: earnings.rate(), entries: table.entries() });
        checkpoint(table, done as f64 / steps as f64)?;
    }
    Ok(TdOutcome { curve, trust, gain })
}
