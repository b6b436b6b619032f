//! Gathers replications into a policy's result.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use super::replay::Replay;
use super::results::{
    Cause, HourResult, JobResult, NodeResult, PolicyResult, RouteResult, Samples, Service, StationResult,
    UavTime, Waits,
};
use super::tally::Customers;
use super::tally::{RouteTally, Tally};
use crate::engine::{Time, TimeUnit};
use crate::fleet::model::ids::RouteId;
use crate::fleet::scenario::checked::Scenario;
use crate::stats::{Estimate, Ratio, TimeHistogram};
use crate::store::grouped;

/// The rise in waiting customers, in standard deviations of the arrivals, that counts as overload.
/// A queue on the very edge of stability wanders by about one.
const OVERLOAD_DEVIATIONS: f64 = 3.0;
const MOST_ROUTES_NAMED: usize = 5;

pub(super) struct Summary<'a> {
    scenario: &'a Scenario,
    plan: &'a Plan,
    events: u64,
    samples: Samples,
    customers_waiting: Ratio,
    uav_time: [Ratio; 6],
    causes: [Ratio; 6],
    recalls: u64,
    waits_by_node: Vec<f64>,
    most_pads: Vec<u32>,
    prompt: Ratio,
    replay: Option<Replay>,
    jobs: Vec<Ratio>,
    all: ServiceSummary,
    routes: Vec<ServiceSummary>,
    hours: Vec<ServiceSummary>,
    late_growth: f64,
    late_arrivals: f64,
    neglected: BTreeSet<RouteId>,
    stalled: u32,
    counters: BTreeMap<String, (String, u64, u64)>,
}

impl<'a> Summary<'a> {
    pub fn new(scenario: &'a Scenario, plan: &'a Plan) -> Self {
        Self {
            scenario,
            plan,
            events: 0,
            samples: Samples::default(),
            customers_waiting: Ratio::default(),
            uav_time: Default::default(),
            causes: Default::default(),
            recalls: 0,
            hours: Vec::new(),
            waits_by_node: vec![0.0; scenario.network().nodes().len()],
            most_pads: vec![0; scenario.network().nodes().len()],
            prompt: Ratio::default(),
            replay: None,
            jobs: vec![Ratio::default(); scenario.network().jobs().len()],
            all: ServiceSummary::default(),
            routes: vec![ServiceSummary::default(); scenario.demand().routes().len()],
            late_growth: 0.0,
            late_arrivals: 0.0,
            neglected: BTreeSet::new(),
            stalled: 0,
            counters: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, tally: &mut Tally) {
        let (unit, horizon) = (self.scenario.time_unit(), self.plan.horizon);
        let mut served = vec![0; self.jobs.len()];
        for (index, stage) in self.scenario.demand().stages().iter().enumerate().rev() {
            let count = tally.escorts_by_stage[index];
            served[stage.job] += count as u64;
            stage.next.into_iter().for_each(|next| tally.escorts_by_stage[next] += count);
        }
        self.jobs.iter_mut().zip(&served).for_each(|(job, &count)| job.add(count as f64, horizon));
        let mut all = RouteTally::default();
        for (summary, route) in self.routes.iter_mut().zip(&tally.routes) {
            summary.add(route, unit);
            all.customers.add(&route.customers);
            all.walks_with_handoff_wait += route.walks_with_handoff_wait;
            all.wait_ticks.iter_mut().zip(route.wait_ticks).for_each(|(sum, ticks)| *sum += ticks);
        }
        self.all.add(&all, unit);
        self.hours.resize_with(tally.hours.len(), ServiceSummary::default);
        self.hours.iter_mut().zip(&tally.hours).for_each(|(summary, hour)| summary.add(hour, unit));
        for (cause, ticks) in self.causes.iter_mut().zip(tally.cause_ticks) {
            cause.add(ticks / unit.ticks(), all.customers.admitted() as f64);
        }
        self.recalls += tally.recalls;
        self.samples.reward_rate.push((tally.reward, horizon));
        self.samples.service_rate.push((served.iter().sum::<u64>() as f64, horizon));
        self.samples.wait.push((all.wait_ticks[0] / unit.ticks(), all.customers.admitted() as f64));
        self.customers_waiting.add(tally.waiting_ticks / unit.ticks(), horizon);
        let whole = horizon * unit.ticks() * self.scenario.uavs() as f64;
        self.uav_time
            .iter_mut()
            .zip(tally.usage.activities)
            .for_each(|(share, time)| share.add(time.max(0.0), whole));
        let pads = self.most_pads.iter_mut().zip(&tally.usage.most_on_the_ground);
        pads.for_each(|(most, &count)| *most = count.max(*most));
        self.waits_by_node.iter_mut().zip(&tally.usage.waits).for_each(|(sum, ticks)| *sum += ticks);
        self.prompt.add(tally.prompt as f64, all.customers.arrived as f64);
        self.replay = self.replay.take().or(tally.replay.take());
        self.events += tally.events;
        self.late_growth += tally.late_growth;
        self.late_arrivals += tally.late_arrivals;
        self.neglected.extend(&tally.neglected);
        self.stalled += u32::from(tally.stalled);
        for (key, (phrase, count, out_of)) in std::mem::take(&mut tally.counters) {
            let sums = self.counters.entry(key).or_insert((phrase, 0, 0));
            (sums.1, sums.2) = (sums.1 + count, sums.2 + out_of);
        }
    }

    /// `has_limit` says whether the waits were held against a limit.
    pub fn finish(mut self, name: &str, has_limit: bool) -> PolicyResult {
        let (scenario, unit) = (self.scenario, self.scenario.time_unit());
        for route in &self.routes {
            self.all.histograms.iter_mut().zip(&route.histograms).for_each(|(all, part)| all.merge(part));
        }
        let is_growing = self.late_growth > OVERLOAD_DEVIATIONS * self.late_arrivals.sqrt();
        // With no trend to go by, a backlog that a further day does not clear is no rush hour.
        let has_backlog = self.plan.trend_window(scenario).is_none()
            && unit.time(self.plan.horizon) >= Time::DAY
            && 10 * self.all.customers.unfinished > self.all.customers.admitted();
        let overloaded = is_growing || has_backlog;
        let neglected_routes: Vec<String> =
            self.neglected.iter().map(|&route| scenario.route_name(route)).collect();
        let notes = self.notes(overloaded, &neglected_routes);
        let rate = |ratio: &Ratio| ratio.estimate().expect("the horizon is positive");
        let network = scenario.network();
        let e_jobs = network
            .jobs()
            .map(|id| (network.job(id), &self.jobs[id]))
            .filter(|(job, _)| job.escort.is_some());
        let node_name = |node| network.node(node).id.clone();
        let [escorting, flying, refuelling, queueing, hovering, idle] = self.uav_time.each_ref().map(rate);
        let waited: f64 = self.causes.iter().filter_map(Ratio::value).sum();
        let cause = |ratio: Ratio| Cause {
            mean: ratio.estimate().filter(|_| !overloaded),
            share: ratio.value().unwrap_or_default() / waited,
        };
        let measured_ticks = self.plan.horizon * unit.ticks() * f64::from(self.plan.replications);
        let node = |node| NodeResult {
            id: node_name(node),
            customers_waiting: self.waits_by_node[node] / measured_ticks,
        };
        // Replications that all agree give an interval of no width, however few their customers. Even if all
        // were prompt, the true share could be this low.
        let surest = 0.025_f64.powf(1.0 / self.all.customers.arrived as f64);
        let within_limit = self.prompt.estimate().filter(|_| has_limit).map(|share| Estimate {
            low: share.low.map(|low| low.clamp(0.0, surest)),
            high: share.high.map(|high| high.min(1.0)),
            ..share
        });
        PolicyResult {
            uav_time: UavTime { escorting, flying, refuelling, queueing, hovering, idle },
            wait_causes: (waited > 0.0).then(|| self.causes.map(cause).into()),
            hours: (self.hours.into_iter().enumerate())
                .map(|(hour, summary)| HourResult { hour, service: summary.finish(unit, overloaded) })
                .collect(),
            nodes: network.nodes().map(node).collect(),
            stations: (network.stations().iter())
                .map(|&station| StationResult {
                    id: node_name(station),
                    most_pads_in_use: self.most_pads[station],
                })
                .collect(),
            within_limit,
            replay: self.replay,
            name: name.to_owned(),
            events: self.events,
            gap: None,
            service_rate: rate(&self.samples.service_rate.iter().copied().collect()),
            reward_rate: rate(&self.samples.reward_rate.iter().copied().collect()),
            customers_waiting: rate(&self.customers_waiting),
            service: self.all.finish(unit, overloaded),
            overloaded,
            stalled: self.stalled > 0,
            neglected_routes,
            shares: (self.counters.into_iter())
                .map(|(key, (_, count, out_of))| (key, (out_of > 0).then(|| count as f64 / out_of as f64)))
                .collect(),
            notes,
            jobs: e_jobs
                .map(|(job, served)| JobResult {
                    from: node_name(job.from),
                    to: node_name(job.to),
                    service_rate: rate(served),
                })
                .collect(),
            routes: (self.routes.into_iter().enumerate())
                .map(|(index, route)| RouteResult {
                    name: scenario.route_name(RouteId::new(index)),
                    service: route.finish(unit, overloaded),
                })
                .collect(),
            samples: self.samples,
        }
    }

    fn notes(&self, overloaded: bool, neglected: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        let (replications, unit) = (self.plan.replications, self.scenario.time_unit());
        let window = self.plan.trend_window(self.scenario);
        if let Some(period) = self.scenario.demand().period().filter(|_| self.plan.is_lopsided(self.scenario))
        {
            notes.push(format!(
                "PARTIAL: demand repeats every {} {unit}, and the horizon is no multiple of that, so it leaves out or \
                 overweights some hours or days.",
                grouped(unit.amount(period) as u64)
            ));
        }
        match window {
            None if overloaded => notes
                .push("OVERLOADED: the backlog outlasts a further horizon, so there is no mean wait.".into()),
            None => notes.push("The run is too short to tell a rush hour from an overload.".into()),
            Some(_) => {}
        }
        if let Some([from, to]) = window.filter(|_| overloaded) {
            let growth = self.late_growth / f64::from(replications) / unit.amount(to - from);
            notes.push(format!(
                "OVERLOADED: the queues grow by about {growth:.2e} customers per {unit}, so there is no mean wait. The \
                 percentiles, and any waiting cost, hold for this horizon only."
            ));
        }
        if self.stalled > 0 {
            notes.push(format!(
                "STALLED in {} of {replications} replications: the system was full, and every UAV went on waiting.",
                self.stalled
            ));
        }
        if !neglected.is_empty() {
            let (named, others) = neglected.split_at(neglected.len().min(MOST_ROUTES_NAMED));
            let others =
                if others.is_empty() { String::new() } else { format!("; and {} more", others.len()) };
            notes.push(format!(
                "NEVER SERVES some customers: they were left waiting for good on {}{others}.",
                named.join("; ")
            ));
        }
        if self.all.customers.unfinished > 0 {
            notes.push(format!(
                "{} customers were unfinished one horizon later, and count with their waits so far.",
                grouped(self.all.customers.unfinished)
            ));
        }
        if self.recalls > 0 {
            notes.push(format!(
                "{} times a UAV hovered until it had no fuel to spare, and was recalled.",
                grouped(self.recalls)
            ));
        }
        for (phrase, count, out_of) in self.counters.values().filter(|(_, count, _)| *count > 0) {
            let percent = 100.0 * *count as f64 / *out_of as f64;
            let figure = if percent < 0.01 { "Under 0.01".to_owned() } else { format!("{percent:.2}") };
            notes.push(format!("{figure}% {phrase}."));
        }
        notes
    }
}

/// The customers of one route, of one hour, or of all. Each array holds the whole, pickup and hand-off waits.
#[derive(Debug, Clone, Default)]
struct ServiceSummary {
    customers: Customers,
    turned_away: Ratio,
    abandoned: Ratio,
    handoff_waits: Ratio,
    means: [Ratio; 3],
    histograms: [TimeHistogram; 3],
}

impl ServiceSummary {
    fn add(&mut self, tally: &RouteTally, unit: TimeUnit) {
        let admitted = tally.customers.admitted() as f64;
        self.customers.add(&tally.customers);
        self.turned_away.add(tally.customers.turned_away as f64, tally.customers.arrived as f64);
        self.abandoned.add(tally.customers.abandoned as f64, tally.customers.arrived as f64);
        self.handoff_waits.add(tally.walks_with_handoff_wait as f64, admitted);
        for kind in 0..3 {
            self.means[kind].add(tally.wait_ticks[kind] / unit.ticks(), admitted);
            self.histograms[kind].merge(&tally.waits[kind]);
        }
    }

    fn finish(mut self, unit: TimeUnit, overloaded: bool) -> Service {
        let [wait, pickup_wait, handoff_wait] = [0, 1, 2].map(|kind| {
            let mean = self.means[kind].estimate().filter(|_| !overloaded);
            waits(mean, std::mem::take(&mut self.histograms[kind]), unit)
        });
        Service {
            turned_away_share: self.turned_away.estimate(),
            abandoned_share: self.abandoned.estimate(),
            handoff_wait_share: self.handoff_waits.estimate(),
            wait,
            pickup_wait,
            handoff_wait,
            customers: self.customers,
        }
    }
}

fn waits(mean: Option<Estimate>, histogram: TimeHistogram, unit: TimeUnit) -> Waits {
    let quantiles = histogram.quantiles([0.5, 0.95, 0.99, 0.999]);
    let [p50, p95, p99, p999] = [0, 1, 2, 3].map(|index| quantiles.map(|times| unit.amount(times[index])));
    Waits { mean, p50, p95, p99, p999, max: histogram.max().map(|time| unit.amount(time)), histogram }
}
