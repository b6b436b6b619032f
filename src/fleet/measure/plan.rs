//! How long and how often to run.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::engine::Time;
use crate::error::require;
use crate::experiment::{DEFAULT_SEED, check_replications};
use crate::fleet::scenario::checked::Scenario;

/// What the user asks of a run. Whatever is `None` is chosen from the scenario.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct RunOptions {
    /// The root of every random stream.
    pub seed: Option<u64>,
    /// How many independent runs.
    pub replications: Option<u32>,
    /// The measured time of each, in the scenario's unit.
    pub horizon: Option<f64>,
    /// The time before that, which is left out.
    pub warmup: Option<f64>,
}

/// The size and seed of a run. It depends on the scenario and the options, never on the policies.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The root of every random stream.
    pub seed: u64,
    /// How many independent runs.
    pub replications: u32,
    /// The time at the start of each that is left out, in the scenario's unit.
    pub warmup: f64,
    /// The measured time of each.
    pub horizon: f64,
}

const REPLICATIONS: u32 = 20;
/// E-jobs offered in a default replication of a fleet of one. A larger fleet's rates vary less.
const JOBS_OFFERED: f64 = 150_000.0;
const HORIZON_CYCLES: f64 = 40.0;
const WARMUP_CYCLES: f64 = 10.0;
const MOST_ARRIVALS: f64 = 1e11;
/// About 32,000 years, which leaves the clock room for a second horizon.
const MOST_TICKS: f64 = 1e18;

impl Plan {
    /// Fills in what `options` leave open, and refuses what could never finish.
    pub fn new(scenario: &Scenario, options: RunOptions) -> Result<Self> {
        let (unit, cycle) = (scenario.time_unit(), cycle(scenario));
        let longest = MOST_TICKS / unit.ticks();
        let offered = scenario.offered(|_| 1.0);
        let by_jobs =
            if offered > 0.0 { JOBS_OFFERED / (scenario.uavs() as f64).sqrt() / offered } else { 0.0 };
        // Where demand repeats, the measured time begins at a midnight and holds every hour equally often.
        let period = scenario.demand().period();
        let rounded = |time: f64, step: Option<Time>| match step.map(|step| unit.amount(step)) {
            Some(step) => (time / step).ceil().clamp(1.0, (longest / step).floor()) * step,
            None => round_up(time).min(longest),
        };
        let horizon = options.horizon.unwrap_or(rounded(by_jobs.max(HORIZON_CYCLES * cycle), period));
        let warmup = (options.warmup).unwrap_or_else(|| {
            rounded((WARMUP_CYCLES * cycle).max(horizon / 10.0), period.and(Some(Time::DAY)))
        });
        let replications = options.replications.unwrap_or(REPLICATIONS);

        let shortest = 1.0 / unit.ticks();
        require!(
            (shortest..=longest).contains(&horizon),
            "--horizon",
            "must be above 0 and at most {longest:.3e} {unit}, not {horizon}"
        );
        require!(
            (0.0..=longest).contains(&warmup),
            "--warmup",
            "must be from 0 to {longest:.3e} {unit}, not {warmup}"
        );
        check_replications(replications)?;
        let arrivals = f64::from(replications) * (warmup + horizon) * scenario.demand().rate();
        require!(
            arrivals <= MOST_ARRIVALS,
            "--horizon",
            "{replications} replications of {warmup} + {horizon} {unit} would meet {arrivals:.1e} customers; the limit is {MOST_ARRIVALS:e}"
        );
        Ok(Self { seed: options.seed.unwrap_or(DEFAULT_SEED), replications, warmup, horizon })
    }

    /// Between which times a rise in the queues shows overload: the second half of the horizon. Where demand
    /// repeats, they are whole periods apart and after the first day, and a short run may have no room for that.
    pub(super) fn trend_window(&self, scenario: &Scenario) -> Option<[Time; 2]> {
        let (start, horizon) =
            (scenario.time_unit().time(self.warmup), scenario.time_unit().time(self.horizon));
        let (end, half) = (start + horizon, horizon.ticks() / 2);
        let Some(period) = scenario.demand().period() else {
            return Some([start + Time::from_ticks(half), end]);
        };
        let length = period.times((half / period.ticks()).max(1));
        let from = (end - length).max(Time::DAY);
        (from + length <= end + horizon).then_some([from, from + length])
    }

    /// Whether demand repeats, and the horizon holds some of its hours or days markedly more often than others.
    pub(crate) fn is_lopsided(&self, scenario: &Scenario) -> bool {
        scenario.demand().period().is_some_and(|period| {
            let periods = self.horizon / scenario.time_unit().amount(period);
            (periods - periods.round()).abs() > 0.02 * periods
        })
    }

    /// How long a customer or a fleet must be left alone before that counts as for good.
    pub(super) fn longest_neglect(&self, scenario: &Scenario) -> f64 {
        (self.horizon / 2.0).max(WARMUP_CYCLES * cycle(scenario))
    }
}

/// The time in which the system forgets its state: a walk, a tank's worth of escorts, and a refuelling.
fn cycle(scenario: &Scenario) -> f64 {
    let (rate, busy) = (scenario.demand().rate(), scenario.offered(|leg| leg.cost.mean));
    let burn = scenario.offered(|leg| leg.cost.fuel.amount());
    let walk = if rate > 0.0 { busy / rate } else { 0.0 };
    // A tank that outlasts this many walks stands for one that never runs dry.
    let tank = (scenario.tank().amount() * busy / burn).min(100.0 * walk);
    walk + if burn > 0.0 { tank + scenario.refuel().mean } else { 0.0 }
}

/// The least number of two significant digits that is not below `value`, and at least a thousandth.
fn round_up(value: f64) -> f64 {
    let value = value.max(1e-3);
    let exponent = value.log10().floor() as i32 - 1;
    let digits = (value / 10_f64.powi(exponent) - 1e-9).ceil();
    if exponent < 0 { digits / 10_f64.powi(-exponent) } else { digits * 10_f64.powi(exponent) }
}
