//! `mdp`: acting on the exact solver's table.

use crate::fleet::exact::table::ValueTable;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::simulation::asking::Policy;
use crate::fleet::simulation::view::View;

/// Starts a UAV wherever the table says that doing so loses no value.
///
/// A state's value already counts on every further start, so asking the UAVs one by one, in any order, finds
/// the best joint action.
#[derive(Debug, Clone)]
pub struct TablePolicy<'a> {
    table: &'a ValueTable,
    fleet: Vec<u32>,
    queues: Vec<(u32, u32)>,
}

impl ValueTable {
    /// The policy that acts on this table. Every UAV of the fleet must follow it.
    pub fn policy(&self) -> TablePolicy<'_> {
        TablePolicy { table: self, fleet: Vec::new(), queues: Vec::new() }
    }
}

impl Policy for TablePolicy<'_> {
    fn appraise(&mut self, view: &View, uav: UavId) -> Vec<(Action, f64)> {
        self.table.appraise(view, uav)
    }

    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let Self { table, fleet, queues } = self;
        fleet.clear();
        fleet.extend(view.uavs().iter().map(|uav| table.uav_number(uav.action, table.position(uav))));
        let state = fleet[uav];
        fleet.sort_unstable();
        let changed = fleet.partition_point(|&other| other < state);
        queues.clear();
        queues.extend(
            view.stages_waiting().map(|stage| (table.stage_number(stage), view.queue(stage).len() as u32)),
        );
        queues.sort_unstable();

        let from = table.position(&view.uavs()[uav]);
        let mut best = (f64::NEG_INFINITY, Action::Wait);
        let jobs = table.grid().jobs(from, view.stages_waiting_at(from.node));
        for (action, step) in jobs.filter(|&(action, step)| is_practical(view, uav, action, step.end)) {
            let taken =
                if let Action::Escort(stage) = action { Some(table.stage_number(stage)) } else { None };
            let left = queues.iter().map(|&(stage, count)| (stage, count - u32::from(Some(stage) == taken)));
            let value = table.value(fleet, changed, table.uav_number(action, step.end), left);
            if value > best.0 {
                best = (value, action);
            }
        }
        // Under other rates than it was solved for, the table may count on an arrival that cannot come.
        let must_start = || view.next_to_ask(Some(uav)).is_none() && view.is_at_standstill();
        let starts = best.0 >= table.value(fleet, changed, state, queues.iter().copied()) || must_start();
        match best.1 {
            job if starts => job,
            _ if view.scenario().must_hover(from.node) => table.grid().towards_landing(from),
            _ => Action::Wait,
        }
    }
}

/// The table knows of no pilots, and would go to rest where it cannot land.
#[inline]
fn is_practical(view: &View, uav: UavId, action: Action, end: Position) -> bool {
    let scenario = view.scenario();
    let goes_to_hover =
        view.in_system() == 0 && scenario.must_hover(end.node) && end.fuel + end.fuel >= scenario.tank();
    !action.is_flight() || view.has_pilot(uav) && !goes_to_hover
}
