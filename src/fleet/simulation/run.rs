//! What a run holds.

use super::deadlines::Deadlines;
use super::observer::Observer;
use super::uav::Activity;
use super::view::View;
use crate::engine::{Calendar, Seed, Stream, Time};
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::UavId;
use crate::fleet::model::schedule::Arrivals;
use crate::fleet::scenario::action::Position;
use crate::fleet::scenario::checked::Scenario;

/// One run of a scenario.
///
/// Within an instant, UAVs finish in index order and then customers arrive, so a place that is freed can
/// be taken at once. Then customers give up. Decisions come after all of the instant's events.
///
/// ```
/// use skyrelay::engine::Seed;
/// use skyrelay::fleet::{Greedy, Policy, Scenario, Simulation};
///
/// let scenario = Scenario::read("scenarios/line.json")?;
/// let mut simulation = Simulation::new(&scenario, Seed::new(7));
/// let mut policy = Greedy::default();
/// let mut reward = 0.0;
/// for _ in 0..1000 {
///     let step = simulation.advance().expect("customers keep coming");
///     reward += step.reward;
///     let action = policy.decide(simulation.view(), step.uav);
///     simulation.apply(step.uav, action).expect("greedy keeps the rules");
/// }
/// assert!(reward > 0.0);
/// # Ok::<(), skyrelay::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation<'a, O = ()> {
    pub(super) view: View<'a>,
    pub(super) observer: O,
    /// UAVs by index, then arrivals, and then giving up.
    pub(super) calendar: Calendar,
    pub(super) arrivals: Arrivals<'a>,
    pub(super) deadlines: Deadlines,
    pub(super) flights: Stream,
    pub(super) refuels: Stream,
    pub(super) escorts: Seed,
    pub(super) totals: Totals,
    /// The UAVs that this instant has left in the air with no order.
    pub(super) unsettled: Vec<UavId>,
    /// Those that have gone on hovering, each with the fuel that it came with.
    pub(super) hovering: Vec<(UavId, Fuel)>,
    /// The slots of customers who have left.
    pub(super) spare_slots: Vec<u32>,
    /// The UAV that was last named at this instant.
    pub(super) asked: Option<UavId>,
    pub(super) is_all_asked: bool,
}

/// Running sums since time 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// Arrivals, ends of orders, landings to refuel, and deadlines.
    pub events: u64,
    /// Arrivals, whether let in or not.
    pub arrivals: u64,
    /// The rewards of the escorts that are over.
    pub rewards: f64,
    /// The number of waiting customers, summed over every tick.
    pub waiting_ticks: f64,
}

impl Totals {
    /// Rewards less waiting costs since `earlier`.
    pub fn reward_since(&self, earlier: &Self, scenario: &Scenario) -> f64 {
        let waiting = (self.waiting_ticks - earlier.waiting_ticks) / scenario.time_unit().ticks();
        self.rewards - earlier.rewards - scenario.waiting_cost() * waiting
    }
}

impl<'a> Simulation<'a> {
    /// The scenario at time 0, with every UAV yet to be asked.
    pub fn new(scenario: &'a Scenario, seed: Seed) -> Self {
        Self::observed(scenario, seed, ())
    }
}

impl<'a, O: Observer> Simulation<'a, O> {
    /// The same with an observer.
    pub fn observed(scenario: &'a Scenario, seed: Seed, observer: O) -> Self {
        Self::starting_at(scenario, seed, observer, |uav| scenario.start(uav))
    }

    /// The same with the UAVs elsewhere. Each must have the fuel to reach an RSS.
    pub(crate) fn starting_at(
        scenario: &'a Scenario,
        seed: Seed,
        observer: O,
        position: impl Fn(UavId) -> Position,
    ) -> Self {
        let (demand, uavs) = (scenario.demand(), scenario.uavs() as u32);
        let (arrivals, first) = Arrivals::new(
            demand.schedule(),
            demand.rate(),
            scenario.time_unit(),
            seed.named("arrivals").stream(),
        );
        let mut calendar = Calendar::new(uavs + 1 + u32::from(scenario.operations().patience.is_some()));
        calendar.schedule(uavs, first);
        let view = View::new(scenario, position);
        let fleet = (0..scenario.uavs()).map(UavId::new);
        Self {
            unsettled: fleet.filter(|&uav| view.uavs[uav].activity == Activity::Hovering).collect(),
            view,
            observer,
            calendar,
            arrivals,
            deadlines: Deadlines::new(seed.named("patience")),
            flights: seed.named("flights").stream(),
            refuels: seed.named("refuels").stream(),
            escorts: seed.named("escorts"),
            totals: Totals::default(),
            hovering: Vec::new(),
            spare_slots: Vec::new(),
            asked: None,
            is_all_asked: false,
        }
    }

    /// What a policy may know.
    #[inline]
    pub fn view(&self) -> &View<'a> {
        &self.view
    }

    /// The observer.
    #[inline]
    pub fn observer(&self) -> &O {
        &self.observer
    }

    /// The observer, to change, and the state that it has followed.
    #[inline]
    pub fn observer_and_view(&mut self) -> (&mut O, &View<'a>) {
        (&mut self.observer, &self.view)
    }

    /// Running sums up to the present.
    #[inline]
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// The running sums at `time`, which must lie between the present and the next event.
    #[inline]
    pub(crate) fn totals_at(&self, time: Time) -> Totals {
        let waited = f64::from(self.view.waiting()) * (time - self.view.now).ticks() as f64;
        Totals { waiting_ticks: self.totals.waiting_ticks + waited, ..self.totals }
    }
}
