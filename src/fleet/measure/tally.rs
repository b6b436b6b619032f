//! What is counted in one replication.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::causes::ByCause;
use super::replay::Replay;
use super::usage::Usage;
use crate::engine::Time;
use crate::fleet::model::ids::RouteId;
use crate::fleet::simulation::queues::Customer;
use crate::stats::TimeHistogram;

/// What became of the customers who arrived within the measured horizon.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Customers {
    /// The sum of the other four.
    pub arrived: u64,
    /// Not let in.
    pub turned_away: u64,
    /// Escorted to the end.
    pub completed: u64,
    /// Gave up before being picked up.
    pub abandoned: u64,
    /// Still in the system one horizon later.
    pub unfinished: u64,
}

impl Customers {
    pub(super) fn add(&mut self, other: &Self) {
        self.arrived += other.arrived;
        self.turned_away += other.turned_away;
        self.completed += other.completed;
        self.abandoned += other.abandoned;
        self.unfinished += other.unfinished;
    }

    /// Those who left without an escort.
    pub fn lost(&self) -> u64 {
        self.turned_away + self.abandoned
    }

    /// Those who were let in and whose waits are therefore recorded.
    pub fn admitted(&self) -> u64 {
        self.arrived - self.turned_away
    }
}

/// How a customer's visit ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Not let in.
    TurnedAway,
    /// Escorted to the end.
    Completed,
    /// Gave up before being picked up. The wait is that until then.
    Abandoned,
    /// Still in the system when the run ended. The waits are those so far.
    Unfinished,
}

/// One measured customer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// Their place in the replication's order of arrivals, from 0.
    pub number: u64,
    /// The walk that they asked for.
    pub route: RouteId,
    /// When they arrived.
    pub arrived: Time,
    /// How it ended.
    pub outcome: Outcome,
    /// When it ended, or the run did.
    pub ended: Time,
    /// The wait before the first E-job.
    pub pickup_wait: Time,
    /// The sum of the later waits.
    pub handoff_wait: Time,
    /// The two together, split by cause.
    pub causes: ByCause<Time>,
}

impl Visit {
    pub(super) fn of(customer: &Customer, outcome: Outcome, ended: Time, causes: ByCause<Time>) -> Self {
        let &Customer { number, route, arrived, pickup_wait, handoff_wait, .. } = customer;
        Self {
            number,
            route,
            arrived,
            outcome,
            ended,
            pickup_wait: pickup_wait.unwrap_or_default(),
            handoff_wait,
            causes,
        }
    }
}

/// The customers of one route, or of one hour. Each array holds the whole wait, the pickup wait and the hand-off wait.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RouteTally {
    pub customers: Customers,
    pub wait_ticks: [f64; 3],
    pub waits: [TimeHistogram; 3],
    pub walks_with_handoff_wait: u64,
}

impl RouteTally {
    #[inline]
    pub fn record(&mut self, visit: &Visit) {
        self.customers.arrived += 1;
        match visit.outcome {
            Outcome::TurnedAway => return self.customers.turned_away += 1,
            Outcome::Completed => self.customers.completed += 1,
            Outcome::Abandoned => self.customers.abandoned += 1,
            Outcome::Unfinished => self.customers.unfinished += 1,
        }
        let waits = [visit.pickup_wait + visit.handoff_wait, visit.pickup_wait, visit.handoff_wait];
        for (kind, wait) in waits.into_iter().enumerate() {
            self.wait_ticks[kind] += wait.ticks() as f64;
            self.waits[kind].record(wait);
        }
        self.walks_with_handoff_wait += u64::from(visit.handoff_wait > Time::ZERO);
    }
}

/// One replication's measures.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub events: u64,
    pub reward: f64,
    pub waiting_ticks: f64,
    pub usage: Usage,
    /// The customers who were escorted to the end, and waited less than `wait_limit`.
    pub prompt: u64,
    pub wait_limit: Time,
    /// For each stage, the escorts that began there less those that ended there.
    pub escorts_by_stage: Vec<i64>,
    pub routes: Vec<RouteTally>,
    /// By the hour of arrival, or empty if demand is steady.
    pub hours: Vec<RouteTally>,
    pub cause_ticks: [f64; 6],
    pub recalls: u64,
    /// Over the [trend's window](super::plan::Plan::trend_window): the rise in waiting customers, and the arrivals.
    pub late_growth: f64,
    pub late_arrivals: f64,
    /// The routes of customers who were left waiting for good.
    pub neglected: BTreeSet<RouteId>,
    pub stalled: bool,
    /// By each [counter's](crate::fleet::Counter) key: its phrase, its count and its chances.
    pub counters: BTreeMap<String, (String, u64, u64)>,
    /// Kept only on request.
    pub visits: Option<Vec<Visit>>,
    pub replay: Option<Replay>,
}

impl Tally {
    /// Records the visit if it began within `horizon`, and returns how many it recorded.
    #[inline(always)]
    pub fn record(&mut self, visit: Visit, horizon: &std::ops::Range<Time>) -> u64 {
        if !horizon.contains(&visit.arrived) {
            return 0;
        }
        self.prompt += u64::from(
            visit.outcome == Outcome::Completed && visit.pickup_wait + visit.handoff_wait < self.wait_limit,
        );
        self.routes[visit.route].record(&visit);
        if !self.hours.is_empty() {
            self.record_by_hour(&visit);
        }
        if visit.pickup_wait + visit.handoff_wait > Time::ZERO {
            for (sum, time) in self.cause_ticks.iter_mut().zip(visit.causes.into_array()) {
                *sum += time.ticks() as f64;
            }
        }
        if let Some(visits) = &mut self.visits {
            visits.push(visit);
        }
        1
    }

    #[inline(never)]
    fn record_by_hour(&mut self, visit: &Visit) {
        self.hours[visit.arrived.hour()].record(visit);
    }
}
