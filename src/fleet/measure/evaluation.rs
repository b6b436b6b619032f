//! Measures policies over independent replications, on the same customers.

use std::ops::Range;
use std::sync::Mutex;

use super::contender::Contender;
use super::plan::{Plan, RunOptions};
use super::replication::Setting;
use super::results::{Comparison, Difference, PolicyResult};
use super::summary::Summary;
use super::tally::{Tally, Visit};
use crate::Result;
use crate::engine::{Seed, Time};
use crate::experiment::{evaluation_seeds, replicate};
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::Bounds;
use crate::progress::{Progress, Silent, Task};

/// Hears each replication's customers, in order, with the policy's name and the replication's number.
pub type VisitSink<'a> = &'a mut (dyn FnMut(&str, u32, &[Visit]) -> Result<()> + Send);

type Gather<'a> = &'a mut (dyn FnMut(Tally) -> Result<()> + Send);

/// A scenario and a plan, on which policies are measured.
pub struct Evaluation<'a> {
    scenario: &'a Scenario,
    plan: Plan,
    seeds: Seed,
    optimum: Option<Bounds>,
    progress: &'a dyn Progress,
    visits: Option<VisitSink<'a>>,
    wait_limit: Option<Time>,
    keeps_visits: bool,
    keeps_replays: bool,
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
            wait_limit: None,
            keeps_visits: false,
            keeps_replays: false,
        })
    }

    /// Draws from `seeds`, in place of the streams that reports use.
    pub(in crate::fleet) fn with_seeds(self, seeds: Seed) -> Self {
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
        Self { visits: Some(sink), keeps_visits: true, ..self }
    }

    /// Lists the measured customers in each replication's counts.
    pub(crate) fn keeping_visits(self, keeps_visits: bool) -> Self {
        Self { keeps_visits, ..self }
    }

    /// Measures the share of all arrivals who are escorted to the end and wait less than `limit`.
    #[must_use]
    pub fn with_wait_limit(self, limit: Option<f64>) -> Self {
        Self { wait_limit: limit.map(|limit| self.scenario.time_unit().time(limit).max(Time::TICK)), ..self }
    }

    /// Records a stretch of each policy's first replication, for a report's page.
    #[must_use]
    pub(crate) fn with_replays(self, keeps_replays: bool) -> Self {
        Self { keeps_replays, ..self }
    }

    /// The size and seed of the run.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Measures one policy.
    pub fn simulate(&mut self, contender: &Contender) -> Result<PolicyResult> {
        let all = 0..self.plan.replications;
        self.summarise(contender.name(), contender.notes(), |this, gather| this.tally(contender, all, gather))
    }

    /// Runs some of a policy's replications, and hands each one's counts to `gather` in order.
    pub(crate) fn tally(&self, contender: &Contender, numbers: Range<u32>, gather: Gather) -> Result<()> {
        let task = Task::begin(self.progress, &format!("Simulating {}", contender.name()));
        let (done, count) = (Mutex::new(0.0), numbers.len() as f64);
        let progress = |share: f64| {
            let mut done = done.lock().expect("no panic holds the lock");
            *done += share / count;
            task.reach(*done)
        };
        let Self { scenario, ref plan, seeds, keeps_visits, keeps_replays, wait_limit, .. } = *self;
        let run = |seed| {
            contender.run(&Setting {
                scenario,
                plan,
                policy_name: contender.name(),
                seed,
                keeps_visits,
                keeps_replay: keeps_replays && seed == seeds.numbered(0),
                wait_limit: wait_limit.unwrap_or_default(),
                progress: &progress,
            })
        };
        if contender.runs_in_order() {
            return numbers.into_iter().try_for_each(|number| gather(run(seeds.numbered(number.into()))?));
        }
        replicate(seeds, numbers, run, gather)
    }

    /// A policy's result, from the counts of all its replications as `supply` gives them.
    pub(crate) fn summarise(
        &mut self,
        name: &str,
        notes: &[String],
        supply: impl FnOnce(&Self, Gather) -> Result<()>,
    ) -> Result<PolicyResult> {
        let mut sink = self.visits.take();
        let (mut summary, mut number) = (Summary::new(self.scenario, &self.plan), 0);
        let supplied = supply(self, &mut |mut tally| {
            summary.add(&mut tally);
            number += 1;
            sink.as_mut().zip(tally.visits).map_or(Ok(()), |(sink, visits)| sink(name, number - 1, &visits))
        });
        let result = supplied.map(|()| summary.finish(name, self.wait_limit.is_some()));
        self.visits = sink;
        let mut result = result?;
        result.gap = self.optimum.and_then(|optimum| optimum.shortfall(result.reward_rate.mean));
        result.notes.extend_from_slice(notes);
        Ok(result)
    }

    /// Measures every policy on the same customers, and pairs each with each later one.
    pub fn compare(&mut self, contenders: &[Contender]) -> Result<Comparison> {
        let policies = contenders.iter().map(|contender| self.simulate(contender)).collect::<Result<_>>()?;
        Ok(self.pair(policies))
    }

    pub(crate) fn pair(&self, policies: Vec<PolicyResult>) -> Comparison {
        let against_later =
            |index: usize| policies[index + 1..].iter().map(move |baseline| (index, baseline));
        let pairs = (0..policies.len()).flat_map(against_later);
        Comparison {
            scenario: self.scenario.name().to_owned(),
            time_unit: self.scenario.time_unit(),
            plan: self.plan,
            offered_reward_rate: self.scenario.offered_reward_rate(),
            optimum: self.optimum,
            differences: pairs.map(|(index, baseline)| Difference::new(&policies[index], baseline)).collect(),
            policies,
            notes: Vec::new(),
            source: self.scenario.clone(),
        }
    }
}
