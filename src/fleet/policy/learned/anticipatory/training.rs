//! Learns the network from the exact drift of its own value.

use rayon::prelude::*;
use serde::Deserialize;

use super::ascent::Ascent;
use super::credit::Prices;
use super::explorer::{Explorer, Phase, Terrain};
use super::layout::Layout;
use super::network::ValueNetwork;
use crate::Result;
use crate::engine::Seed;
use crate::fleet::policy::learned::scales::Scales;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::learning::{CurvePoint, Earnings, check_steps};
use crate::store::optional_whole;

/// How `anticipatory` is trained.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnticipatorySettings {
    /// How many states to learn from. `None` chooses by the size of the fleet and the network.
    #[serde(deserialize_with = "optional_whole")]
    pub steps: Option<u64>,
}

const BATCH: u64 = 16;
/// Both fall evenly to 0.
const FIRST_STEP: f32 = 0.003;
const FIRST_TEMPERATURE: f32 = 0.15;
const WARM_UP_UPDATES: f32 = 100.0;
/// The least waiting cost with which a fleet that turns nobody away is trained, in rewards for a leg's time.
const LEAST_WAITING_COST: f64 = 0.3;
const CURVE_POINTS: u64 = 50;

impl AnticipatorySettings {
    pub(in crate::fleet::policy::learned) fn check(&self) -> Result<()> {
        self.steps.map_or(Ok(()), check_steps)
    }

    /// The states to learn from in this scenario. Each takes time in proportion to the fleet, and a small
    /// network has little to learn.
    fn steps_for(&self, scenario: &Scenario) -> u64 {
        let work = 750_000 * scenario.network().nodes().len().min(64) as u64;
        self.steps.unwrap_or(1_000_000.min(work / scenario.uavs() as u64))
    }
}

/// The scenario as it is practised: with exponential times, and with queues short enough to learn from.
fn practice(scenario: &Scenario) -> Scenario {
    let (uavs, limits) = (scenario.uavs() as u32, scenario.limits());
    if let Some(cap) = limits.customers.filter(|&cap| cap <= 2 * uavs + 6) {
        return scenario.memoryless(cap, scenario.waiting_cost());
    }
    // A fleet that turns nobody away earns the same rewards however slow it is, so only waits tell.
    let (reward, leg_ticks) = Scales::new(scenario).units;
    let least = LEAST_WAITING_COST * reward * scenario.time_unit().ticks() / leg_ticks;
    let waiting_cost = scenario.waiting_cost().max(if limits.queue.is_none() { least } else { 0.0 });
    scenario.memoryless(uavs + uavs / 5 + 4, waiting_cost)
}

pub(in crate::fleet::policy::learned) fn train(
    scenario: &Scenario,
    settings: &AnticipatorySettings,
    seed: Seed,
    progress: &dyn Fn(f64) -> Result<()>,
) -> Result<(ValueNetwork, Vec<CurvePoint>)> {
    let practice = practice(scenario);
    let mut network = ValueNetwork::new(Layout::new(&practice), &practice)?;
    let mut ascent = Ascent::new(&mut network, &mut seed.named("weights").stream());
    let terrain = Terrain::new(&practice, scenario, &network.layout);
    let mut explorers: Vec<_> =
        (0..BATCH).map(|number| Explorer::new(&terrain, seed.numbered(number))).collect();
    let (updates, mut prices, mut curve) =
        (settings.steps_for(scenario).div_ceil(BATCH), Prices::default(), Vec::new());
    for update in 1..=updates {
        let left = ((updates + 1 - update) as f64 / updates as f64) as f32;
        let offset = (update as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        let phase = Phase { temperature: FIRST_TEMPERATURE * left, offset };
        explorers.par_iter_mut().for_each(|explorer| explorer.step(&network, &terrain, phase));
        let states: Vec<_> =
            explorers.iter().map(|explorer| (&explorer.ledgers[..], explorer.span)).collect();
        let errors = terrain.districts.errors(&states, &mut prices);
        let step = FIRST_STEP * left * (update as f32 / WARM_UP_UPDATES).min(1.0);
        ascent.step(&mut network, &explorers, (&errors, &terrain.districts), step);
        progress(update as f64 / updates as f64)?;
        if update * CURVE_POINTS / updates > (update - 1) * CURVE_POINTS / updates {
            let earnings: Earnings =
                explorers.iter_mut().map(|explorer| std::mem::take(&mut explorer.earnings)).sum();
            curve.push(CurvePoint {
                steps: update * BATCH,
                reward_rate: earnings.rate(),
                entries: network.size(),
            });
        }
    }
    network.round();
    Ok((network.bound_to(scenario)?, curve))
}
