//! The named features of `linear`. None has a unit, so weights mean the same in every scenario.

use super::options::{Options, Perception};
use super::scales::Scales;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::view::View;

macro_rules! features {
    ($($feature:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Feature { $($feature),* }

        /// The names, in the order of the weights.
        pub(super) const NAMES: &[&str] = &[$($name),*];
    };
}

features! {
    Advised = "greedy's choice",
    AdvisedEscort = "greedy's choice, to escort",
    AdvisedFlight = "greedy's choice, to fly",
    AdvisedRefuel = "greedy's choice, to refuel",
    Escort = "escort",
    EscortReward = "escort: reward",
    EscortTime = "escort: time",
    EscortLegs = "escort: share of a tank that the walk takes",
    EscortFinishes = "escort: can finish the walk",
    EscortLeftover = "escort: spare fuel after the walk",
    EscortPickup = "escort: a pickup that it cannot finish",
    Flight = "fly",
    FlightTime = "fly: time",
    FlightFuel = "fly: fuel burnt",
    FlightLevel = "fly: fuel level",
    FlightBusy = "fly: customers waiting",
    Homeward = "fly: towards a station",
    HomewardLow = "fly: towards a station, when low on fuel",
    HomewardEmpty = "fly: towards a station, when nearly empty",
    HomewardQuiet = "fly: towards a station, when others are idle",
    Refuel = "refuel",
    RefuelLevel = "refuel: fuel level",
    RefuelBusy = "refuel: customers waiting",
    RefuelQuiet = "refuel: others idle",
    RefuelOthers = "refuel: others refuelling",
    NearCustomer = "nearer than others to a customer",
    NearWholeWalk = "nearer than others to a customer whose walk it can finish",
    NearHandoff = "nearer than others to a coming hand-off",
    NearArrivals = "nearer than others to arrivals",
    NearAnyCustomer = "near a customer",
    ChaseNear = "greedy's flight: near a customer",
    ChaseLead = "greedy's flight: nearer than others to a customer",
    ChaseWhole = "greedy's flight: to a customer whose walk it can finish",
    ChaseLevel = "greedy's flight: to a customer, by fuel level",
}

pub(super) const COUNT: usize = NAMES.len();
/// How many of a node's nearest ways are looked at.
const SIGHT: usize = 40;

/// The softmax from which learning starts: mostly what `greedy` does.
pub(super) fn first_preferences() -> [f64; COUNT] {
    let mut preferences = [0.0; COUNT];
    preferences[Feature::Advised as usize] = 4.0;
    preferences[Feature::AdvisedEscort as usize] = 2.0;
    preferences
}

/// The features of the present options.
#[derive(Debug, Clone)]
pub(super) struct Features<'a> {
    pub scales: &'a Scales,
    pub rows: Vec<[f64; COUNT]>,
    /// For each node, the option that waits there or flies there.
    option_at: Vec<Option<u32>>,
    /// For each option, the quickest way that it can afford to the place under study.
    times: Vec<Time>,
}

impl<'a> Features<'a> {
    pub fn new(scales: &'a Scales) -> Self {
        Self { scales, rows: Vec::new(), option_at: vec![None; scales.arrivals.len()], times: Vec::new() }
    }

    /// What an option is, leaving aside what it is near.
    #[inline]
    fn row(
        &self,
        view: &View,
        at: Position,
        (action, end): (Action, Position),
        advised: bool,
    ) -> [f64; COUNT] {
        use Feature::*;
        let (scenario, scales) = (view.scenario(), self.scales);
        let share_of_tank = |fuel: Fuel| fuel.amount() / scenario.tank().amount();
        let per_uav = |count: usize| (count as f64 / scenario.uavs() as f64).min(2.0);
        let (level, busy, quiet) = (
            share_of_tank(at.fuel),
            per_uav(view.waiting() as usize),
            per_uav(view.idle_count() as usize - 1),
        );
        let advised = f64::from(advised);
        let mut row = [0.0; COUNT];
        let mut set = |features: &[(Feature, f64)]| {
            features.iter().for_each(|&(feature, value)| row[feature as usize] = value)
        };
        set(&[(Advised, advised)]);
        match action {
            Action::Escort(id) => {
                let (stage, spare) = (&scenario.demand().stages()[id], at.fuel - scenario.fuel_to_finish(id));
                set(&[
                    (AdvisedEscort, advised),
                    (Escort, 1.0),
                    (EscortReward, stage.reward / scales.units.0 - 1.0),
                    (EscortTime, stage.cost.time.ticks() as f64 / scales.units.1 - 1.0),
                    (EscortLegs, share_of_tank(stage.walk.fuel).min(2.0)),
                    (EscortFinishes, f64::from(spare >= Fuel::ZERO)),
                    (EscortLeftover, share_of_tank(spare.max(Fuel::ZERO))),
                    (EscortPickup, f64::from(spare < Fuel::ZERO && view.queue(id)[0].pickup_wait.is_none())),
                ]);
            }
            Action::Fly(job) => {
                let cost = scenario.network().job(job).fly;
                let homeward = (scenario.fuel_to_station(at.node) - scenario.fuel_to_station(end.node))
                    .amount()
                    / scales.flight_fuel;
                set(&[
                    (AdvisedFlight, advised),
                    (Flight, 1.0),
                    (FlightTime, cost.time.ticks() as f64 / scales.flight_ticks - 1.0),
                    (FlightFuel, cost.fuel.amount() / scales.flight_fuel - 1.0),
                    (FlightLevel, 2.0 * level - 1.0),
                    (FlightBusy, busy),
                    (Homeward, homeward),
                    (HomewardLow, homeward * (1.0 - 2.0 * level)),
                    (HomewardEmpty, homeward * (2.0 - 5.0 * level).max(0.0)),
                    (HomewardQuiet, homeward * 2.0 * quiet),
                ]);
            }
            Action::Refuel => {
                let others = view
                    .uavs_at(at.node)
                    .iter()
                    .filter(|&&id| view.uavs()[id].action == Action::Refuel)
                    .count();
                set(&[
                    (AdvisedRefuel, advised),
                    (Refuel, 1.0),
                    (RefuelLevel, 2.0 * level - 1.0),
                    (RefuelBusy, busy),
                    (RefuelQuiet, 2.0 * quiet),
                    (RefuelOthers, others.min(2) as f64),
                ]);
            }
            _ => {}
        }
        row
    }

    /// Fills `times` for a place that takes `needed` fuel, and gives the nearness of the soonest other UAV.
    #[inline]
    fn study(&mut self, view: &View, me: UavId, options: &Options, node: NodeId, needed: Fuel) -> f64 {
        self.times.clear();
        self.times.resize(options.list.len(), Time::NEVER);
        let mut rival = Time::NEVER;
        for way in view.scenario().nearby(node).iter().take(SIGHT) {
            if let Some(option) = self.option_at[way.node].map(|option| option as usize)
                && way.is_quickest_with(options.list[option].1.fuel - needed)
            {
                self.times[option] = way.time;
            }
            if way.time < rival {
                for &id in view.uavs_at(way.node).iter().filter(|&&id| id != me) {
                    let uav = &view.uavs()[id];
                    if way.fuel + needed <= uav.position.fuel
                        && view.scenario().stage_after(uav.action).is_none()
                    {
                        rival = rival.min(way.time + view.time_left(id));
                    }
                }
            }
        }
        self.scales.nearness(rival)
    }

    /// Credits each option with how much nearer than `rival` it is to the place last studied.
    #[inline]
    fn credit(&mut self, feature: Feature, rival: f64, combine: impl Fn(f64, f64) -> f64) {
        for (row, &time) in self.rows.iter_mut().zip(&self.times) {
            row[feature as usize] =
                combine(row[feature as usize], 4.0 * (self.scales.nearness(time) - rival).max(0.0));
        }
    }

    fn add_nearness(&mut self, view: &View, me: UavId, options: &Options) {
        let scenario = view.scenario();
        for way in
            scenario.nearby(view.uavs()[me].position.node).iter().take(SIGHT).filter(|way| way.is_thriftiest)
        {
            let node = way.node;
            let least = |need: fn(&Scenario, StageId) -> Fuel| {
                view.stages_waiting_at(node).iter().map(|&stage| need(scenario, stage)).min()
            };
            if let Some((leg, walk)) = least(Scenario::fuel_to_escort).zip(least(Scenario::fuel_to_finish)) {
                let share = 1.0 / f64::from(view.waiting_at(node));
                let rival = share * self.study(view, me, options, node, leg);
                self.credit(Feature::NearCustomer, rival, f64::max);
                self.credit(Feature::NearAnyCustomer, 0.0, f64::max);
                let rival = share * self.study(view, me, options, node, walk);
                self.credit(Feature::NearWholeWalk, rival, f64::max);
            }
            for uav in view.uavs_at(node).iter().map(|&id| &view.uavs()[id]) {
                let needed =
                    view.scenario().stage_after(uav.action).map(|stage| scenario.fuel_to_escort(stage));
                if let Some(needed) = needed.filter(|&needed| needed > uav.position.fuel) {
                    let rival = self.study(view, me, options, node, needed);
                    self.credit(Feature::NearHandoff, rival, f64::max);
                }
            }
            let (share, needed) = self.scales.arrivals[node];
            if share > 0.0 {
                let rival = self.study(view, me, options, node, needed);
                self.credit(Feature::NearArrivals, rival, |sum, lead| sum + share.min(2.0) * lead);
            }
        }
    }
}

impl Perception for Features<'_> {
    fn perceive(&mut self, view: &View, uav: UavId, options: &Options) {
        let at = view.uavs()[uav].position;
        self.rows.clear();
        for (index, &(action, end)) in options.list.iter().enumerate() {
            self.rows.push(self.row(view, at, (action, end), index == options.guide));
            if matches!(action, Action::Wait | Action::Fly(_)) {
                self.option_at[end.node] = Some(index as u32);
            }
        }
        if !matches!(options.list[options.guide].0, Action::Escort(_)) {
            self.add_nearness(view, uav, options);
            let row = &mut self.rows[options.guide];
            let [flies, near, lead, whole, level] = [
                Feature::AdvisedFlight,
                Feature::NearAnyCustomer,
                Feature::NearCustomer,
                Feature::NearWholeWalk,
                Feature::FlightLevel,
            ]
            .map(|feature| row[feature as usize]);
            if flies > 0.0 && lead > 0.0 {
                row[Feature::ChaseNear as usize] = near - 2.5;
                row[Feature::ChaseLead as usize] = lead.min(2.0);
                row[Feature::ChaseWhole as usize] = f64::from(whole > 0.0);
                row[Feature::ChaseLevel as usize] = 2.0 * level;
            }
        }
        options.list.iter().for_each(|(_, end)| self.option_at[end.node] = None);
    }
}
