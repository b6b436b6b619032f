//! The Bellman equation on one block.
//!
//! A state's value is the better of starting one more UAV and of letting time run. No transition is stored:
//! each UAV's state names the blocks to read, and most of the work is a multiply-add or a maximum over
//! slices. Everything here is inlined into a caller that is compiled for each vector instruction set.

use std::ops::Range;

use num_traits::AsPrimitive;

use super::shared::{Real, Shared};
use crate::fleet::exact::mdp::FleetMdp;
use crate::fleet::exact::queue_tables::QueueTables;
use crate::fleet::exact::uav_states::UavState;
use crate::mdp::{Actions, Bounds, Change};

/// The queue tables' numbers in the precision of the sums.
pub(in crate::fleet::exact) struct Weights<A> {
    costs: Vec<A>,
    arrivals: Vec<(u32, A)>,
    arrival_rates: Vec<A>,
}

impl<A: Real> Weights<A> {
    pub fn new(tables: &QueueTables, waiting_cost: f64) -> Self {
        Self {
            costs: tables.waiting.iter().map(|&waiting| A::of(waiting_cost * f64::from(waiting))).collect(),
            arrivals: tables.arrivals.iter().map(|&(entry, rate)| (entry, A::of(rate))).collect(),
            arrival_rates: tables.arrival_rates.iter().map(|&rate| A::of(rate)).collect(),
        }
    }
}

/// The rates that a pass applies to every state.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet::exact) struct Rates {
    /// The charge for each unit of time.
    pub gain: f64,
    /// A transition to the same state, at this share of the others' rate, changes no solution but breaks cycles.
    pub damping: f64,
    /// The rate at which value is lost to discounting.
    pub decay: f64,
}

/// What an update does with the stored policy, and where that is.
pub(in crate::fleet::exact) type Choices<'a> = (Actions, &'a Shared<'a, u8>);

/// One thread's working space for values stored as `T` and summed as `A`.
pub(in crate::fleet::exact) struct Worker<'a, T, A> {
    mdp: &'a FleetMdp,
    weights: &'a Weights<A>,
    pub(super) table: &'a Shared<'a, T>,
    /// For each entry, Σ rate × (reward + next value) over the UAVs' completions, less the waiting cost.
    pub(super) flows: Vec<A>,
    /// For each entry, the best value that starting a UAV leads to.
    pub(super) best_starts: Vec<T>,
    before: Vec<T>,
    completions: Vec<(A, usize)>,
    pub(super) moves: Vec<usize>,
    handoffs: Vec<(A, usize, &'a [u32])>,
    pub(super) escorts: Vec<(usize, &'a [u32])>,
}

/// A block's place, its entries with room for an arrival, and the rate at which its UAVs finish or value decays.
pub(super) struct Block {
    pub(super) start: usize,
    pub(super) length: usize,
    pub(super) with_room: usize,
    busy_rate: f64,
}

impl<'a, T: Real + AsPrimitive<A>, A: Real> Worker<'a, T, A> {
    pub fn new(mdp: &'a FleetMdp, weights: &'a Weights<A>, table: &'a Shared<'a, T>) -> Self {
        let length = weights.costs.len();
        let (flows, best_starts) = (vec![A::zero(); length], vec![T::zero(); length]);
        Self {
            mdp,
            weights,
            table,
            flows,
            best_starts,
            before: vec![],
            completions: vec![],
            moves: vec![],
            handoffs: vec![],
            escorts: vec![],
        }
    }

    /// Fills `flows` and `best_starts`.
    ///
    /// # Safety
    /// Nobody may write the block of `fleet`, or that of a fleet which differs from it in one UAV's level.
    #[inline(always)]
    unsafe fn gather(&mut self, fleet: &[u32], room: usize, rates: Rates) -> Block {
        let Rates { gain, damping, decay } = rates;
        let (layout, joined) = (&self.mdp.layout, &self.mdp.queues.joined);
        let (start, length) = (layout.block(fleet), layout.block_length(room));
        let with_room = if room == 0 { 0 } else { layout.block_length(room - 1) };
        let (mut busy_rate, mut income) = (decay, -gain);
        self.completions.clear();
        self.moves.clear();
        self.handoffs.clear();
        self.escorts.clear();
        let mut uav = 0;
        while uav < fleet.len() {
            let alike = fleet[uav..].iter().take_while(|&&state| state == fleet[uav]).count();
            match &self.mdp.uav.states[fleet[uav] as usize] {
                UavState::Idle { moves, escorts } => {
                    for &state in moves {
                        self.moves.push(layout.block_with(fleet, uav, state));
                    }
                    for &(stage, state) in escorts.iter().filter(|_| room > 0) {
                        self.escorts
                            .push((layout.block_with(fleet, uav, state), &joined[stage][..with_room]));
                    }
                }
                &UavState::Moving { rate, then } => {
                    busy_rate += rate * alike as f64;
                    self.completions.push((A::of(rate * alike as f64), layout.block_with(fleet, uav, then)));
                }
                &UavState::Escorting { rate, then, reward, leaves } => {
                    let (rate, next) = (rate * alike as f64, layout.block_with(fleet, uav, then));
                    busy_rate += rate;
                    income += rate * reward;
                    match leaves {
                        Some(stage) => self.handoffs.push((A::of(rate), next, &joined[stage][..length])),
                        None => self.completions.push((A::of(rate), next)),
                    }
                }
            }
            uav += alike;
        }
        if damping > 0.0 {
            self.completions.push((A::of(damping * busy_rate), start));
            busy_rate += damping * busy_rate;
        }

        // SAFETY: here and below, only the blocks that the caller vouches for are read.
        unsafe {
            match length {
                32.. => self.gather_slices::<32>(length, A::of(income)),
                8.. => self.gather_slices::<8>(length, A::of(income)),
                _ => self.gather_slices::<1>(length, A::of(income)),
            }
            for &(rate, next, joined) in &self.handoffs {
                let next = self.table.read(next, layout.block_length(room + 1));
                for (flow, &entry) in self.flows.iter_mut().zip(joined) {
                    *flow = *flow + rate * next[entry as usize].as_();
                }
            }
            for &(next, joined) in &self.escorts {
                for (&value, &entry) in self.table.read(next, with_room).iter().zip(joined) {
                    let best = &mut self.best_starts[entry as usize];
                    *best = larger(*best, value);
                }
            }
        }
        Block { start, length, with_room, busy_rate }
    }

    /// The transitions that leave the queues as they are, `N` entries at a time. The last `N` may overlap
    /// those before, which is quicker than a scalar tail.
    ///
    /// # Safety
    /// As for [`gather`](Self::gather).
    #[inline(always)]
    unsafe fn gather_slices<const N: usize>(&mut self, length: usize, income: A) {
        for first in chunks::<N>(0..length) {
            let mut flows = lanes::<A, N>(&self.weights.costs[first..]).map(|cost| income - cost);
            for &(rate, next) in &self.completions {
                // SAFETY: the caller vouches for the block.
                let next = lanes::<T, N>(unsafe { self.table.read(next + first, N) });
                for lane in 0..N {
                    flows[lane] = flows[lane] + rate * next[lane].as_();
                }
            }
            self.flows[first..first + N].copy_from_slice(&flows);
            let mut best = [T::neg_infinity(); N];
            for &next in &self.moves {
                // SAFETY: the caller vouches for the block.
                let next = lanes::<T, N>(unsafe { self.table.read(next + first, N) });
                for lane in 0..N {
                    best[lane] = larger(best[lane], next[lane]);
                }
            }
            self.best_starts[first..first + N].copy_from_slice(&best);
        }
    }

    /// `flows[entry]` with the arrivals added, and the rate of those arrivals.
    #[inline(always)]
    fn with_arrivals(&self, entry: usize, values: &[T]) -> (A, A) {
        let sources = self.mdp.queues.sources;
        let mut flow = self.flows[entry];
        for &(next, rate) in &self.weights.arrivals[entry * sources..][..sources] {
            flow = flow + rate * values[next as usize].as_();
        }
        (flow, self.weights.arrival_rates[entry])
    }
}

impl<T: Real> Worker<'_, T, T> {
    /// Updates the block in place, fullest queues first.
    ///
    /// # Safety
    /// Other threads may touch the table only to update other fleets of the same wave.
    #[inline(always)]
    pub unsafe fn update(
        &mut self,
        fleet: &[u32],
        room: usize,
        rates: Rates,
        (actions, choices): Choices,
    ) -> Change {
        // SAFETY: the blocks that are read belong to other waves, and the one that is written to this call.
        let (block, values) = unsafe {
            let block = self.gather(fleet, room, rates);
            if actions == Actions::Stored {
                self.keep_only(&block, choices.read(block.start, block.length));
            }
            let values = self.table.write(block.start, block.length);
            (block, values)
        };
        let busy_rate = T::of(block.busy_rate);
        self.before.clear();
        if fleet.iter().any(|&state| self.mdp.uav.is_read_early[state as usize]) {
            self.before.extend_from_slice(values);
        }
        let full = block.with_room..block.length;
        if block.busy_rate == 0.0 {
            // With nothing to wait for, a UAV must start.
            values[full.clone()].copy_from_slice(&self.best_starts[full]);
        } else if full.len() >= 8 {
            self.update_full::<8>(full, busy_rate.recip(), values);
        } else {
            self.update_full::<1>(full, busy_rate.recip(), values);
        }
        for entry in (0..block.with_room).rev() {
            let (flow, arrival_rate) = self.with_arrivals(entry, values);
            let rate = busy_rate + arrival_rate;
            let waiting = if rate > T::zero() { flow * rate.recip() } else { T::neg_infinity() };
            values[entry] = larger(waiting, self.best_starts[entry]);
        }
        if actions == Actions::BestAndStore {
            // SAFETY: as above; the block's choices belong to this call as its values do.
            unsafe { self.store_choices(&block, values, choices.write(block.start, block.length)) };
        }
        let changes =
            self.before.iter().zip(&*values).map(|(before, after)| Change::of(before.as_(), after.as_()));
        changes.fold(Change::NONE, Change::join)
    }

    #[inline(always)]
    fn update_full<const N: usize>(&self, entries: Range<usize>, mean_time: T, values: &mut [T]) {
        for first in chunks::<N>(entries) {
            let (flows, best) =
                (lanes::<T, N>(&self.flows[first..]), lanes::<T, N>(&self.best_starts[first..]));
            let updated: [T; N] = std::array::from_fn(|lane| larger(flows[lane] * mean_time, best[lane]));
            values[first..first + N].copy_from_slice(&updated);
        }
    }
}

impl<T: Real> Worker<'_, T, f64> {
    /// Bounds the gain by the rate at which reward plus value drifts while time runs.
    ///
    /// After an update no start leads to a higher value, so no policy can earn more than the highest drift.
    /// The table's policy starts a UAV wherever that loses no value, so it earns at least the lowest drift
    /// among the states where it does not.
    ///
    /// # Safety
    /// Nobody may write the table.
    #[inline(always)]
    pub unsafe fn drift(&mut self, fleet: &[u32], room: usize, rates: Rates) -> Drift {
        // SAFETY: the caller vouches that there are only readers.
        let (block, values) = unsafe {
            let block = self.gather(fleet, room, rates);
            let values = self.table.read(block.start, block.length);
            (block, values)
        };
        let mut found = Drift::NONE;
        for (entry, (&value, &best_start)) in values.iter().zip(&self.best_starts).enumerate() {
            let (flow, arrival_rate) = if entry < block.with_room {
                self.with_arrivals(entry, values)
            } else {
                (self.flows[entry], 0.0)
            };
            let size: f64 = value.as_();
            let drift = flow - (block.busy_rate + arrival_rate) * size;
            let if_waiting = if value > best_start { drift } else { f64::INFINITY };
            found.bounds = Bounds {
                low: -larger(-found.bounds.low, -if_waiting),
                high: larger(found.bounds.high, drift),
            };
            found.largest_value = larger(found.largest_value, size.abs());
        }
        found
    }
}

/// The range of the drift, and the largest size of a value that went into it.
#[derive(Debug, Clone, Copy)]
pub(in crate::fleet::exact) struct Drift {
    pub bounds: Bounds,
    pub largest_value: f64,
}

impl Drift {
    pub const NONE: Self = Self { bounds: Bounds::EMPTY, largest_value: 0.0 };

    pub fn join(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.join(other.bounds),
            largest_value: self.largest_value.max(other.largest_value),
        }
    }
}

/// The starts of runs of `N` that cover `range`, which must be at least that long.
#[inline(always)]
fn chunks<const N: usize>(range: Range<usize>) -> impl Iterator<Item = usize> {
    (0..range.len().div_ceil(N)).map(move |chunk| (range.start + chunk * N).min(range.end - N))
}

#[inline(always)]
fn lanes<T: Copy, const N: usize>(values: &[T]) -> [T; N] {
    *values.first_chunk().expect("a run lies within its block")
}

/// Unlike `max`, this is one instruction, as it need not look out for NaN.
#[inline(always)]
fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
