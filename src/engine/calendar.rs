//! The event calendar.

use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;

use super::time::Time;

/// The next event of each of a fixed set of sources, numbered from 0.
///
/// Events come out in order of time, and those of one instant in order of source number.
///
/// Each source keeps one standing entry that is only ever moved. The entry of the event just taken stays at
/// the head of the queue until its source is scheduled again, so that most events cost one move.
#[derive(Clone)]
pub struct Calendar {
    queue: PriorityQueue<u32, Urgency, FxBuildHasher>,
    /// The source whose spent entry is still at the head.
    spent: Option<u32>,
    /// How many events fall on the times with each remainder. A 0 rules out a tie without a look at the queue.
    by_remainder: Vec<u32>,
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
        Self { queue, spent: None, by_remainder: vec![0; (64 * sources as usize).next_power_of_two()] }
    }

    /// Sets the next event of `source`, in place of any that it had. [`Time::NEVER`] cancels. The time must
    /// not be before that of the event last taken.
    #[inline(always)]
    pub fn schedule(&mut self, source: u32, time: Time) {
        *self.count_at(time) += u32::from(time != Time::NEVER);
        if self.spent == Some(source) {
            self.move_spent(time);
        } else {
            self.move_standing(source, time);
        }
    }

    /// Takes the earliest event, if it comes before `end`, and gives its time and source.
    #[inline(always)]
    pub fn take_before(&mut self, end: Time) -> Option<(Time, u32)> {
        if self.spent.is_some() {
            self.move_spent(Time::NEVER);
        }
        let first = *self.queue.peek().filter(|(_, urgency)| urgency.time() < end)?.1;
        *self.count_at(first.time()) -= 1;
        self.spent = Some(first.source());
        Some((first.time(), first.source()))
    }

    /// Takes the next event at `now`, the time of the one last taken, if there is another.
    #[inline(always)]
    pub fn take_at(&mut self, now: Time) -> Option<u32> {
        if *self.count_at(now) == 0 {
            return None;
        }
        self.take_before(now + Time::TICK).map(|(_, source)| source)
    }

    #[inline(always)]
    fn move_spent(&mut self, time: Time) {
        self.spent = None;
        self.queue.pop_if(|&mut source, urgency| {
            *urgency = Urgency::new(time, source);
            false
        });
    }

    fn move_standing(&mut self, source: u32, time: Time) {
        // An entry that overtook the spent one would be taken for it.
        if self.spent.is_some() && self.queue.peek().is_some_and(|(_, first)| first.time() >= time) {
            self.move_spent(Time::NEVER);
        }
        if let Some(before) = self.queue.change_priority(&source, Urgency::new(time, source)) {
            *self.count_at(before.time()) -= u32::from(before.time() != Time::NEVER);
        }
    }

    #[inline(always)]
    fn count_at(&mut self, time: Time) -> &mut u32 {
        let slot = time.ticks() as usize & (self.by_remainder.len() - 1);
        &mut self.by_remainder[slot]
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
        while let Some((now, source)) = calendar.take_before(Time::NEVER) {
            order.push(vec![source]);
            order.last_mut().unwrap().extend(std::iter::from_fn(|| calendar.take_at(now)));
        }
        assert_eq!(order, [vec![4], vec![1, 2, 3], vec![0]]);
    }
}
