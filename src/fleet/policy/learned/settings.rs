//! The settings of `q-learning` and `sarsa` on a fleet.

use serde::Deserialize;

use super::keys::Reduction;
use crate::Result;
use crate::error::require;
use crate::fleet::exact::size::MdpOutline;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::learning::{Target, TdSettings};
use crate::store::{optional_whole, whole};

/// How a table is learned. What is `None` follows from whether states are merged.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableSettings {
    /// How many decisions to learn from.
    #[serde(deserialize_with = "whole")]
    pub steps: u64,
    /// An entry's `n`th update has the step size 1/n^ω.
    pub omega: Option<f64>,
    /// The chance of a random action at the first step.
    pub epsilon: Option<f64>,
    /// The same at the last step.
    pub final_epsilon: f64,
    /// The visits after which an entry is believed.
    #[serde(deserialize_with = "whole")]
    pub trust: u32,
    /// By how many standard errors an action must beat greedy's.
    pub caution: Option<f64>,
    /// The steps of real reward before the table's own estimate takes over.
    #[serde(deserialize_with = "optional_whole")]
    pub lookahead: Option<u32>,
    /// The most entries in the table.
    #[serde(deserialize_with = "whole")]
    pub max_entries: usize,
    /// How states are merged. `None` chooses by the size of the fleet.
    pub reduction: Option<Reduction>,
}

impl Default for TableSettings {
    fn default() -> Self {
        Self {
            steps: 30_000_000,
            omega: None,
            epsilon: None,
            final_epsilon: 0.0,
            trust: 10,
            caution: None,
            lookahead: None,
            max_entries: 7_000_000,
            reduction: None,
        }
    }
}

/// An MDP of up to 10 to this power of states is learned without merging any.
const UNMERGED_LOG10_STATES: f64 = 7.5;

const USUAL_REDUCTION: Reduction = Reduction {
    own_fuel_levels: Some(4),
    fuel_levels: Some(2),
    queue_cap: Some(1),
    nearby_uavs: Some(1),
    nearby_queues: Some(2),
};

impl TableSettings {
    pub(super) fn check(&self, target: Target) -> Result<()> {
        require!(self.trust > 0, "trust", "must be at least 1");
        require!((1..=1 << 30).contains(&self.max_entries), "max_entries", "must be from 1 to 2^30");
        self.reduction.as_ref().map_or(Ok(()), Reduction::check)?;
        self.complete(target, Reduction::default()).check()
    }

    /// A merged state is a mixture, whose estimate misleads. It is leaned on less, and averaged for longer.
    pub(super) fn complete(&self, target: Target, reduction: Reduction) -> TdSettings {
        let (omega, epsilon, caution, lookahead) =
            if reduction.merges() { (0.9, 0.15, 1.0, 16) } else { (0.6, 0.2, 0.0, 1) };
        TdSettings {
            target,
            steps: self.steps,
            omega: self.omega.unwrap_or(omega),
            epsilon: (self.epsilon.unwrap_or(epsilon), self.final_epsilon),
            trust: self.trust,
            caution: self.caution.unwrap_or(caution),
            lookahead: self.lookahead.unwrap_or(lookahead),
            discount: None,
        }
    }

    pub(super) fn reduction_for(&self, scenario: &Scenario) -> Reduction {
        let is_small = || {
            MdpOutline::new(scenario)
                .is_ok_and(|outline| outline.size().log10_states <= UNMERGED_LOG10_STATES)
        };
        self.reduction.unwrap_or_else(|| if is_small() { Reduction::default() } else { USUAL_REDUCTION })
    }
}
