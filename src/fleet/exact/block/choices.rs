//! The stored policy of policy iteration: one byte for each state.

use super::shared::Real;
use super::update::{Block, Worker};

/// Let time run. The numbers after this one count the block's starts: its moves, and then its escorts.
const WAIT: u8 = 0;
/// A start too far down the list to be numbered. The state goes on taking its best action.
const UNNUMBERED: u8 = u8::MAX;

impl<T: Real> Worker<'_, T, T> {
    /// Calls `visit` with the number, the entry and the value of each start in the gathered block.
    ///
    /// # Safety
    /// As for [`gather`](Self::gather).
    unsafe fn for_each_start(&self, block: &Block, mut visit: impl FnMut(u8, usize, T)) {
        let mut numbers = WAIT + 1..UNNUMBERED;
        for (&next, number) in self.moves.iter().zip(&mut numbers) {
            // SAFETY: the caller vouches for the block.
            let values = unsafe { self.table.read(next, block.length) };
            values.iter().enumerate().for_each(|(entry, &value)| visit(number, entry, value));
        }
        for (&(next, joined), number) in self.escorts.iter().zip(numbers) {
            // SAFETY: the caller vouches for the block.
            let values = unsafe { self.table.read(next, block.with_room) };
            values.iter().zip(joined).for_each(|(&value, &entry)| visit(number, entry as usize, value));
        }
    }

    /// Notes which action gave each of the block's new `values`.
    ///
    /// # Safety
    /// As for [`gather`](Self::gather).
    #[inline(never)]
    pub(super) unsafe fn store_choices(&self, block: &Block, values: &[T], choices: &mut [u8]) {
        for ((choice, value), best_start) in choices.iter_mut().zip(values).zip(&self.best_starts) {
            *choice = if value > best_start { WAIT } else { UNNUMBERED };
        }
        let note = |number, entry: usize, value| {
            if choices[entry] == UNNUMBERED && value == values[entry] {
                choices[entry] = number;
            }
        };
        // SAFETY: the caller vouches for it.
        unsafe { self.for_each_start(block, note) }
    }

    /// Rules out every action of the gathered block but the chosen ones.
    ///
    /// # Safety
    /// As for [`gather`](Self::gather).
    #[inline(never)]
    pub(super) unsafe fn keep_only(&mut self, block: &Block, choices: &[u8]) {
        let mut starts = std::mem::take(&mut self.best_starts);
        for ((&choice, start), flow) in choices.iter().zip(&mut starts).zip(&mut self.flows) {
            match choice {
                WAIT => *start = T::neg_infinity(),
                UNNUMBERED => {}
                _ => *flow = T::neg_infinity(),
            }
        }
        let take = |number, entry: usize, value| {
            if choices[entry] == number {
                starts[entry] = value;
            }
        };
        // SAFETY: the caller vouches for it.
        unsafe { self.for_each_start(block, take) };
        self.best_starts = starts;
    }
}
