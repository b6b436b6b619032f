//! Whole sweeps over the table, on all cores and with the widest vector instructions that the CPU has.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use multiversion::multiversion;
use num_traits::AsPrimitive;
use rayon::prelude::*;

use super::block::shared::{Real, Shared};
use super::block::update::{Choices, Drift, Rates, Weights, Worker};
use super::mdp::FleetMdp;
use super::waves::Cursor;
use crate::mdp::{Bounds, Change, Model, Sweep, Values};

/// A thread is worth having only if it gets this many states of the average wave.
const LEAST_SHARE: usize = 2_000;
const PIECES_PER_THREAD: usize = 16;

/// The MDP with the table that is being improved.
///
/// Discounting at the rate β is the same as going back to the start at that rate, with no discount. The gain
/// is then β times the start's discounted value, so one iteration serves both criteria.
pub(super) struct Sweeper<'a> {
    pub mdp: &'a FleetMdp,
    pub values: Values,
    /// The stored policy. It is empty unless sweeps are to use it.
    pub choices: Vec<u8>,
    /// The rate β, or 0.
    pub decay: f64,
}

impl Sweeper<'_> {
    fn rates(&self, gain: f64, damping: f64) -> Rates {
        Rates { gain: gain - self.decay * self.values.get(self.mdp.start()), damping, decay: self.decay }
    }
}

impl Model for Sweeper<'_> {
    fn sweep(&mut self, Sweep { gain, damping, actions }: Sweep) -> Change {
        let rates = self.rates(gain, damping);
        let choices = (actions, &Shared::new(&mut self.choices));
        match &mut self.values {
            Values::Single(values) => sweep(self.mdp, values, rates, choices),
            Values::Double(values) => sweep(self.mdp, values, rates, choices),
        }
    }

    fn residual(&mut self) -> Bounds {
        let rates = self.rates(0.0, 0.0);
        let Drift { bounds, largest_value } = match &mut self.values {
            Values::Single(values) => drift(self.mdp, values, rates),
            Values::Double(values) => drift(self.mdp, values, rates),
        };
        // A drift is a sum of so many rounded terms, none of which is larger than this.
        let terms = (self.mdp.layout.shape.uavs + self.mdp.queues.sources + 4) as f64;
        let largest_term = (self.mdp.fastest_rate + 2.0 * self.decay) * largest_value + bounds.size();
        let rounding = terms * f64::EPSILON * largest_term;
        Bounds { low: bounds.low - rounding, high: bounds.high + rounding }
    }

    fn values(&mut self) -> &mut Values {
        &mut self.values
    }
}

fn sweep<T: Real>(mdp: &FleetMdp, values: &mut [T], rates: Rates, choices: Choices) -> Change {
    let update = |worker: &mut Worker<T, T>, cursor: &mut Cursor, wave, leader| {
        // SAFETY: `over_waves` runs one wave at a time, and gives each leader to one thread.
        unsafe { update_fleets(mdp, worker, cursor, (wave, leader), rates, choices) }
    };
    over_waves(mdp, values, update, Change::NONE, Change::join)
}

fn drift<T: Real>(mdp: &FleetMdp, values: &mut [T], rates: Rates) -> Drift {
    // SAFETY: this pass only reads.
    let measure = |worker: &mut Worker<T, f64>, cursor: &mut Cursor, wave, leader| unsafe {
        drift_of_fleets(mdp, worker, cursor, (wave, leader), rates)
    };
    over_waves(mdp, values, measure, Drift::NONE, Drift::join)
}

/// Calls `visit` for each wave in turn and each of its leaders, and joins the results in any order.
fn over_waves<T: Real + AsPrimitive<A>, A: Real, R: Send + Sync + Copy>(
    mdp: &FleetMdp,
    values: &mut [T],
    visit: impl Fn(&mut Worker<T, A>, &mut Cursor, usize, u32) -> R + Sync,
    none: R,
    join: impl Fn(R, R) -> R + Sync,
) -> R {
    let (table, weights) = (Shared::new(values), Weights::new(&mdp.queues, mdp.grid.waiting_cost()));
    let waves = 0..mdp.waves.count();
    let threads = rayon::current_num_threads().min(mdp.layout.states / waves.len() / LEAST_SHARE).max(1);
    // Each piece of a wave, with the number of pieces that must be done before it.
    let mut pieces = Vec::new();
    for (wave, leaders) in waves.map(|wave| (wave, mdp.waves.leaders(wave))) {
        let (before, size) = (pieces.len(), leaders.len().div_ceil(PIECES_PER_THREAD * threads).max(1));
        let piece = |first: u32| (wave, first..leaders.end.min(first + size as u32), before);
        pieces.extend(leaders.clone().step_by(size).map(piece));
    }
    // A wave lasts less than a millisecond, too short for threads to sleep between waves.
    let (taken, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |_| {
        let (mut worker, mut cursor, mut result) =
            (Worker::new(mdp, &weights, &table), Cursor::default(), none);
        while let Some((wave, leaders, before)) = pieces.get(taken.fetch_add(1, Relaxed)).cloned() {
            let _counts_as_done = Done(&done);
            while done.load(Acquire) < before {
                std::thread::yield_now();
            }
            result = leaders.map(|leader| visit(&mut worker, &mut cursor, wave, leader)).fold(result, &join);
        }
        result
    };
    (0..threads).into_par_iter().with_max_len(1).map(work).reduce(|| none, &join)
}

/// Counts a piece when dropped, so that even a panic leaves no thread waiting.
struct Done<'a>(&'a AtomicUsize);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Release);
    }
}

/// # Safety
/// As for [`Worker::update`].
#[multiversion(targets("x86_64+avx512f+avx512vl+avx2+bmi2", "x86_64+avx2+bmi2"))]
unsafe fn update_fleets<T: Real>(
    mdp: &FleetMdp,
    worker: &mut Worker<'_, T, T>,
    cursor: &mut Cursor,
    task: (usize, u32),
    rates: Rates,
    choices: Choices,
) -> Change {
    let mut change = Change::NONE;
    let mut fleets = mdp.waves.fleets(&mdp.layout, task.0, task.1, cursor);
    while let Some((fleet, room)) = fleets.next() {
        // SAFETY: the caller vouches for it.
        change = change.join(unsafe { worker.update(fleet, room, rates, choices) });
    }
    change
}

/// # Safety
/// As for [`Worker::drift`].
#[multiversion(targets("x86_64+avx512f+avx512vl+avx2+bmi2", "x86_64+avx2+bmi2"))]
unsafe fn drift_of_fleets<T: Real>(
    mdp: &FleetMdp,
    worker: &mut Worker<'_, T, f64>,
    cursor: &mut Cursor,
    task: (usize, u32),
    rates: Rates,
) -> Drift {
    let mut drift = Drift::NONE;
    let mut fleets = mdp.waves.fleets(&mdp.layout, task.0, task.1, cursor);
    while let Some((fleet, room)) = fleets.next() {
        // SAFETY: the caller vouches for it.
        drift = drift.join(unsafe { worker.drift(fleet, room, rates) });
    }
    drift
}
