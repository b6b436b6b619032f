//! The steps that are open to a plan, and what each costs. Costs are in ticks of a UAV's time.

use super::problem::{Flyer, Problem, Step, Walker};
use super::settings::RollingHorizonSettings;
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::StageId;
use crate::fleet::scenario::action::{Action, Departure, Need, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::approach::Approach;
use crate::fleet::simulation::view::View;

pub(crate) static R: std::sync::LazyLock<Vec<f64>> = std::sync::LazyLock::new(|| {
    std::env::var("R")
        .unwrap_or("2,1,0,0.5,0,1,1,0,0,0".into())
        .split(',')
        .map(|x| x.parse().unwrap())
        .collect()
});

/// What a plan pays for a customer whom it leaves out, in cycles: so much that it does so only if it must.
const OMISSION_CYCLES: f64 = 1e5;
/// By how much the wait of a customer who is overdue outweighs another's.
const OVERDUE_WEIGHT: f64 = 100.0;

#[derive(Debug)]
pub(super) struct Objective {
    pub scenario: Scenario,
    pub settings: RollingHorizonSettings,
    /// The ticks of a mean walk.
    pub mean_walk: f64,
    /// The same with a refuelling.
    pub cycle: f64,
    /// The most by which a step can lower the cost, as fuel may be worth more than a stop for it.
    pub refuelling_gain: f64,
    /// What escorts earn for each tick, on average.
    reward_rate: f64,
    waiting_weight: f64,
    ticks_per_fuel: f64,
}

#[inline]
pub(super) fn ticks(time: Time) -> f64 {
    time.ticks() as f64
}

impl Objective {
    pub fn new(scenario: &Scenario, settings: &RollingHorizonSettings) -> Self {
        let (refuel, escorting) =
            (ticks(scenario.refuelling(Fuel::ZERO).time), scenario.offered(|leg| ticks(leg.cost.time)));
        let mean_walk = if escorting > 0.0 { escorting / scenario.demand().rate() } else { refuel };
        let reward_rate = scenario.offered_reward_rate() / escorting;
        // A UAV's time is worth what it earns. Where it earns nothing, waits are all that counts.
        let waiting_cost = scenario.waiting_cost() / scenario.time_unit().ticks();
        let relative_cost =
            if waiting_cost > 0.0 { (waiting_cost / reward_rate).min(OVERDUE_WEIGHT) } else { 0.0 };
        Self {
            scenario: scenario.clone(),
            settings: settings.clone(),
            mean_walk,
            cycle: mean_walk + refuel,
            refuelling_gain: (settings.fuel_weight - 1.0).max(0.0) * refuel,
            reward_rate,
            waiting_weight: settings.waiting_weight + relative_cost,
            ticks_per_fuel: settings.fuel_weight * refuel / scenario.tank().amount(),
        }
    }

    /// Shows `offer` each way in which `flyer` can take on `walker`: straight there, or with more fuel first.
    #[inline]
    pub fn steps(
        &self,
        view: &View,
        state: &Problem,
        (flyer, walker): (usize, usize),
        mut offer: impl FnMut(Step),
    ) {
        let (Flyer { uav, free, can_turn }, customer) = (state.flyers[flyer], state.walkers[walker]);
        let need = view.need_of(uav, customer.stage, self.scenario.need(customer.stage, customer.pace));
        let barely = Need { wanted: need.least, ..need };
        let mut fullest = None;
        let mut take = |approach: Option<Approach>| {
            if let Some(approach) = approach.filter(|approach| Some(approach.fuel) > fullest) {
                fullest = Some(approach.fuel);
                offer(self.step(view, state, (flyer, walker), approach, need));
            }
            fullest
        };
        if can_turn {
            take(view.departure(uav).and_then(|from| view.approach_from(from, barely)));
            take(view.approach(uav, need));
        }
        let after_its_order =
            |approach| if can_turn { Approach { action: Action::Wait, ..approach } } else { approach };
        if take(view.approach_from(free, barely).map(after_its_order)).is_some_and(|fuel| fuel < need.wanted)
        {
            take(view.approach_from(free, need).map(after_its_order));
        }
        if free.fuel < self.scenario.tank() || take(None).is_none() {
            take(view.approach_by_charger(uav, free, need).map(after_its_order));
        }
    }

    #[inline]
    fn step(
        &self,
        view: &View,
        state: &Problem,
        (flyer, walker): (usize, usize),
        approach: Approach,
        need: Need,
    ) -> Step {
        let (scenario, Flyer { uav, free: before, .. }, customer) =
            (&self.scenario, state.flyers[flyer], state.walkers[walker]);
        let (start, pace) = (customer.ready.max(approach.time), customer.pace.unwrap_or(1.0));
        let legs = view.legs_in_reach(uav, customer.stage, approach.fuel, pace);
        let ((span, node), rest) =
            (scenario.demand().span(customer.stage, legs), scenario.demand().after(customer.stage, legs));
        let end = Position { node, fuel: approach.fuel - span.fuel.scaled(pace) };
        let spare = |fuel: Fuel, node| (fuel - scenario.fuel_to_station(node)).amount();
        let burnt = spare(before.fuel, before.spot.node().expect("orders end at nodes"))
            - spare(approach.fuel, need.node);
        let effort = (ticks(approach.time - before.delay)
            + R[1] * ticks(start - approach.time)
            + self.ticks_per_fuel * burnt)
            .max(-self.refuelling_gain);
        let is_at_risk = rest.is_none() && approach.fuel < need.wanted;
        let handoffs = rest.map_or(0.5 * f64::from(u8::from(is_at_risk)), |rest| self.handoffs(rest));
        let handoff = self.settings.handoff_weight * self.mean_walk * handoffs;
        let weight = if customer.is_overdue { 0.0 } else { 1.0 };
        Step {
            flyer,
            walker,
            approach,
            start,
            free: Departure { delay: start + span.time.scaled(pace), ..Departure::at(end, true) },
            rest,
            cost: effort
                + self.waiting_cost(customer, start)
                + if customer.orders == 1 || is_at_risk { handoff } else { R[7] * handoff },
            rank: R[0] * ticks(start) + effort + handoff
                - R[2] * ticks(span.time)
                - (1.0 - weight) * OMISSION_CYCLES * self.cycle,
        }
    }

    /// About how many hand-offs a walk has from the one at `stage` on.
    #[inline]
    pub fn handoffs(&self, stage: StageId) -> f64 {
        1.0 + self.scenario.demand().stages()[stage].walk.fuel.amount() / self.scenario.tank().amount()
    }

    /// No step that starts at `start` or later ranks lower.
    #[inline]
    pub fn least_rank(&self, walker: Walker, flight: Time) -> f64 {
        R[0] * ticks(walker.ready.max(flight)) + ticks(flight)
    }

    /// What it costs that `walker` waits until `start`. It never falls with `start`.
    #[inline]
    pub fn waiting_cost(&self, walker: Walker, start: Time) -> f64 {
        let walk = &self.scenario.demand().stages()[walker.stage].walk;
        let urgency =
            if self.reward_rate > 0.0 { walk.reward / ticks(walk.time) / self.reward_rate } else { 1.0 };
        let urgency = R[5] * urgency * (ticks(walk.time) / self.mean_walk).powf(R[4]);
        let discounted =
            |time: Time| ticks(time) / (1.0 + self.settings.discount * ticks(time) / self.mean_walk);
        let cost = self.waiting_weight * ticks(start - walker.ready)
            + urgency * (discounted(start) - discounted(walker.ready));
        if walker.is_overdue { OVERDUE_WEIGHT * cost } else { cost }
    }

    /// What it costs to end a plan in `state`.
    pub fn omission_cost(&self, state: &Problem) -> f64 {
        state.walkers.iter().map(|walker| f64::from(walker.orders)).sum::<f64>()
            * OMISSION_CYCLES
            * self.cycle
    }
}
