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

/// What a plan pays for a customer whom it leaves out, in cycles: so much that it does so only if it must.
const OMISSION_CYCLES: f64 = 1e5;
/// By how much the wait of a customer who is overdue outweighs another's.
const OVERDUE_WEIGHT: f64 = 100.0;

/// In the rank of a step, a tick until its start weighs this much beside a tick of effort.
const START_WEIGHT: f64 = 2.0;
/// How strongly the weights of waits and hand-offs grow with `waiting_cost`, relative to what an escort earns.
const WAITING_COST_WEIGHT: f64 = 5.0;
/// A hand-off also costs so many launches and landings: those of the relief, and of the UAV that it takes away.
const HANDOFF_LAUNCHES: f64 = 3.0;
/// What the part of a refuelling that grows with the fuel is worth beyond its time, since a low UAV is of less use.
const CHARGE_PREMIUM: f64 = 0.5;
/// The share of an escort's time that is taken off its rank, for an escort of up to so many mean walks.
const LONG_ESCORT_BONUS: f64 = 0.4;
const LONGEST_BONUS_WALKS: f64 = 2.0;

#[derive(Debug)]
pub(super) struct Objective {
    pub scenario: Scenario,
    pub settings: RollingHorizonSettings,
    /// The ticks of a mean walk.
    pub mean_walk: f64,
    /// The same with a refuelling.
    pub cycle: f64,
    /// The price of a hand-off.
    pub handoff: f64,
    /// The most by which a step can lower the cost, as fuel may be worth more than a stop for it.
    pub refuelling_gain: f64,
    /// What escorts earn for each tick, on average.
    reward_rate: f64,
    waiting_weight: f64,
    start_weight: f64,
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
        let fixed = ticks(scenario.refuelling(scenario.tank()).time);
        let mean_walk = if escorting > 0.0 { escorting / scenario.demand().rate() } else { refuel };
        let reward_rate = scenario.offered_reward_rate() / escorting;
        // A UAV's time is worth what it earns. Where it earns nothing, waits are all that counts.
        let waiting_cost = scenario.waiting_cost() / scenario.time_unit().ticks();
        let relative_cost = if waiting_cost > 0.0 {
            (WAITING_COST_WEIGHT * waiting_cost / reward_rate).min(OVERDUE_WEIGHT)
        } else {
            0.0
        };
        let launch_and_landing =
            ticks(scenario.operations().launch.time + scenario.operations().landing.time);
        Self {
            scenario: scenario.clone(),
            settings: settings.clone(),
            mean_walk,
            cycle: mean_walk + refuel,
            refuelling_gain: (settings.fuel_weight - 1.0).max(0.0) * fixed,
            reward_rate,
            handoff: settings.handoff_weight * mean_walk * (1.0 + relative_cost)
                + HANDOFF_LAUNCHES * launch_and_landing,
            start_weight: START_WEIGHT + relative_cost,
            waiting_weight: settings.waiting_weight + relative_cost,
            ticks_per_fuel: (refuel
                + (settings.fuel_weight - 1.0) * fixed
                + CHARGE_PREMIUM * (refuel - fixed))
                / scenario.tank().amount(),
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
        let barely = need.barely();
        let mut fullest = None;
        let mut take = |approach: Option<Approach>| {
            if let Some(approach) = approach.filter(|approach| Some(approach.fuel) > fullest) {
                fullest = Some(approach.fuel);
                offer(self.step(view, state, (flyer, walker), approach, need));
            }
            fullest
        };
        if can_turn {
            take(
                view.departure(uav)
                    .filter(|from| from.is_aloft)
                    .and_then(|from| view.approach_from(from, barely)),
            );
            take(view.approach(uav, need));
        }
        let after_its_order = |approach| {
            if free.delay > Time::ZERO { Approach { action: Action::Wait, ..approach } } else { approach }
        };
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
            + ticks(start - approach.time).min(scenario.spreads().escort * ticks(start))
            + self.ticks_per_fuel * burnt)
            .max(-self.refuelling_gain);
        let is_at_risk = rest.is_none() && approach.fuel < need.wanted;
        let handoffs = rest.map_or(0.5 * f64::from(u8::from(is_at_risk)), |rest| self.handoffs(rest));
        let handoff = self.handoff * handoffs;
        Step {
            flyer,
            walker,
            approach,
            start,
            free: Departure { delay: start + span.time.scaled(pace), ..Departure::at(end, true) },
            rest,
            cost: effort
                + self.waiting_cost(customer, start)
                + if customer.orders == 1 || is_at_risk { handoff } else { 0.0 },
            rank: self.start_weight * ticks(start) + effort + handoff,
        }
    }

    /// About how many hand-offs a walk has from the one at `stage` on.
    #[inline]
    pub fn handoffs(&self, stage: StageId) -> f64 {
        1.0 + self.scenario.demand().stages()[stage].walk.fuel.amount() / self.scenario.tank().amount()
    }

    /// No step for `walker` ranks lower, if it has such a `flight` and does not get there before `soonest`.
    #[inline]
    pub fn least_rank(&self, walker: Walker, soonest: Time, flight: Time) -> f64 {
        self.start_weight * ticks(walker.ready.max(soonest)) + ticks(flight)
    }

    /// The longest flight with which a step for `walker` can be of a lower `rank`.
    #[inline]
    pub fn longest_flight(&self, walker: Walker, rank: f64) -> Time {
        let flight = (rank / (1.0 + self.start_weight)).min(rank - self.start_weight * ticks(walker.ready));
        if rank.is_finite() { Time::nearest(flight.max(0.0)) - Time::TICK } else { Time::NEVER }
    }

    /// What is added to the rank of `step` when customers are compared. A long escort repays its pickup better.
    #[inline]
    pub fn handicap(&self, state: &Problem, step: &Step) -> f64 {
        let head_start =
            if state.walkers[step.walker].is_overdue { OMISSION_CYCLES * self.cycle } else { 0.0 };
        -LONG_ESCORT_BONUS * ticks(step.free.delay - step.start).min(LONGEST_BONUS_WALKS * self.mean_walk)
            - head_start
    }

    /// What it costs that `walker` waits until `start`. It never falls with `start`.
    #[inline]
    pub fn waiting_cost(&self, walker: Walker, start: Time) -> f64 {
        let walk = &self.scenario.demand().stages()[walker.stage].walk;
        let urgency =
            if self.reward_rate > 0.0 { walk.reward / ticks(walk.time) / self.reward_rate } else { 1.0 };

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
