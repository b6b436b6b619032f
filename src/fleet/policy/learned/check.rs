//! The check that keeps training from handing back a policy worse than `greedy`.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::engine::Seed;
use crate::experiment::is_ahead;
use crate::fleet::measure::contender::Contender;
use crate::fleet::measure::evaluation::Evaluation;
use crate::fleet::measure::plan::{Plan, RunOptions};
use crate::fleet::measure::results::Difference;
use crate::fleet::policy::greedy::Greedy;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::asking::Counter;
use crate::progress::Progress;
use crate::stats::Estimate;

pub(super) const FALLBACK: Counter =
    Counter { key: "fallback", phrase: "of its decisions were left to greedy", count: 0, out_of: 0 };

const REPLICATIONS: u32 = 16;
/// The share of the default horizon that is enough to see a lead of about a quarter of a percent.
const HORIZON_SHARE: f64 = 0.75;

/// A learned policy against `greedy`, on the same customers, from streams that nothing else uses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GreedyCheck {
    /// The reward rate of what was learned.
    pub reward_rate: Estimate,
    /// That of `greedy`.
    pub greedy_reward_rate: Estimate,
    /// The paired difference.
    pub lead: Estimate,
    /// The paired difference in mean wait, where nobody was turned away or gave up.
    pub wait_difference: Option<Estimate>,
    /// The share of decisions that fell back on `greedy`, for a table.
    pub fallback_share: Option<f64>,
    /// Whether the policy never stalled, and earned significantly more or else, earning no less, served
    /// everyone significantly sooner. If not, the policy acts as `greedy`.
    pub passed: bool,
}

impl GreedyCheck {
    pub(super) fn run(
        scenario: &Scenario,
        learned: &Contender,
        seeds: Seed,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let horizon = HORIZON_SHARE * Plan::new(scenario, RunOptions::default())?.horizon;
        let options =
            RunOptions { replications: Some(REPLICATIONS), horizon: Some(horizon), ..RunOptions::default() };
        let mut evaluation = Evaluation::new(scenario, options)?.with_seeds(seeds).with_progress(progress);
        let learned = evaluation.simulate(learned)?;
        let greedy = evaluation.simulate(&Contender::new("greedy, to check it", |_| Greedy::default()))?;
        let difference = Difference::new(&learned, &greedy);
        let lead = difference.reward_rate.expect("there are replications");
        let serves_all = [&learned, &greedy].iter().all(|result| result.service.customers.lost() == 0);
        let wait_difference = difference.wait.filter(|_| serves_all);
        Ok(Self {
            reward_rate: learned.reward_rate,
            greedy_reward_rate: greedy.reward_rate,
            lead,
            fallback_share: learned.shares.get(FALLBACK.key).copied().flatten(),
            wait_difference,
            passed: !learned.stalled && is_ahead(Some(lead), wait_difference),
        })
    }
}
