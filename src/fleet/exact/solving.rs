//! From a scenario to its solved table.

use super::mdp::FleetMdp;
use super::size::MdpOutline;
use super::solution::start_value;
use super::sweep::Sweeper;
use super::table::ValueTable;
use crate::Result;
use crate::error::require;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::{Bounds, Criterion, GainGoal, Method, Stopping, Values, allocate, solve_average};
use crate::progress::Progress;

/// The default tolerance, as a share of the gain.
const TOLERANCE: f64 = 5e-4;

impl FleetMdp {
    /// Fails, with the reason, if the scenario has no MDP or one that does not fit in memory.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        MdpOutline::new(scenario)?.compile()
    }

    /// Finds the best long-run reward rate within proven bounds, and a policy that earns the lower one.
    ///
    /// It stops when the bounds are no further apart than the tolerance times the larger of the gain's size
    /// and 1% of the offered reward rate.
    pub fn solve(&self, stopping: Stopping, progress: &dyn Progress) -> Result<ValueTable> {
        self.solve_for(Criterion::Average, None, stopping, progress)
    }

    /// As [`solve`](Self::solve), under any criterion that is bounded, and by default by value iteration.
    ///
    /// A discount is for each unit of time, and the bounds are then on the value of the start.
    pub fn solve_for(
        &self,
        criterion: Criterion,
        method: Option<Method>,
        stopping: Stopping,
        progress: &dyn Progress,
    ) -> Result<ValueTable> {
        require!(
            criterion != Criterion::Total,
            "--discount",
            "a fleet never stops, so its total reward is unbounded; use a discount below 1, or `average`"
        );
        require!(
            criterion.discount() > 0.0,
            "--discount",
            "must be above 0 for a fleet, whose rewards all take time"
        );
        let discount = (criterion != Criterion::Average).then(|| criterion.discount());
        let (method, states) = (method.unwrap_or(Method::ValueIteration), self.layout.states);
        let choices = if method == Method::PolicyIteration { allocate(states)? } else { Vec::new() };
        let decay = discount.map_or(0.0, |discount| -discount.ln());
        let mut sweeper = Sweeper { mdp: self, values: Values::zeros(states)?, choices, decay };

        let (offered, tolerance) = (self.grid.offered_reward_rate(), stopping.tolerance_or(TOLERANCE));
        let worst = -self.grid.waiting_cost() * self.layout.shape.customers as f64;
        let goal = GainGoal {
            known: Bounds { low: worst, high: offered },
            allowed: &|gain| tolerance * gain.max(offered / 100.0),
            describe: &|gain| {
                let (subject, Bounds { low, high }) = match discount {
                    Some(discount) => ("start's value", start_value(gain, discount)),
                    None => ("gain", gain),
                };
                format!("the {subject} is proven to be from {low} to {high}")
            },
        };
        let found = solve_average(&mut sweeper, goal, method, stopping, progress)?;
        Ok(ValueTable::new(self, sweeper.values, found, discount))
    }
}
