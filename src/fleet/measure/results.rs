//! What a comparison finds. These types are the JSON that the commands print.

use serde::Serialize;

use super::causes::ByCause;
use super::plan::Plan;
use super::replay::Replay;
use super::tally::Customers;
use crate::engine::TimeUnit;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::Bounds;
use crate::stats::{Estimate, TimeHistogram};

/// Several policies on the same customers.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The scenario's name.
    pub scenario: String,
    /// The unit of every time and rate.
    pub time_unit: TimeUnit,
    /// The size and seed of the run.
    #[serde(flatten)]
    pub plan: Plan,
    /// The reward rate if every customer were served at once.
    pub offered_reward_rate: f64,
    /// Proven bounds on the best reward rate, where they are known.
    pub optimum: Option<Bounds>,
    /// Each policy, in the order given.
    pub policies: Vec<PolicyResult>,
    /// Each policy against each later one.
    pub differences: Vec<Difference>,
    /// What a reader must know about the run as a whole.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) source: Scenario,
}

/// One policy's measures.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PolicyResult {
    /// The policy's name.
    pub name: String,
    /// Events simulated, warm-up and follow-up included.
    pub events: u64,
    /// How far the mean reward rate is below the middle of the optimum's bounds, as a share of it.
    pub gap: Option<f64>,
    /// E-jobs served per unit of time.
    pub service_rate: Estimate,
    /// Rewards less waiting costs, per unit of time.
    pub reward_rate: Estimate,
    /// The number of customers waiting, averaged over time.
    pub customers_waiting: Estimate,
    /// All customers.
    #[serde(flatten)]
    pub service: Service,
    /// The share of all arrivals who were escorted to the end with less than the
    /// [limit](super::evaluation::Evaluation::with_wait_limit) of waiting, if one was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_limit: Option<Estimate>,
    /// Why customers waited, unless none did.
    pub wait_causes: Option<ByCause<Cause>>,
    /// What the UAVs did.
    pub uav_time: UavTime,
    /// Whether the queues grew without bound. Mean waits are then left out.
    pub overloaded: bool,
    /// Whether, in some replication, the system was full and every UAV waited for good.
    pub stalled: bool,
    /// The routes with a customer who was left waiting for good.
    pub neglected_routes: Vec<String>,
    /// The policy's own [counters](crate::fleet::Counter), as shares.
    pub shares: std::collections::BTreeMap<String, Option<f64>>,
    /// The above in words, with anything else that a reader must know about the policy.
    pub notes: Vec<String>,
    /// The customers by the hour of the day in which they came, unless demand is steady.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hours: Vec<HourResult>,
    /// Each E-job.
    pub jobs: Vec<JobResult>,
    /// Each route.
    pub routes: Vec<RouteResult>,
    /// Each node.
    pub nodes: Vec<NodeResult>,
    /// Each station.
    pub stations: Vec<StationResult>,
    #[serde(skip)]
    pub(crate) samples: Samples,
    #[serde(skip)]
    pub(crate) replay: Option<Replay>,
}

impl PolicyResult {
    /// The same without its lists of jobs, routes and nodes.
    pub(crate) fn summary(&self) -> Self {
        Self {
            jobs: Vec::new(),
            routes: Vec::new(),
            nodes: Vec::new(),
            replay: None,
            stations: self.stations.clone(),
            hours: self.hours.clone(),
            name: self.name.clone(),
            service: self.service.clone(),
            neglected_routes: self.neglected_routes.clone(),
            shares: self.shares.clone(),
            notes: self.notes.clone(),
            samples: self.samples.clone(),
            ..*self
        }
    }
}

/// The shares of the UAVs' time, which sum to 1.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct UavTime {
    /// With a customer.
    pub escorting: Estimate,
    /// Flying empty.
    pub flying: Estimate,
    /// At a charger.
    pub refuelling: Estimate,
    /// In the queue for one.
    pub queueing: Estimate,
    /// With no order, in the air.
    pub hovering: Estimate,
    /// With no order, on the ground.
    pub idle: Estimate,
}

/// The waiting that one cause accounts for.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// For each customer, unless the queues grew without bound. The means of all causes sum to the mean wait.
    pub mean: Option<Estimate>,
    /// As a share of all waiting.
    pub share: f64,
}

/// One hour of the day.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct HourResult {
    /// From 0 to 23.
    pub hour: usize,
    /// The customers who arrived in it.
    #[serde(flatten)]
    pub service: Service,
}

/// One node.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NodeResult {
    /// Its name.
    pub id: String,
    /// The number of customers waiting there, averaged over time.
    pub customers_waiting: f64,
}

/// One station.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StationResult {
    /// Its name.
    pub id: String,
    /// The most UAVs that stood there at once, in any replication.
    pub most_pads_in_use: u32,
}

/// Each replication's numerator and denominator, for pairing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Samples {
    pub reward_rate: Vec<(f64, f64)>,
    pub service_rate: Vec<(f64, f64)>,
    pub wait: Vec<(f64, f64)>,
}

/// How a set of customers fared. A statistic of no customers is `None`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Service {
    /// The share of arrivals that were turned away.
    pub turned_away_share: Option<Estimate>,
    /// The share of arrivals that gave up.
    pub abandoned_share: Option<Estimate>,
    /// The share of walks in which the customer was left waiting on the way.
    pub handoff_wait_share: Option<Estimate>,
    /// A customer's pickup wait plus their hand-off wait.
    pub wait: Waits,
    /// The wait before the first E-job.
    pub pickup_wait: Waits,
    /// The sum of a customer's later waits.
    pub handoff_wait: Waits,
    /// What became of them.
    pub customers: Customers,
}

impl Service {
    /// The three waits, each with its key.
    pub fn waits(&self) -> [(&'static str, &Waits); 3] {
        [("wait", &self.wait), ("pickup_wait", &self.pickup_wait), ("handoff_wait", &self.handoff_wait)]
    }
}

/// The distribution of a wait. Percentiles are good to three digits; the mean and the maximum are exact.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Waits {
    /// The mean, unless the queues grew without bound.
    pub mean: Option<Estimate>,
    /// The median.
    pub p50: Option<f64>,
    /// The 95th percentile.
    pub p95: Option<f64>,
    /// The 99th percentile.
    pub p99: Option<f64>,
    /// The 99.9th percentile.
    pub p999: Option<f64>,
    /// The longest.
    pub max: Option<f64>,
    /// All of the waits.
    #[serde(skip)]
    pub histogram: TimeHistogram,
}

/// One E-job.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct JobResult {
    /// The node where it starts.
    pub from: String,
    /// The node where it ends.
    pub to: String,
    /// How often it is served, per unit of time.
    pub service_rate: Estimate,
}

/// One route.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RouteResult {
    /// Its `id`, or else its path.
    pub name: String,
    /// Its customers.
    #[serde(flatten)]
    pub service: Service,
}

/// One policy less another, paired by replication.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The policy.
    pub policy: String,
    /// What is subtracted from it.
    pub baseline: String,
    /// In reward rate.
    pub reward_rate: Option<Estimate>,
    /// In service rate.
    pub service_rate: Option<Estimate>,
    /// In mean wait, where both have one.
    pub wait: Option<Estimate>,
}

impl Difference {
    /// `policy` less `baseline`, which must have been run on the same scenario and plan.
    pub fn new(policy: &PolicyResult, baseline: &PolicyResult) -> Self {
        let (ours, theirs) = (&policy.samples, &baseline.samples);
        let both_have_means = policy.service.wait.mean.and(baseline.service.wait.mean);
        Self {
            policy: policy.name.clone(),
            baseline: baseline.name.clone(),
            reward_rate: Estimate::difference(&ours.reward_rate, &theirs.reward_rate),
            service_rate: Estimate::difference(&ours.service_rate, &theirs.service_rate),
            wait: both_have_means.and_then(|_| Estimate::difference(&ours.wait, &theirs.wait)),
        }
    }
}
