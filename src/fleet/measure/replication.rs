//! One run of a policy: warm-up, measured horizon and follow-up.

use super::causes::Causes;
use super::measures::Measures;
use super::plan::Plan;
use super::replay::Recorder;
use super::tally::{Outcome, RouteTally, Tally, Visit};
use super::usage::Usage;
use crate::engine::{Seed, Time};
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::asking::{Counter, Policy};
use crate::fleet::simulation::run::{Simulation, Totals};
use crate::store::grouped;
use crate::{Error, Result};

/// Beyond this the customers alone take more than a gigabyte.
const MOST_IN_SYSTEM: u32 = 20_000_000;
/// A run goes on in slices of time, between which it reports. They are fitted to hold about so many events.
const EVENTS_IN_A_SLICE: u64 = 2048;
/// A replay is recorded in so many slices, after each of which it may be full.
const REPLAY_SLICES: i64 = 200;

/// Everything that a replication needs beside its policy.
pub(super) struct Setting<'a> {
    pub scenario: &'a Scenario,
    pub plan: &'a Plan,
    pub policy_name: &'a str,
    pub seed: Seed,
    pub keeps_visits: bool,
    pub keeps_replay: bool,
    pub wait_limit: Time,
    /// Hears each further share of this replication that is done, and may cancel it.
    pub progress: &'a dyn Fn(f64) -> Result<()>,
}

struct Replication<'a, P> {
    setting: &'a Setting<'a>,
    simulation: Simulation<'a, Measures>,
    policy: P,
    /// The end of the measured horizon.
    end: Time,
    /// Every instant before this has been played.
    reached: Time,
    slice: Time,
    reported_share: f64,
    /// The ends of the trend's window that are yet to come, the next last, each with the sign of its counts.
    trend_marks: Vec<(Time, f64)>,
}

pub(super) fn replicate_once(setting: &Setting, policy: impl Policy) -> Result<Tally> {
    let (scenario, plan) = (setting.scenario, setting.plan);
    let (start, horizon) = (scenario.time_unit().time(plan.warmup), scenario.time_unit().time(plan.horizon));
    let stages = scenario.demand().stages().len();
    let hours = scenario.demand().hourly_rates().map_or(0, |rates| rates.len());
    let measures = Measures {
        horizon: start..start + horizon,
        tally: Tally {
            escorts_by_stage: vec![0; stages],
            routes: vec![RouteTally::default(); scenario.demand().routes().len()],
            hours: vec![RouteTally::default(); hours],
            visits: setting.keeps_visits.then(Vec::new),
            wait_limit: setting.wait_limit,
            ..Tally::default()
        },
        settled: 0,
        last_served: vec![Time::ZERO; stages],
        causes: Causes::new(scenario.uavs()),
        usage: Usage::new(scenario),
        recorder: None,
    };
    let mut run = Replication {
        setting,
        simulation: Simulation::observed(scenario, setting.seed, measures),
        policy,
        end: start + horizon,
        reached: Time::ZERO,
        slice: Time::TICK,
        reported_share: 0.0,
        trend_marks: plan
            .trend_window(scenario)
            .map_or(Vec::new(), |[from, to]| vec![(to, 1.0), (from, -1.0)]),
    };
    let at_start = run.run_until(start)?;
    let (measures, view) = run.simulation.observer_and_view();
    measures.usage.restart(view, start);
    if setting.keeps_replay {
        run.record(Recorder::new(scenario, start, Time::from_ticks(horizon.ticks() / 2)))?;
    }
    let at_end = run.run_until(run.end)?;
    let (Measures { tally, usage, .. }, view) = run.simulation.observer_and_view();
    tally.usage = usage.until(view, run.end);
    tally.reward = at_end.reward_since(&at_start, scenario);
    tally.waiting_ticks = at_end.waiting_ticks - at_start.waiting_ticks;

    if let Some(&(last_mark, _)) = run.trend_marks.first() {
        run.run_until(last_mark)?;
    }
    let (measured, step) =
        (at_end.arrivals - at_start.arrivals, Time::from_ticks(horizon.ticks() / 1000 + 1));
    while run.simulation.observer().settled < measured && run.reached < run.end + horizon {
        run.play((run.reached + step).min(run.end + horizon))?;
    }
    run.close()
}

impl<P: Policy> Replication<'_, P> {
    /// Runs until just before `time`, and takes the trend's counts on the way.
    fn run_until(&mut self, time: Time) -> Result<Totals> {
        while let Some((mark, sign)) = self.trend_marks.pop_if(|&mut (mark, _)| mark <= time) {
            self.play(mark)?;
            let arrivals = self.simulation.totals().arrivals;
            let (measures, view) = self.simulation.observer_and_view();
            measures.tally.late_growth += sign * f64::from(view.waiting());
            measures.tally.late_arrivals += sign * arrivals as f64;
        }
        self.play(time)?;
        Ok(self.simulation.totals_at(time))
    }

    /// Runs until just before `time`.
    #[inline(never)]
    fn play(&mut self, time: Time) -> Result<()> {
        while self.reached < time {
            let events = self.simulation.totals().events;
            self.reached = (self.reached + self.slice).min(time);
            self.simulation.play(&mut self.policy, self.setting.policy_name, self.reached)?;
            let is_short = self.simulation.totals().events - events < EVENTS_IN_A_SLICE;
            self.slice = if is_short {
                self.slice.times(2)
            } else {
                Time::from_ticks(self.slice.ticks() / 2) + Time::TICK
            }
            .min(self.end);
            self.report()?;
        }
        Ok(())
    }

    fn record(&mut self, mut recorder: Recorder) -> Result<()> {
        let (end, slice) = (
            recorder.end(),
            Time::from_ticks((recorder.end() - recorder.start()).ticks() / REPLAY_SLICES + 1),
        );
        self.run_until(recorder.start())?;
        recorder.begin(self.simulation.view());
        self.simulation.observer_and_view().0.recorder = Some(recorder.into());
        while self.reached < end
            && self.simulation.observer().recorder.as_ref().is_some_and(|recorder| recorder.has_room())
        {
            self.run_until((self.reached + slice).min(end))?;
        }
        let (measures, view) = self.simulation.observer_and_view();
        measures.tally.replay = measures.recorder.take().map(|recorder| recorder.finish(view, self.reached));
        Ok(())
    }

    fn report(&mut self) -> Result<()> {
        let view = self.simulation.view();
        if view.in_system() > MOST_IN_SYSTEM {
            return Err(Error::Limit(format!(
                "the fleet is overloaded under `{}`: more than {} customers are waiting; lower the demand or \
                 --horizon, or set limits.customers",
                self.setting.policy_name,
                grouped(MOST_IN_SYSTEM.into())
            )));
        }
        let share = (view.now().ticks() as f64 / self.end.ticks() as f64).min(1.0);
        (self.setting.progress)(share - std::mem::replace(&mut self.reported_share, share))
    }

    /// Counts whoever is still there, and looks for customers and fleets left for good.
    fn close(mut self) -> Result<Tally> {
        let (scenario, stop, events) = (self.setting.scenario, self.reached, self.simulation.totals().events);
        let (Measures { horizon, tally, last_served, causes, .. }, view) =
            self.simulation.observer_and_view();
        let long_ago = stop - scenario.time_unit().time(self.setting.plan.longest_neglect(scenario));
        for uav in (0..scenario.uavs()).map(UavId::new) {
            if let Some((customer, (stage, _))) =
                view.escorted_by(uav).zip(view.uavs()[uav].action.escorted())
            {
                last_served[stage] = stop;
                tally.record(Visit::of(customer, Outcome::Unfinished, stop, causes.of(customer)), horizon);
            }
        }
        for stage in view.stages_waiting() {
            for customer in view.queue(stage) {
                if last_served[stage].max(customer.waiting_since) < long_ago {
                    tally.neglected.insert(customer.route);
                }
                if horizon.contains(&customer.arrived) {
                    let causes =
                        causes.of_waiting(view, customer, scenario.demand().stages()[stage].node, stop);
                    let mut customer = customer.clone();
                    customer.end_wait(stop);
                    tally.record(Visit::of(&customer, Outcome::Unfinished, stop, causes), horizon);
                }
            }
        }
        tally.stalled = view.is_at_standstill()
            && !tally.neglected.is_empty()
            && view.uavs().iter().all(|uav| uav.since < long_ago);
        tally.events = events;
        let owned = |each: Counter| (each.key.into(), (each.phrase.into(), each.count, each.out_of));
        tally.counters = self.policy.counters().into_iter().map(owned).collect();
        tally.visits.iter_mut().for_each(|visits| visits.sort_unstable_by_key(|visit| visit.number));
        (self.setting.progress)(1.0 - self.reported_share)?;
        Ok(std::mem::take(tally))
    }
}
