//! A validated fleet scenario.

use std::sync::Arc;

use super::action::Position;
use super::file::Limits;
use crate::engine::{Sampler, Time, TimeUnit};
use crate::fleet::model::cost::Cost;
use crate::fleet::model::demand::{Demand, Stage};
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, RouteId, StageId, UavId};
use crate::fleet::model::network::Network;
use crate::fleet::model::operations::Operations;
use crate::fleet::travel::interface::Travel;
use crate::{Error, Result};

/// A fleet, its network and its customers, checked once and trusted from then on. Clones share the large parts.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub(super) name: String,
    pub(super) time_unit: TimeUnit,
    pub(in crate::fleet) samplers: Samplers,
    pub(super) network: Arc<Network>,
    pub(super) demand: Arc<Demand>,
    pub(super) travel: Arc<Travel>,
    pub(super) stage_fuel: Arc<[StageFuel]>,
    /// Where each UAV stands at time 0.
    pub(super) starts: Arc<[NodeId]>,
    pub(super) tank: Fuel,
    pub(in crate::fleet) least_refuel: Cost,
    pub(super) refuel: Cost,
    pub(super) operations: Operations,
    pub(super) fuel_step: Fuel,
    pub(super) limits: Limits,
    pub(super) waiting_cost: f64,
}

/// The fuel with which a UAV must be in the air at one stage.
#[derive(Debug, Clone, Copy)]
pub(super) struct StageFuel {
    /// For the next section, at any pace.
    pub to_escort: Fuel,
    /// For all the rest, at the mean pace.
    pub to_finish: Fuel,
    /// For so many sections, each further one takes more fuel to be in reach. That is the whole walk, unless an escort
    /// takes less fuel than the flight.
    pub rising_legs: u32,
}

/// How each kind of job's duration is drawn.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Samplers {
    pub fly: Sampler,
    pub escort: Sampler,
    pub refuel: Sampler,
}

/// How much the time of a job varies, as a share of its mean.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Spreads {
    /// Of an empty flight.
    pub fly: f64,
    /// Of an escort, once the customer's pace is known.
    pub escort: f64,
}

impl Scenario {
    /// The largest fleet.
    pub const MOST_UAVS: u32 = 100_000;
    /// The largest network.
    pub const MOST_NODES: usize = 1_000_000;

    /// In longer walks, a section is too small a step to plan or to learn by.
    pub(crate) const LONG_WALK: f64 = 10.0;

    /// The label for reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit of every time and rate.
    #[inline]
    pub fn time_unit(&self) -> TimeUnit {
        self.time_unit
    }

    /// Nodes and split jobs.
    #[inline]
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Routes and stages.
    #[inline]
    pub fn demand(&self) -> &Demand {
        &self.demand
    }

    /// How many UAVs there are.
    #[inline]
    pub fn uavs(&self) -> usize {
        self.starts.len()
    }

    /// The fuel in a full tank, less any [reserve](Operations::reserve).
    #[inline]
    pub fn tank(&self) -> Fuel {
        self.tank
    }

    /// Chargers, pilots, patience and the like.
    #[inline]
    pub fn operations(&self) -> &Operations {
        &self.operations
    }

    /// What empty flights take.
    #[inline]
    pub fn travel(&self) -> &Travel {
        &self.travel
    }

    /// What a typical [refuelling](Self::refuelling) takes: one from a quarter of a tank.
    #[inline]
    pub fn refuel(&self) -> Cost {
        self.refuel
    }

    /// What filling a tank that holds `fuel` takes, once a charger is free.
    #[inline(always)]
    pub fn refuelling(&self, fuel: Fuel) -> Cost {
        let per_fuel = self.operations.refuel_per_fuel;
        if per_fuel == 0.0 {
            return self.least_refuel;
        }
        let mean = self.least_refuel.mean + per_fuel * (self.tank - fuel).amount();
        Cost { mean, time: self.time_unit.time(mean).max(Time::TICK), fuel: Fuel::ZERO }
    }

    /// The least fuel that takes a UAV from the air at `node` down to an RSS.
    #[inline(always)]
    pub fn fuel_to_station(&self, node: NodeId) -> Fuel {
        self.travel.fuel_to_stations(node) + self.operations.landing.fuel
    }

    /// The least fuel with which a UAV may be in the air at `stage`, and start to escort any customer there. Where an
    /// escort takes less fuel than an empty flight, being there may take more than the escort does.
    #[inline(always)]
    pub fn fuel_to_escort(&self, stage: StageId) -> Fuel {
        self.stage_fuel[stage].to_escort
    }

    /// The same for the whole rest of the walk, at the mean pace.
    #[inline(always)]
    pub fn fuel_to_finish(&self, stage: StageId) -> Fuel {
        self.stage_fuel[stage].to_finish.max(self.stage_fuel[stage].to_escort)
    }

    #[inline(always)]
    pub(super) fn at_slowest_pace(&self, fuel: Fuel) -> Fuel {
        fuel.scaled(self.operations.pace.slowest())
    }

    /// Where a UAV stands at time 0: full, and dealt in turn to the stations that have a pad left, in file order.
    pub fn start(&self, uav: UavId) -> Position {
        Position { node: self.starts[uav], fuel: self.tank }
    }

    /// Fails if the scenario has more than tables and learners can express, which act one section at a time.
    pub fn check_is_sections_only(&self) -> Result<()> {
        let operations = &self.operations;
        let keys = [
            (self.travel.airspace().is_some(), "flight"),
            (operations.launch.time > Time::ZERO, "fleet.launch_time"),
            (operations.landing.time > Time::ZERO, "fleet.landing_time"),
            (operations.limits_pads, "pads"),
            (operations.leaves_early, "fleet.leave_early"),
            (operations.pace.spread > 0.0, "pace"),
        ];
        let used: Vec<String> =
            keys.iter().filter(|(is_used, _)| *is_used).map(|(_, key)| format!("`{key}`")).collect();
        if used.is_empty() {
            return Ok(());
        }
        let used = used.join(", ");
        Err(Error::Input(format!(
            "tables and learners work on plain networks of sections, and this scenario has {used}"
        )))
    }

    /// The fuel grid of table policies.
    pub fn fuel_step(&self) -> Fuel {
        self.fuel_step
    }

    /// When customers are turned away.
    #[inline]
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The cost of each waiting customer for each unit of time.
    #[inline]
    pub fn waiting_cost(&self) -> f64 {
        self.waiting_cost
    }

    /// The coefficients of variation of the durations.
    pub fn spreads(&self) -> Spreads {
        Spreads { fly: self.samplers.fly.cv(), escort: self.samplers.escort.cv() }
    }

    /// Whether every duration is exponential, as the MDP assumes.
    pub fn is_exponential(&self) -> bool {
        let Samplers { fly, escort, refuel } = self.samplers;
        [fly, escort, refuel].iter().all(Sampler::is_exponential)
    }

    /// The sum of `amount` over every stage of every route, each weighted by the route's rate.
    pub fn offered(&self, amount: impl Fn(&Stage) -> f64) -> f64 {
        let of_walk =
            |first| self.demand.walk(first).map(|stage| amount(&self.demand.stages()[stage])).sum::<f64>();
        self.demand.routes().iter().fold(0.0, |sum, route| sum + route.rate * of_walk(route.stage))
    }

    /// Whether walks average over [`LONG_WALK`](Self::LONG_WALK) sections, as on a street map.
    pub(crate) fn has_long_walks(&self) -> bool {
        self.offered(|_| 1.0) > Self::LONG_WALK * self.demand.rate()
    }

    /// The reward rate if every customer were served at once. No policy earns more.
    pub fn offered_reward_rate(&self) -> f64 {
        self.offered(|leg| leg.reward)
    }

    /// A route's `id`, or else its path.
    pub fn route_name(&self, route: RouteId) -> String {
        let route = &self.demand.routes()[route];
        route.id.clone().unwrap_or_else(|| self.demand.path(route.stage, &self.network).join(" → "))
    }

    /// The coarsest step that divides the tank and the fuel of every job.
    pub fn exact_fuel_step(&self) -> Fuel {
        let costs = self.network.graph().edge_weights().flat_map(|job| [Some(job.fly), job.escort]).flatten();
        costs.fold(self.tank, |step, cost| step.common_step(cost.fuel))
    }

    /// The same fleet with exponential times, steady demand and patient customers, under this cap on customers and this waiting cost.
    pub(in crate::fleet) fn memoryless(&self, customers: u32, waiting_cost: f64) -> Self {
        let exponential = Sampler::Exponential;
        Self {
            samplers: Samplers { fly: exponential, escort: exponential, refuel: exponential },
            limits: Limits { customers: Some(customers), ..self.limits },
            waiting_cost,
            demand: self.demand.steady().into(),
            operations: Operations { patience: None, ..self.operations },
            ..self.clone()
        }
    }
}
