//! The rules, which stand only here: what one UAV may do, and who is let in.
//!
//! The simulator and the planners call these, and the solver compiles its tables from them.

use super::action::{Action, Departure, Illegal, Need, Position, Transition};
use super::checked::Scenario;
use crate::engine::Time;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId};
use crate::fleet::travel::flight::Flight;

/// A legal order, in the parts that the simulator carries out.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet) struct Outcome {
    pub end: Position,
    /// Each is nothing if the order has none.
    pub launch: Cost,
    pub travel: Cost,
    pub landing: Cost,
    pub refuelling: Cost,
    /// The empty flight, unless it is one split job.
    pub flight: Option<Flight>,
    /// The sections of an escort.
    pub legs: u32,
}

impl Outcome {
    #[inline(always)]
    fn of_flying(from: Departure, launch: Cost, travel: Cost, node: NodeId) -> Self {
        let end = Position { node, fuel: from.fuel - launch.fuel - travel.fuel };
        Self { end, launch, travel, landing: Cost::NOTHING, refuelling: Cost::NOTHING, flight: None, legs: 0 }
    }

    #[inline(always)]
    pub fn transition(&self) -> Transition {
        Transition {
            end: self.end,
            cost: self.launch + self.travel + self.landing + self.refuelling,
            legs: self.legs,
        }
    }
}

impl Scenario {
    /// What `action` does to an idle UAV at `from`, taking for granted any customer, pilot and pad that it needs.
    #[inline(always)]
    pub fn transition(&self, from: Position, action: Action) -> Result<Transition, Illegal> {
        let from = Departure::at(from, self.must_hover(from.node));
        self.outcome(from, action, 1.0, |node| self.fuel_to_station(node)).map(|outcome| outcome.transition())
    }

    /// The same from anywhere, with a customer of this `pace`. `to_pad` gives the fuel that it takes from the air
    /// at a node down to a pad that the UAV can have.
    #[inline(always)]
    pub(in crate::fleet) fn outcome(
        &self,
        from: Departure,
        action: Action,
        pace: f64,
        to_pad: impl Fn(NodeId) -> Fuel,
    ) -> Result<Outcome, Illegal> {
        let (network, launch) = (self.network(), self.launch(from));
        let here = from.spot.node().ok_or(Illegal::Elsewhere);
        let check = |holds: bool, why| if holds { Ok(()) } else { Err(why) };
        let affords = |needed: Fuel| check(from.fuel >= needed, Illegal::ShortOfFuel(needed));
        let ending = |node, launch, travel| Outcome::of_flying(from, launch, travel, node);
        let landed = |outcome: Outcome| {
            let landing = self.operations().landing;
            Outcome {
                landing,
                end: Position { fuel: outcome.end.fuel - landing.fuel, ..outcome.end },
                ..outcome
            }
        };
        match action {
            Action::Wait | Action::WaitUntil(_) => Ok(ending(here?, Cost::NOTHING, Cost::NOTHING)),
            Action::Fly(job) => {
                check(job.index() < network.jobs().len(), Illegal::Unknown)?;
                let job = network.job(job);
                check(here? == job.from, Illegal::Elsewhere)?;
                affords(launch.fuel + job.fly.fuel + to_pad(job.to))?;
                Ok(ending(job.to, launch, job.fly))
            }
            Action::FlyTo(node, keep) => {
                check(node.index() < network.nodes().len(), Illegal::Unknown)?;
                check(here != Ok(node) || launch.time + from.delay > Time::ZERO, Illegal::AlreadyThere)?;
                self.flying(from, node, keep.max(to_pad(node)))
            }
            Action::Escort(id) | Action::EscortFor(id, _) => {
                let stage = self.demand().stages().get(id.index()).ok_or(Illegal::Unknown)?;
                check(here? == stage.node && from.delay == Time::ZERO, Illegal::Elsewhere)?;
                affords(launch.fuel + self.at_slowest_pace(stage.cost.fuel) + to_pad(stage.to))?;
                let (legs, end, cost) = match action {
                    Action::EscortFor(_, 0) => return Err(Illegal::AlreadyThere),
                    Action::EscortFor(_, most) => {
                        let legs = self.legs_in_reach(id, most, from.fuel - launch.fuel, pace, &to_pad);
                        let (span, end) = self.demand().span(id, legs);
                        (legs, end, self.cost(span.time, span.fuel))
                    }
                    _ => (1, stage.to, stage.cost),
                };
                let paced = Cost {
                    mean: cost.mean * pace,
                    time: cost.time.scaled(pace),
                    fuel: cost.fuel.scaled(pace),
                };
                Ok(Outcome { legs, ..ending(end, launch, paced) })
            }
            Action::Refuel | Action::RefuelAt(_) => {
                let station = if let Action::RefuelAt(station) = action { station } else { here? };
                check(station.index() < network.nodes().len(), Illegal::Unknown)?;
                check(network.is_station(station), Illegal::NoCharger)?;
                let docked = if here == Ok(station) && !from.is_aloft {
                    ending(station, Cost::NOTHING, Cost::NOTHING)
                } else {
                    landed(self.flying(from, station, self.operations().landing.fuel)?)
                };
                check(here != Ok(station) || docked.end.fuel < self.tank(), Illegal::TankFull)?;
                let refuelling = self.refuelling(docked.end.fuel);
                Ok(Outcome { end: Position { node: station, fuel: self.tank() }, refuelling, ..docked })
            }
            Action::Land => {
                let (node, operations) = (here?, self.operations());
                check(from.is_aloft, Illegal::AlreadyThere)?;
                check(!self.must_hover(node), Illegal::NoLanding)?;
                let onward =
                    if network.is_station(node) { Fuel::ZERO } else { operations.launch.fuel + to_pad(node) };
                affords(operations.landing.fuel + onward)?;
                Ok(landed(ending(node, Cost::NOTHING, Cost::NOTHING)))
            }
        }
    }

    #[inline(always)]
    fn flying(&self, from: Departure, node: NodeId, keep: Fuel) -> Result<Outcome, Illegal> {
        let launch = self.launch(from);
        let fuel = from.fuel - launch.fuel - keep.min(self.tank() + Fuel::DROP);
        let flight = self.travel().flight(from.spot, node, fuel).ok_or(Illegal::OutOfRange)?;
        Ok(Outcome {
            flight: Some(flight),
            ..Outcome::of_flying(from, launch, self.cost(flight.time, flight.fuel), node)
        })
    }

    /// Along how many sections from `first`, up to `most`, a UAV in the air with `fuel` can escort someone of this
    /// `pace`, and have a pad in range at every node.
    #[inline(always)]
    pub(in crate::fleet) fn legs_in_reach(
        &self,
        first: StageId,
        most: u32,
        fuel: Fuel,
        pace: f64,
        to_pad: impl Fn(NodeId) -> Fuel,
    ) -> u32 {
        let (stages, ahead) = (self.demand().stages(), self.demand().ahead(first));
        let (ahead, mut legs) = (&ahead[..ahead.len().min(most as usize)], 0);
        let is_in_reach = |&leg: &StageId| {
            let burnt = stages[first].walk.fuel - stages[leg].walk.fuel + stages[leg].cost.fuel;
            burnt.scaled(pace) + to_pad(stages[leg].to) <= fuel
        };
        while let rest @ [next, ..] = &ahead[legs..] {
            let rising = &rest[..rest.len().min(self.stage_fuel[*next].rising_legs as usize)];
            if !is_in_reach(&rising[rising.len() - 1]) {
                return (legs + rising.partition_point(is_in_reach)) as u32;
            }
            legs += rising.len();
        }
        legs as u32
    }

    /// What it takes to get into the air from there.
    #[inline(always)]
    pub(in crate::fleet) fn launch(&self, from: Departure) -> Cost {
        if from.is_aloft { Cost::NOTHING } else { self.operations().launch }
    }

    #[inline(always)]
    fn cost(&self, time: Time, fuel: Fuel) -> Cost {
        Cost { mean: self.time_unit().amount(time), time, fuel }
    }

    /// Whether a UAV that waits at `node` hovers, burning fuel and keeping its pilot.
    #[inline(always)]
    pub fn must_hover(&self, node: NodeId) -> bool {
        self.operations().limits_landing && !self.network().node(node).landing
    }

    /// What a customer at `stage` needs. If their `pace` is not known yet, they are taken to be slower than most.
    #[inline(always)]
    pub fn need(&self, stage: StageId, pace: Option<f64>) -> Need {
        let pace = pace.unwrap_or(1.0 + 2.0 * self.operations().pace.spread);
        let (stage, fuel) = (&self.demand().stages()[stage], &self.stage_fuel[stage]);
        let wanted = fuel.to_finish + stage.walk.fuel.scaled(pace) - stage.walk.fuel;
        Need { node: stage.node, least: fuel.to_escort, wanted: wanted.max(fuel.to_escort) }
    }

    /// The legal jobs from `from` that need no customer: refuelling and empty flights.
    #[inline]
    pub fn moves(&self, from: Position) -> impl Iterator<Item = (Action, Transition)> {
        self.jobs(from, &[])
    }

    /// The legal jobs from `from` if customers wait at `stages`: escorts, then [`moves`](Self::moves).
    #[inline]
    pub fn jobs(&self, from: Position, stages: &[StageId]) -> impl Iterator<Item = (Action, Transition)> {
        self.shortest_orders(from.node, stages, move |action| self.transition(from, action))
    }

    #[inline(always)]
    pub(in crate::fleet) fn shortest_orders(
        &self,
        node: NodeId,
        stages: &[StageId],
        check: impl Fn(Action) -> Result<Transition, Illegal> + Copy,
    ) -> impl Iterator<Item = (Action, Transition)> {
        let escorts = stages
            .iter()
            .filter_map(move |&stage| Some((Action::Escort(stage), check(Action::Escort(stage)).ok()?)));
        let refuel = check(Action::Refuel).ok().map(|step| (Action::Refuel, step));
        let flights = self
            .network()
            .jobs_from(node)
            .filter_map(move |job| Some((Action::Fly(job), check(Action::Fly(job)).ok()?)));
        escorts.chain(refuel).chain(flights)
    }

    /// The stage at which the end of `action` leaves a customer waiting, if it does.
    #[inline]
    pub fn stage_after(&self, action: Action) -> Option<StageId> {
        action.escorted().and_then(|(stage, legs)| self.demand().after(stage, legs))
    }

    /// Whether an arrival is let in, given the customers in the system and those who already wait for the
    /// first E-job of the arrival's route.
    #[inline]
    pub fn admits(&self, in_system: u32, waiting_for_job: u32) -> bool {
        let limits = self.limits();
        limits.customers.is_none_or(|most| in_system < most)
            && limits.queue.is_none_or(|most| waiting_for_job < most)
    }

    /// An action in words, as in `escort A → H → B`.
    pub fn describe(&self, action: Action) -> String {
        let name = |node| &self.network().node(node).id;
        match action {
            Action::Wait => "wait".to_owned(),
            Action::WaitUntil(time) => format!("wait until {}", self.time_unit().amount(time)),
            Action::Fly(job) => format!("fly {}", self.network().job_name(job)),
            Action::Escort(stage) => {
                format!("escort {}", self.demand().path(stage, self.network()).join(" → "))
            }
            Action::Refuel => "refuel".to_owned(),
            Action::FlyTo(node, _) => format!("fly to {}", name(node)),
            Action::EscortFor(stage, legs) => {
                let end = name(self.demand().span(stage, legs).1);
                format!("{} up to {end}", self.describe(Action::Escort(stage)))
            }
            Action::RefuelAt(station) => format!("refuel at {}", name(station)),
            Action::Land => "land".to_owned(),
        }
    }
}
