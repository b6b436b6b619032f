//! The event calendar.

use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;

use super::Time;

/// The next event of each of a fixed set of sources, numbered from 0.
///
/// Events come out in order of time, and those of one instant in order of source number.
/// Each source keeps one standing entry that is only ever moved, which is the fastest use of the queue.
#[derive(Clone)]
pub struct Calendar {
    queue: PriorityQueue<u32, Urgency, FxBuildHasher>,
    first: Urgency,
}

/// Time and source in one number, inverted because the queue yields its greatest entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Urgency(u128);

impl Urgency {
    fn new(time: Time, source: u32) -> Self {
        Self(!((time.ticks() as u128) << 64 | u128::from(source)))
    }

    fn time(self) -> Time {
        Time::from_ticks((!self.0 >> 64) as i64)
    }

    fn source(self) -> u32 {
        !self.0 as u32
    }
}

impl Calendar {
    /// A calendar in which none of `sources` has an event.
    pub fn new(sources: u32) -> Self {
        let queue = (0..sources).map(|source| (source, Urgency::new(Time::NEVER, source))).collect();
        Self { queue, first: Urgency::new(Time::NEVER, 0) }
    }

    /// The time and source of the earliest event; the time is [`Time::NEVER`] if there is none.
    #[inline]
    pub fn first(&self) -> (Time, u32) {
        (self.first.time(), self.first.source())
    }

    /// Sets the next event of `source`, in place of any that it had. [`Time::NEVER`] cancels.
    #[inline]
    pub fn schedule(&mut self, source: u32, time: Time) {
        self.queue.change_priority(&source, Urgency::new(time, source));
        self.note_first();
    }

    /// [`schedule`](Self::schedule) for the source of the earliest event, which needs no look-up.
    #[inline]
    pub fn reschedule_first(&mut self, time: Time) {
        self.queue.pop_if(|&mut source, urgency| {
            *urgency = Urgency::new(time, source);
            false
        });
        self.note_first();
    }

    #[inline]
    fn note_first(&mut self) {
        if let Some((_, &urgency)) = self.queue.peek() {
            self.first = urgency;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_come_by_time_and_ties_by_source() {
        let mut calendar = Calendar::new(5);
        for (source, ticks) in [(3, 7), (1, 7), (4, 2), (0, 9), (2, 1), (2, 7)] {
            calendar.schedule(source, Time::from_ticks(ticks));
        }
        let mut order = Vec::new();
        while calendar.first().0 != Time::NEVER {
            order.push(calendar.first().1);
            calendar.reschedule_first(Time::NEVER);
        }
        assert_eq!(order, [4, 1, 2, 3, 0]);
    }
}
