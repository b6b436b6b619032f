//! Measures policies over independent replications, on the same customers.

mod plan;
mod replication;
mod results;
mod summary;
mod tally;

use std::sync::Mutex;

pub use plan::{Plan, RunOptions};
use replication::{Setting, replicate_once};
pub use results::{Comparison, Difference, JobResult, PolicyResult, RouteResult, Service, Waits};
use summary::Summary;
use tally::Tally;
pub use tally::{Customers, Outcome, Visit};

use super::{Policy, Scenario};
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::experiment::{evaluation_seeds, replicate};
use crate::mdp::Bounds;
use crate::progress::{Progress, Silent, Task};

/// A named way of making a policy, once for each replication.
pub struct Contender<'a> {
    name: String,
    notes: Vec<String>,
    run: Box<Run<'a>>,
}

type Run<'a> = dyn Fn(&Setting) -> Result<Tally> + Send + Sync + 'a;

impl<'a> Contender<'a> {
    /// `make` gets a random stream that is the policy's own.
    pub fn new<P: Policy>(name: impl Into<String>, make: impl Fn(Stream) -> P + Send + Sync + 'a) -> Self {
        let run =
            move |setting: &Setting| replicate_once(setting, make(setting.seed.named("policy").stream()));
        Self { name: name.into(), notes: Vec::new(), run: Box::new(run) }
    }

    /// Adds sentences that every report of this policy will carry.
    #[must_use]
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// The name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Hears each replication's customers, in order, with the policy's name and the replication's number.
pub type VisitSink<'a> = &'a mut (dyn FnMut(&str, u32, &[Visit]) -> Result<()> + Send);

/// A scenario and a plan, on which policies are measured.
pub struct Evaluation<'a> {
    scenario: &'a Scenario,
    plan: Plan,
    seeds: Seed,
    optimum: Option<Bounds>,
    progress: &'a dyn Progress,
    visits: Option<VisitSink<'a>>,
}

impl<'a> Evaluation<'a> {
    /// Fails if the options are out of range.
    pub fn new(scenario: &'a Scenario, options: RunOptions) -> Result<Self> {
        let plan = Plan::new(scenario, options)?;
        Ok(Self {
            scenario,
            plan,
            seeds: evaluation_seeds(plan.seed),
            optimum: None,
            progress: &Silent,
            visits: None,
        })
    }

    /// Draws from `seeds`, in place of the streams that reports use.
    pub(super) fn with_seeds(self, seeds: Seed) -> Self {
        Self { seeds, ..self }
    }

    /// Reports gaps to this optimum.
    #[must_use]
    pub fn with_optimum(self, optimum: Option<Bounds>) -> Self {
        Self { optimum, ..self }
    }

    /// Reports progress here.
    #[must_use]
    pub fn with_progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Hands every measured customer to `sink`.
    #[must_use]
    pub fn with_visits(self, sink: VisitSink<'a>) -> Self {
        Self { visits: Some(sink), ..self }
    }

    /// The size and seed of the run.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Measures one policy.
    pub fn simulate(&mut self, contender: &Contender) -> Result<PolicyResult> {
        let (scenario, plan, name) = (self.scenario, &self.plan, contender.name());
        let task = Task::begin(self.progress, &format!("Simulating {name}"));
        let done = Mutex::new(0.0);
        let progress = |share: f64| {
            let mut done = done.lock().expect("no panic holds the lock");
            *done += share / f64::from(plan.replications);
            task.reach(*done)
        };
        let keeps_visits = self.visits.is_some();
        let (mut summary, mut number) = (Summary::new(scenario, plan), 0);
        replicate(
            self.seeds,
            plan.replications,
            |seed| {
                (contender.run)(&Setting {
                    scenario,
                    plan,
                    policy_name: name,
                    seed,
                    keeps_visits,
                    progress: &progress,
                })
            },
            |tally| {
                summary.add(&tally);
                number += 1;
                self.visits
                    .as_mut()
                    .zip(tally.visits)
                    .map_or(Ok(()), |(sink, visits)| sink(name, number - 1, &visits))
            },
        )?;
        let mut result = summary.finish(name);
        result.gap = self.optimum.and_then(|optimum| optimum.shortfall(result.reward_rate.mean));
        result.notes.extend(contender.notes.iter().cloned());
        Ok(result)
    }

    /// Measures every policy on the same customers, and pairs each with each later one.
    pub fn compare(&mut self, contenders: &[Contender]) -> Result<Comparison> {
        let policies =
            contenders.iter().map(|contender| self.simulate(contender)).collect::<Result<Vec<_>>>()?;
        let against_later =
            |index: usize| policies[index + 1..].iter().map(move |baseline| (index, baseline));
        let pairs = (0..policies.len()).flat_map(against_later);
        Ok(Comparison {
            scenario: self.scenario.name().to_owned(),
            time_unit: self.scenario.time_unit(),
            plan: self.plan,
            offered_reward_rate: self.scenario.offered_reward_rate(),
            optimum: self.optimum,
            differences: pairs.map(|(index, baseline)| Difference::new(&policies[index], baseline)).collect(),
            policies,
            notes: Vec::new(),
        })
    }
}
