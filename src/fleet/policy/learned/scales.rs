//! What makes the features of `linear` free of units.

use crate::engine::Time;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::scenario::checked::Scenario;

/// A scenario's typical sizes, and what never changes at its nodes.
#[derive(Debug, Clone)]
pub(super) struct Scales {
    /// A typical leg's reward, and its time in ticks.
    pub units: (f64, f64),
    pub flight_ticks: f64,
    pub flight_fuel: f64,
    /// For each node, its share of the arrivals times the fleet's size, and the least fuel to finish a walk.
    pub arrivals: Vec<(f64, Fuel)>,
    /// For each stage, the reward and time left.
    pub remaining: Vec<(f64, f64)>,
}

impl Scales {
    pub fn new(scenario: &Scenario) -> Self {
        let (network, demand) = (scenario.network(), scenario.demand());
        let positive_or = |value: f64, otherwise: f64| if value > 0.0 { value } else { otherwise };
        let legs = scenario.offered(|_| 1.0);
        let leg_time = positive_or(scenario.offered(|leg| leg.cost.mean) / legs, scenario.refuel().mean);
        let reward =
            positive_or((scenario.offered_reward_rate() / legs).max(scenario.waiting_cost() * leg_time), 1.0);
        let units = (reward, leg_time * scenario.time_unit().ticks());
        let mean_flight = |amount: fn(&Cost) -> f64| {
            network.jobs().map(|job| amount(&network.job(job).fly)).sum::<f64>() / network.jobs().len() as f64
        };
        let mut arrivals = vec![(0.0, Fuel::UNREACHABLE); network.nodes().len()];
        for route in demand.routes().iter().filter(|route| route.rate > 0.0) {
            let (share, needed) = &mut arrivals[demand.stages()[route.stage].node];
            *share += route.rate / demand.rate() * scenario.uavs() as f64;
            *needed = scenario
                .fuel_to_finish(route.stage)
                .min(*needed)
                .min(Fuel::new(scenario.tank().amount() / 2.0));
        }
        let mut remaining: Vec<(f64, f64)> = Vec::new();
        for stage in demand.stages() {
            let (reward, time) = stage.next.map_or((0.0, 0.0), |next| remaining[next]);
            remaining
                .push((reward + stage.reward / units.0, time + stage.cost.time.ticks() as f64 / units.1));
        }
        Self {
            units,
            flight_ticks: mean_flight(|cost| cost.time.ticks() as f64),
            flight_fuel: positive_or(mean_flight(|cost| cost.fuel.amount()), scenario.tank().amount()),
            arrivals,
            remaining,
        }
    }

    /// 1 at no distance, and a half at three typical flights.
    #[inline]
    pub fn nearness(&self, time: Time) -> f64 {
        1.0 / (1.0 + time.ticks() as f64 / (3.0 * self.flight_ticks))
    }
}
