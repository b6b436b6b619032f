//! The policy as a caller gets it.

use super::dispatcher::Dispatcher;
use super::objective::Objective;
use super::settings::RollingHorizonSettings;
use crate::Result;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::asking::Policy;

/// The deterministic baseline, ready for one scenario.
///
/// On any news it schedules the next orders for the customers near, with all durations at their means, and gives
/// each free UAV its first. `docs/rolling-horizon.md` gives the objective and the search.
#[derive(Debug)]
pub struct RollingHorizon(Objective);

impl RollingHorizon {
    /// Fails, naming the key, if a setting is out of range.
    pub fn new(scenario: &Scenario, settings: &RollingHorizonSettings) -> Result<Self> {
        settings.validate()?;
        Ok(Self(Objective::new(scenario, settings)))
    }

    /// A policy for one replication of the scenario.
    pub fn policy(&self) -> impl Policy + use<'_> {
        Dispatcher::new(&self.0)
    }
}
