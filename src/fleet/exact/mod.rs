//! The fleet as a continuous-time MDP, solved exactly.

mod appraisal;
mod block;
mod fingerprint;
mod layout;
mod queue_tables;
mod size;
mod solution;
mod sweep;
mod table;
mod uav_states;
mod waves;

pub(crate) use fingerprint::Fingerprint;
use layout::Layout;
use queue_tables::QueueTables;
pub use size::{MdpOutline, MdpSize};
pub use solution::Solution;
use solution::start_value;
use sweep::Sweeper;
pub use table::ValueTable;
use uav_states::{UavState, UavStates};
use waves::Waves;

use super::{Action, Scenario, UavId};
use crate::Result;
use crate::error::require;
use crate::mdp::{Bounds, Criterion, GainGoal, Method, Stopping, Values, allocate, solve_average};
use crate::progress::Progress;

/// The default tolerance, as a share of the gain.
const TOLERANCE: f64 = 5e-4;

/// A scenario's MDP, compiled into tables from which any transition can be worked out.
#[derive(Debug, Clone)]
pub struct FleetMdp {
    /// The scenario, and the same with its fuel on the table's grid.
    real: Scenario,
    grid: Scenario,
    uav: UavStates,
    layout: Layout,
    queues: QueueTables,
    waves: Waves,
    /// No state is left faster than this.
    fastest_rate: f64,
}

impl FleetMdp {
    /// Fails, with the reason, if the scenario has no MDP or one that does not fit in memory.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        MdpOutline::new(scenario)?.compile()
    }

    fn from_outline(outline: MdpOutline) -> Self {
        let MdpOutline { real, grid, uav, shape } = outline;
        let layout = Layout::new(uav.escorting(), shape);
        let rates = uav.states.iter().map(|state| match *state {
            UavState::Idle { .. } => 0.0,
            UavState::Moving { rate, .. } | UavState::Escorting { rate, .. } => rate,
        });
        Self {
            fastest_rate: rates.fold(0.0, f64::max) * shape.uavs as f64 + grid.demand().rate(),
            queues: QueueTables::new(&grid, &layout),
            waves: Waves::new(&uav.levels, shape.uavs),
            real,
            grid,
            uav,
            layout,
        }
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

    /// The place in the table of the state in which a simulation begins.
    fn start(&self) -> usize {
        let idle = |uav| self.uav.numbers[&(Action::Wait, self.grid.start(UavId::new(uav)))];
        let mut fleet: Vec<u32> = (0..self.grid.uavs()).map(idle).collect();
        fleet.sort_unstable();
        self.layout.block(&fleet)
    }
}
