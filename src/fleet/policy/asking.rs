//! One instant's questions to a policy.

use super::Policy;
use crate::fleet::{Action, Illegal, Simulation, UavId, View};
use crate::{Error, Result};

/// Asks about each UAV that `policy` names, and applies each answer once `hear` has seen it.
#[inline(always)]
pub(crate) fn ask<P: Policy + ?Sized>(
    simulation: &mut Simulation,
    policy: &mut P,
    name: &str,
    mut hear: impl FnMut(&View, &mut P, UavId, Action),
) -> Result<()> {
    let mut last = None;
    while let Some(uav) = policy.next_uav(simulation.view(), last) {
        if let Err(why) = simulation.view().check(uav, Action::Wait) {
            return Err(illegal(simulation.view(), name, uav, None, why));
        }
        let action = policy.decide(simulation.view(), uav);
        hear(simulation.view(), policy, uav, action);
        if let Err(why) = simulation.apply(uav, action) {
            return Err(illegal(simulation.view(), name, uav, Some(action), why));
        }
        last = Some(uav);
    }
    Ok(())
}

#[cold]
fn illegal(view: &View, policy: &str, uav: UavId, action: Option<Action>, why: Illegal) -> Error {
    let scenario = view.scenario();
    let who = match view.uavs().get(uav.index()) {
        Some(state) => {
            let node = &scenario.network().node(state.position.node).id;
            format!("UAV {}, at {node} with {} fuel,", uav.index(), state.position.fuel)
        }
        None => format!("UAV {}", uav.index()),
    };
    let what = match action {
        None => "be asked".to_owned(),
        Some(action) if why == Illegal::Unknown => format!("do {action:?}"),
        Some(action) => scenario.describe(action),
    };
    Error::IllegalAction {
        policy: policy.to_owned(),
        time: scenario.time_unit().amount(view.now()),
        reason: format!("{who} cannot {what}: {why}"),
    }
}
