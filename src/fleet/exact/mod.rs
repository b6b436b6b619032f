//! The fleet as a continuous-time MDP, solved exactly.

mod block;
mod fingerprint;
mod layout;
mod queue_tables;
mod size;
mod sweep;
mod table;
mod uav_states;
mod waves;

pub(crate) use fingerprint::Fingerprint;
use layout::Layout;
use queue_tables::QueueTables;
pub use size::{MdpOutline, MdpSize};
use sweep::Sweeper;
pub use table::{Solution, ValueTable};
use uav_states::{UavState, UavStates};
use waves::Waves;

use super::Scenario;
use crate::Result;
use crate::mdp::{Bounds, Stopping, Values, solve_average};
use crate::progress::Progress;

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
        let mut sweeper = Sweeper { mdp: self, values: Values::zeros(self.layout.states)? };
        let offered = self.grid.offered_reward_rate();
        let worst = -self.grid.waiting_cost() * self.layout.shape.customers as f64;
        let known = Bounds { low: worst, high: offered };
        let found = solve_average(&mut sweeper, known, offered / 100.0, stopping, progress)?;
        Ok(ValueTable::new(self, sweeper.values, found))
    }
}
