//! The CSV tables and HdrHistogram logs of a fleet comparison.

use std::io;
use std::time::Duration;

use hdrhistogram::serialization::V2DeflateSerializer;
use hdrhistogram::serialization::interval_log::IntervalLogWriterBuilder;
use rustc_hash::FxHashSet;

use crate::Result;
use crate::engine::TimeUnit;
use crate::fleet::{ByCause, Comparison, Outcome, PolicyResult, RouteId, Scenario, Service, Visit};
use crate::report::csv::{Row, as_text, write_rows};
use crate::report::folder::Folder;
use crate::store::PendingFile;

pub(super) fn add_tables(comparison: &Comparison, folder: &mut Folder) -> Result<()> {
    let policies = || comparison.policies.iter();
    let of = |policy: &PolicyResult| Row::default().text("policy", &policy.name);
    let overall = policies().map(|policy| {
        let row = of(policy)
            .estimate("service_rate", Some(policy.service_rate))
            .estimate("reward_rate", Some(policy.reward_rate))
            .value("gap", policy.gap)
            .value("overloaded", Some(policy.overloaded))
            .value("stalled", Some(policy.stalled))
            .value("neglected_routes", Some(policy.neglected_routes.len()));
        let causes = policy.wait_causes.map_or([None; 6], |causes| causes.into_array().map(Some));
        ByCause::<()>::KEYS
            .into_iter()
            .zip(causes)
            .fold(with_service(row, &policy.service), |row, (key, cause)| {
                row.value(&format!("{key}_share"), cause.map(|cause| cause.share))
            })
    });
    folder.add("policies.csv", |out| write_rows(out, overall))?;
    let routes = policies().flat_map(|policy| {
        policy
            .routes
            .iter()
            .map(move |route| with_service(of(policy).text("route", &route.name), &route.service))
    });
    folder.add("routes.csv", |out| write_rows(out, routes))?;
    let hours = policies().flat_map(|policy| {
        policy
            .hours
            .iter()
            .map(move |hour| with_service(of(policy).value("hour", Some(hour.hour)), &hour.service))
    });
    if !comparison.policies[0].hours.is_empty() {
        folder.add("hours.csv", |out| write_rows(out, hours))?;
    }
    let jobs = policies().flat_map(|policy| {
        policy.jobs.iter().map(move |job| {
            of(policy)
                .text("from", &job.from)
                .text("to", &job.to)
                .estimate("service_rate", Some(job.service_rate))
        })
    });
    folder.add("jobs.csv", |out| write_rows(out, jobs))?;
    let stations = policies().flat_map(|policy| {
        policy.stations.iter().map(move |station| {
            of(policy).text("station", &station.id).value("most_pads_in_use", Some(station.most_pads_in_use))
        })
    });
    folder.add("stations.csv", |out| write_rows(out, stations))?;
    if comparison.differences.is_empty() {
        return Ok(());
    }
    let differences = comparison.differences.iter().map(|pair| {
        Row::default()
            .text("policy", &pair.policy)
            .text("baseline", &pair.baseline)
            .estimate("service_rate", pair.service_rate)
            .estimate("reward_rate", pair.reward_rate)
            .estimate("wait", pair.wait)
    });
    folder.add("differences.csv", |out| write_rows(out, differences))
}

fn with_service(mut row: Row, service: &Service) -> Row {
    for (key, waits) in service.waits() {
        row = row.estimate(&format!("{key}_mean"), waits.mean);
        for (name, value) in [
            ("p50", waits.p50),
            ("p95", waits.p95),
            ("p99", waits.p99),
            ("p999", waits.p999),
            ("max", waits.max),
        ] {
            row = row.value(&format!("{key}_{name}"), value);
        }
    }
    let customers = service.customers;
    row.estimate("turned_away_share", service.turned_away_share)
        .estimate("abandoned_share", service.abandoned_share)
        .estimate("handoff_wait_share", service.handoff_wait_share)
        .value("arrived", Some(customers.arrived))
        .value("turned_away", Some(customers.turned_away))
        .value("completed", Some(customers.completed))
        .value("abandoned", Some(customers.abandoned))
        .value("unfinished", Some(customers.unfinished))
}

/// One log for each policy and kind of wait, with no tags, which is what every reader takes by default.
pub(super) fn add_histogram_logs(comparison: &Comparison, folder: &mut Folder) -> Result<()> {
    let horizon = Duration::from_micros(comparison.time_unit.time(comparison.plan.horizon).ticks() as u64);
    let mut taken = FxHashSet::default();
    for policy in &comparison.policies {
        let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let mut stem: String = policy.name.chars().take(50).map(safe).collect();
        while !taken.insert(stem.to_lowercase()) {
            stem.push('_');
        }
        for (key, waits) in policy.service.waits() {
            folder.add(&format!("{stem}.{key}.hlog"), |mut out| {
                IntervalLogWriterBuilder::new()
                    .add_comment("[Histogram log format version 1.3]")
                    .add_comment(&format!("[Values: {key} in microseconds, over all replications]"))
                    .with_max_value_divisor(TimeUnit::Second.ticks())
                    .begin_log_with(&mut out, &mut V2DeflateSerializer::new())?
                    .write_histogram(&waits.histogram.to_hdr(), Duration::ZERO, horizon, None)
                    .map_err(io::Error::other)
            })?;
        }
    }
    Ok(())
}

/// `customers.csv`, written as the replications come in.
#[derive(Debug)]
pub struct CustomerRows {
    file: PendingFile,
    routes: Vec<String>,
    unit: TimeUnit,
}

impl CustomerRows {
    /// Opens the file and writes its header.
    pub fn open(folder: &Folder, scenario: &Scenario) -> Result<Self> {
        let mut file = folder.create("customers.csv")?;
        file.append(|out| {
            writeln!(
                out,
                "policy,replication,customer,route,arrived,outcome,ended,wait,pickup_wait,handoff_wait,{}",
                ByCause::<()>::KEYS.join(",")
            )
        })?;
        let name = |index| as_text(&scenario.route_name(RouteId::new(index))).into_owned();
        Ok(Self {
            file,
            routes: (0..scenario.demand().routes().len()).map(name).collect(),
            unit: scenario.time_unit(),
        })
    }

    /// Adds one replication's customers.
    pub fn add(&mut self, policy: &str, replication: u32, visits: &[Visit]) -> Result<()> {
        let (policy, unit) = (as_text(policy), self.unit);
        self.file.append(|out| {
            let mut writer = csv::Writer::from_writer(out);
            for &Visit { number, route, arrived, outcome, ended, pickup_wait, handoff_wait, causes } in visits
            {
                let waits = [pickup_wait + handoff_wait, pickup_wait, handoff_wait];
                let cell = |wait| (outcome != Outcome::TurnedAway).then(|| unit.amount(wait));
                let waits = (waits.map(cell), causes.into_array().map(cell));
                let (arrived, ended) = (unit.amount(arrived), unit.amount(ended));
                writer.serialize((
                    &policy,
                    replication,
                    number,
                    &self.routes[route],
                    arrived,
                    outcome,
                    ended,
                    waits,
                ))?;
            }
            writer.flush()
        })
    }

    /// Hands the finished file to the folder.
    pub fn close(self, folder: &mut Folder) {
        folder.keep(self.file);
    }
}
