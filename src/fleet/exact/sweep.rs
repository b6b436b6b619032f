//! Whole sweeps over the table, on all cores and with the widest vector instructions that the CPU has.

use std::sync::Mutex;

use multiversion::multiversion;
use num_traits::AsPrimitive;
use rayon::prelude::*;

use super::FleetMdp;
use super::block::{Drift, Real, Shared, Weights, Worker};
use super::values::Values;
use super::waves::Cursor;
use crate::Result;
use crate::mdp::{AverageModel, Bounds, Change};

/// A wave of fewer states than this, on average, is not worth waking another thread for.
const LEAST_SHARED_WAVE: usize = 2_000;

/// The MDP with the table that is being improved.
pub(super) struct Sweeper<'a> {
    pub mdp: &'a FleetMdp,
    pub values: Values,
}

impl AverageModel for Sweeper<'_> {
    fn sweep(&mut self, gain: f64, damping: f64) -> Change {
        match &mut self.values {
            Values::Single(values) => sweep(self.mdp, values, gain, damping),
            Values::Double(values) => sweep(self.mdp, values, gain, damping),
        }
    }

    fn gain_bounds(&mut self) -> Bounds {
        let Drift { bounds, largest_value } = match &mut self.values {
            Values::Single(values) => drift(self.mdp, values),
            Values::Double(values) => drift(self.mdp, values),
        };
        // A drift is a sum of so many rounded terms, none of which is larger than this.
        let terms = (self.mdp.layout.shape.uavs + self.mdp.queues.sources + 4) as f64;
        let largest_term = self.mdp.fastest_rate * largest_value + bounds.size();
        let rounding = terms * f64::EPSILON * largest_term;
        Bounds { low: bounds.low - rounding, high: bounds.high + rounding }
    }

    fn shift(&mut self, offset: f64) {
        match &mut self.values {
            Values::Single(values) => {
                values.par_iter_mut().with_min_len(1 << 16).for_each(|value| *value += offset as f32)
            }
            Values::Double(values) => {
                values.par_iter_mut().with_min_len(1 << 16).for_each(|value| *value += offset)
            }
        }
    }

    fn precision(&self) -> f64 {
        match self.values {
            Values::Single(_) => f32::EPSILON.into(),
            Values::Double(_) => f64::EPSILON,
        }
    }

    fn refine(&mut self) -> Result<bool> {
        self.values.widen()
    }
}

fn sweep<T: Real>(mdp: &FleetMdp, values: &mut [T], gain: f64, damping: f64) -> Change {
    let update = |worker: &mut Worker<T, T>, cursor: &mut Cursor, wave, leader| {
        // SAFETY: `over_waves` runs one wave at a time, and gives each leader to one thread.
        unsafe { update_fleets(mdp, worker, cursor, (wave, leader), gain, damping) }
    };
    over_waves(mdp, values, update, Change::NONE, Change::join)
}

fn drift<T: Real>(mdp: &FleetMdp, values: &mut [T]) -> Drift {
    // SAFETY: this pass only reads.
    let measure = |worker: &mut Worker<T, f64>, cursor: &mut Cursor, wave, leader| unsafe {
        drift_of_fleets(mdp, worker, cursor, (wave, leader))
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
    let new_space = || (Worker::new(mdp, &weights, &table), Cursor::default());
    let waves = 0..mdp.waves.count();
    if rayon::current_num_threads() == 1 || mdp.layout.states < LEAST_SHARED_WAVE * waves.len() {
        let (mut worker, mut cursor) = new_space();
        let tasks = waves.flat_map(|wave| mdp.waves.leaders(wave).map(move |leader| (wave, leader)));
        return tasks.map(|(wave, leader)| visit(&mut worker, &mut cursor, wave, leader)).fold(none, join);
    }
    let spaces: Vec<_> = (0..rayon::current_num_threads()).map(|_| Apart(Mutex::new(None))).collect();
    let run = |(wave, leader)| {
        let mut space =
            spaces[rayon::current_thread_index().unwrap_or(0)].0.lock().expect("no thread panics");
        let (worker, cursor) = space.get_or_insert_with(new_space);
        visit(worker, cursor, wave, leader)
    };
    // From within the pool, a wave starts without waking a sleeping thread.
    rayon::scope(|_| {
        let over_leaders =
            |wave| mdp.waves.leaders(wave).into_par_iter().with_max_len(4).map(move |leader| (wave, leader));
        waves.map(|wave| over_leaders(wave).map(run).reduce(|| none, &join)).fold(none, &join)
    })
}

/// Keeps one thread's data off another's cache lines.
#[repr(align(128))]
struct Apart<T>(T);

/// # Safety
/// As for [`Worker::update`].
#[multiversion(targets("x86_64+avx512f+avx512vl+avx2+bmi2", "x86_64+avx2+bmi2"))]
unsafe fn update_fleets<T: Real>(
    mdp: &FleetMdp,
    worker: &mut Worker<'_, T, T>,
    cursor: &mut Cursor,
    task: (usize, u32),
    gain: f64,
    damping: f64,
) -> Change {
    let mut change = Change::NONE;
    let mut fleets = mdp.waves.fleets(&mdp.layout, task.0, task.1, cursor);
    while let Some((fleet, room)) = fleets.next() {
        // SAFETY: the caller vouches for it.
        change = change.join(unsafe { worker.update(fleet, room, gain, damping) });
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
) -> Drift {
    let mut drift = Drift::NONE;
    let mut fleets = mdp.waves.fleets(&mdp.layout, task.0, task.1, cursor);
    while let Some((fleet, room)) = fleets.next() {
        // SAFETY: the caller vouches for it.
        drift = drift.join(unsafe { worker.drift(fleet, room) });
    }
    drift
}
