//! The simulation, which can be stepped from decision to decision.

mod queues;
mod usage;
mod view;

use rand_distr::{Distribution, Exp1};

pub use queues::Customer;
pub(crate) use usage::Usage;
pub use view::{Event, Uav, View};

use super::{Action, Illegal, Position, RouteId, Scenario, StageId, UavId};
use crate::engine::{Calendar, Seed, Stream, Time};

/// One run of a scenario.
///
/// Within an instant, UAVs finish in index order and then customers arrive, so a place that is freed can
/// be taken at once. Decisions come after all of the instant's events.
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
pub struct Simulation<'a> {
    view: View<'a>,
    /// UAVs by index, and then arrivals.
    calendar: Calendar,
    arrivals: Stream,
    flights: Stream,
    refuels: Stream,
    escorts: Seed,
    mean_gap: f64,
    totals: Totals,
    /// Of the jobs and waits that are over.
    usage: Usage,
    departed: Vec<Customer>,
    /// The UAV that [`advance`](Self::advance) last named at this instant.
    asked: Option<UavId>,
}

/// A decision that is due, and what happened since the one before.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    /// The idle UAV to decide for.
    pub uav: UavId,
    /// Rewards less waiting costs.
    pub reward: f64,
    /// The time that passed.
    pub elapsed: Time,
}

/// Running sums since time 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// Arrivals, completions and deadlines.
    pub events: u64,
    /// Arrivals, whether let in or not.
    pub arrivals: u64,
    /// The rewards of the E-jobs served.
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
        Self::starting_at(scenario, seed, |uav| scenario.start(uav))
    }

    /// The same with the UAVs elsewhere. Each must have the fuel to reach an RSS.
    pub(crate) fn starting_at(
        scenario: &'a Scenario,
        seed: Seed,
        position: impl Fn(UavId) -> Position,
    ) -> Self {
        let mut simulation = Self {
            view: View::new(scenario, position),
            usage: Usage { waits: vec![0.0; scenario.network().nodes().len()], ..Usage::default() },
            calendar: Calendar::new(scenario.uavs() as u32 + 1),
            arrivals: seed.named("arrivals").stream(),
            flights: seed.named("flights").stream(),
            refuels: seed.named("refuels").stream(),
            escorts: seed.named("escorts"),
            mean_gap: scenario.time_unit().ticks() / scenario.demand().rate(),
            totals: Totals::default(),
            departed: Vec::new(),
            asked: None,
        };
        if simulation.mean_gap.is_finite() {
            let first = simulation.next_arrival().max(Time::TICK);
            simulation.calendar.schedule(scenario.uavs() as u32, first);
        }
        simulation
    }

    /// What a policy may know.
    #[inline]
    pub fn view(&self) -> &View<'a> {
        &self.view
    }

    /// Running sums up to the present.
    #[inline]
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// The customers whose walks ended at this instant.
    #[inline]
    pub fn departed(&self) -> &[Customer] {
        &self.departed
    }

    /// Runs to the next decision: each idle UAV in index order, after each instant's events. A UAV that gets
    /// no answer waits. `None` if nothing will ever happen again.
    #[inline]
    pub fn advance(&mut self) -> Option<Step> {
        let (before, then) = (self.totals, self.view.now);
        loop {
            self.asked = self.view.next_to_ask(self.asked);
            if let Some(uav) = self.asked {
                let reward = self.totals.reward_since(&before, self.view.scenario);
                return Some(Step { uav, reward, elapsed: self.view.now - then });
            }
            if !self.next_instant(Time::NEVER) {
                return None;
            }
        }
    }

    /// Applies all events of the next instant, if it comes before `end`, and says whether it did. UAVs that
    /// have not answered go on waiting.
    #[inline(always)]
    pub fn next_instant(&mut self, end: Time) -> bool {
        let Some((now, mut source)) = self.calendar.take_before(end) else { return false };
        self.totals = self.totals_at(now);
        self.view.now = now;
        self.view.events.clear();
        self.departed.clear();
        self.asked = None;
        loop {
            if (source as usize) < self.view.uavs.len() {
                self.finish(UavId::new(source as usize));
            } else {
                let next = self.next_arrival();
                self.calendar.schedule(source, next);
                self.arrive();
            }
            self.totals.events += 1;
            let Some(next) = self.calendar.take_at(now) else { return true };
            source = next;
        }
    }

    /// When the next event comes. No policy may know it.
    pub(crate) fn next_time(&mut self) -> Time {
        self.calendar.next_time()
    }

    /// The running sums at `time`, which must lie between the present and the next event.
    #[inline]
    pub(crate) fn totals_at(&self, time: Time) -> Totals {
        let waited = f64::from(self.view.waiting()) * (time - self.view.now).ticks() as f64;
        Totals { waiting_ticks: self.totals.waiting_ticks + waited, ..self.totals }
    }

    /// Where time has gone up to `time`, which must lie between the present and the next event.
    pub(crate) fn usage_at(&self, time: Time) -> Usage {
        self.usage.clone().until(&self.view, time)
    }

    /// Answers for an idle UAV. An illegal action changes nothing.
    #[inline(always)]
    pub fn apply(&mut self, id: UavId, action: Action) -> Result<(), Illegal> {
        let transition = self.view.check(id, action)?;
        let (view, mean) = (&mut self.view, transition.cost.time);
        let (scenario, now) = (view.scenario, view.now);
        let duration = match action {
            Action::Wait | Action::WaitUntil(_) => {
                view.answered[id] = now;
                if std::mem::replace(&mut view.uavs[id].action, action) != action {
                    let deadline =
                        if let Action::WaitUntil(deadline) = action { deadline } else { Time::NEVER };
                    self.calendar.schedule(id.index() as u32, deadline);
                }
                return Ok(());
            }
            Action::Fly(_) => scenario.samplers.fly.sample(mean, &mut self.flights),
            Action::Refuel => scenario.samplers.refuel.sample(mean, &mut self.refuels),
            Action::Escort(stage) => {
                let customer = view.queues.take_first(stage, &scenario.demand().stages()[stage]);
                let customer = view.escorted[id].insert(customer.ok_or(Illegal::NoCustomer)?);
                self.usage.waits[view.uavs[id].position.node] +=
                    (now - customer.waiting_since).ticks() as f64;
                customer.end_wait(now);
                scenario.samplers.escort.sample(mean, &mut customer.durations)
            }
        };
        remove(&mut view.uavs_by_node[view.uavs[id].position.node], id);
        view.uavs_by_node[transition.end.node].push(id);
        view.uavs[id] = Uav { position: transition.end, action, since: now, mean };
        view.answered[id] = Time::NEVER;
        view.idle -= 1;
        self.calendar.schedule(id.index() as u32, now + duration);
        Ok(())
    }

    /// Lets a customer of `route` in at `stage` of their walk, now and whatever the limits, so that a test can
    /// set up any queue. They count as an arrival, but make no [`Event`]: a policy learns of them from
    /// [`View::placed`]. Past the route's first stage, their wait is a hand-off wait.
    ///
    /// # Panics
    ///
    /// If `stage` is not on the route.
    pub fn place(&mut self, route: RouteId, stage: StageId) {
        let demand = self.view.scenario.demand();
        let legs_done = demand.walk(demand.routes()[route].stage).position(|other| other == stage);
        let is_under_way = legs_done.expect("the stage must be on the route") > 0;
        self.admit(route, stage, is_under_way.then_some(Time::ZERO));
        self.totals.arrivals += 1;
        self.view.placed += 1;
    }

    #[inline(always)]
    fn next_arrival(&mut self) -> Time {
        let gap: f64 = Exp1.sample(&mut self.arrivals);
        self.view.now + Time::nearest(gap * self.mean_gap)
    }

    #[inline(always)]
    fn arrive(&mut self) {
        let demand = self.view.scenario.demand();
        let route = demand.choose_route(&mut self.arrivals);
        if self.view.admits(route) {
            self.admit(route, demand.routes()[route].stage, None);
            self.view.events.push(Event::Arrived(route));
        } else {
            self.view.events.push(Event::TurnedAway(route));
        }
        self.totals.arrivals += 1;
    }

    #[inline(always)]
    fn admit(&mut self, route: RouteId, stage: StageId, pickup_wait: Option<Time>) {
        let (view, number) = (&mut self.view, self.totals.arrivals);
        let customer = Customer {
            number,
            route,
            arrived: view.now,
            waiting_since: view.now,
            pickup_wait,
            handoff_wait: Time::ZERO,
            durations: self.escorts.numbered(number).item_stream(),
        };
        view.queues.join(stage, &view.scenario.demand().stages()[stage], customer);
        view.in_system += 1;
    }

    #[inline(always)]
    fn finish(&mut self, id: UavId) {
        let view = &mut self.view;
        let uav = &mut view.uavs[id];
        let action = std::mem::replace(&mut uav.action, Action::Wait);
        view.events.push(Event::Finished(id, action));
        if action.is_wait() {
            return;
        }
        self.usage.jobs[Usage::kind(action)] += (view.now - uav.since).ticks() as f64;
        (uav.since, uav.mean) = (view.now, Time::ZERO);
        view.answered[id] = View::NOT_ANSWERED;
        view.idle += 1;
        if let Action::Escort(stage) = action
            && let Some(mut customer) = view.escorted[id].take()
        {
            let stages = view.scenario.demand().stages();
            self.totals.rewards += stages[stage].reward;
            if let Some(next) = stages[stage].next {
                customer.waiting_since = view.now;
                view.queues.join(next, &stages[next], customer);
            } else {
                view.in_system -= 1;
                self.departed.push(customer);
            }
        }
    }
}

/// Takes `item` out of a short list whose order does not matter.
#[inline]
fn remove<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if let Some(place) = list.iter().position(|other| *other == item) {
        list.swap_remove(place);
    }
}
