//! The tables from which a sweep works.

use super::layout::{Layout, Shape};
use super::queue_tables::QueueTables;
use super::uav_states::{UavState, UavStates};
use super::waves::Waves;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;

/// A scenario's MDP, compiled into tables from which any transition can be worked out.
#[derive(Debug, Clone)]
pub struct FleetMdp {
    /// The scenario, and the same with its fuel on the table's grid.
    pub(super) real: Scenario,
    pub(super) grid: Scenario,
    pub(super) uav: UavStates,
    pub(super) layout: Layout,
    pub(super) queues: QueueTables,
    pub(super) waves: Waves,
    /// No state is left faster than this.
    pub(super) fastest_rate: f64,
}

impl FleetMdp {
    pub(super) fn from_parts(real: Scenario, grid: Scenario, uav: UavStates, shape: Shape) -> Self {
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

    /// The place in the table of the state in which a simulation begins.
    pub(super) fn start(&self) -> usize {
        let idle = |uav| self.uav.numbers[&(Action::Wait, self.grid.start(UavId::new(uav)))];
        let mut fleet: Vec<u32> = (0..self.grid.uavs()).map(idle).collect();
        fleet.sort_unstable();
        self.layout.block(&fleet)
    }
}
