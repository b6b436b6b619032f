//! What a user may change.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::require;
use crate::store::whole;

/// The settings of `rolling-horizon`. None has a unit, so one set suits every scenario.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RollingHorizonSettings {
    /// The horizon: how many of each customer's next escorts a plan schedules.
    #[serde(deserialize_with = "whole", alias = "legs")]
    pub orders: u32,
    /// The most customers in a plan.
    #[serde(deserialize_with = "whole")]
    pub customers: u32,
    /// How many of the best UAVs for each customer are in a plan.
    #[serde(deserialize_with = "whole")]
    pub uavs_per_customer: u32,
    /// The most waiting customers in a plan, for each UAV of the fleet.
    #[serde(deserialize_with = "whole")]
    pub customers_per_uav: u32,
    /// The most steps that the exact search tries for one plan. With 0 the first plan found is taken.
    #[serde(deserialize_with = "whole")]
    pub work_limit: u64,
    /// What a customer's time spent waiting costs, where a UAV's time costs 1.
    pub waiting_weight: f64,
    /// What a tank of fuel is worth, in refuelling times.
    pub fuel_weight: f64,
    /// How fast a reward loses its urgency, for each mean walk that it lies ahead.
    pub discount: f64,
    /// What time spent flying to a better parking place costs, for each UAV of the fleet.
    pub parking_weight: f64,
    /// What a hand-off beyond the horizon costs, in mean walks.
    pub handoff_weight: f64,
    /// How long a queue may go unserved before it comes first, in multiples of a mean walk plus a refuelling.
    #[serde(alias = "patience")]
    pub longest_neglect: f64,
    /// Files of format 1 may have this. It has no effect, since every plan is of whole orders.
    #[serde(skip_serializing)]
    pub stretches: Option<bool>,
}

impl Default for RollingHorizonSettings {
    fn default() -> Self {
        Self {
            orders: 2,
            customers: 12,
            uavs_per_customer: 3,
            customers_per_uav: 3,
            work_limit: 1_000,
            waiting_weight: 0.7,
            fuel_weight: 1.5,
            discount: 0.3,
            parking_weight: 0.15,
            handoff_weight: 0.07,
            longest_neglect: 10.0,
            stretches: None,
        }
    }
}

impl RollingHorizonSettings {
    pub(super) fn validate(&self) -> Result<()> {
        for (key, count) in [
            ("orders", self.orders),
            ("customers", self.customers),
            ("uavs_per_customer", self.uavs_per_customer),
            ("customers_per_uav", self.customers_per_uav),
        ] {
            require!((1..=16).contains(&count), key, "must be from 1 to 16, not {count}");
        }
        let limit = self.work_limit;
        require!(limit <= 1_000_000_000, "work_limit", "must be at most 1,000,000,000, not {limit}");
        for (key, weight) in [
            ("waiting_weight", self.waiting_weight),
            ("fuel_weight", self.fuel_weight),
            ("handoff_weight", self.handoff_weight),
            ("discount", self.discount),
            ("parking_weight", self.parking_weight),
        ] {
            require!((0.0..=100.0).contains(&weight), key, "must be from 0 to 100, not {weight}");
        }
        let neglect = self.longest_neglect;
        require!(
            (1.0..=1e6).contains(&neglect),
            "longest_neglect",
            "must be from 1 to 1,000,000, not {neglect}"
        );
        Ok(())
    }
}
