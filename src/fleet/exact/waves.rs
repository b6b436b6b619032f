//! The order in which a sweep visits the fleet's states.
//!
//! A *wave* is every fleet whose UAVs' levels have one sum. A transition either leaves the UAVs as they are
//! or changes the level of one, so no fleet reads another of its own wave: a wave can be shared among any
//! number of threads with the same result.

use std::ops::Range;

use super::layout::Layout;

#[derive(Debug, Clone)]
pub(super) struct Waves {
    levels: Vec<u32>,
    /// For each level, and for one beyond the last, its first state.
    starts: Vec<u32>,
    uavs: usize,
}

impl Waves {
    pub fn new(levels: &[u32], uavs: usize) -> Self {
        let top = levels.last().copied().unwrap_or(0);
        let starts =
            (0..=top + 1).map(|level| levels.partition_point(|&other| other < level) as u32).collect();
        Self { levels: levels.to_vec(), starts, uavs }
    }

    pub fn count(&self) -> usize {
        (self.starts.len() - 2) * self.uavs + 1
    }

    /// The states that the highest UAV of a fleet in `wave` can have.
    pub fn leaders(&self, wave: usize) -> Range<u32> {
        self.highest(wave, self.uavs)
    }

    /// The states that the highest of `count` UAVs can have if their levels sum to `sum`.
    #[inline(always)]
    fn highest(&self, sum: usize, count: usize) -> Range<u32> {
        let beyond = self.starts.len() - 1;
        let least = if count == 1 { sum } else { sum.div_ceil(count) };
        self.starts[least.min(beyond)]..self.starts[(sum + 1).min(beyond)]
    }

    /// Every fleet of `wave` whose highest UAV is in state `leader`.
    #[inline(always)]
    pub fn fleets<'a>(
        &'a self,
        layout: &'a Layout,
        wave: usize,
        leader: u32,
        cursor: &'a mut Cursor,
    ) -> Fleets<'a> {
        cursor.fleet.resize(self.uavs, 0);
        cursor.choices.clear();
        cursor.choices.push(Choice { states: leader..leader + 1, sum: wave, room: layout.shape.customers });
        Fleets { waves: self, layout, cursor }
    }
}

/// The working space of [`Fleets`].
#[derive(Debug, Default)]
pub(super) struct Cursor {
    fleet: Vec<u32>,
    /// One for each UAV chosen so far, from the highest down.
    choices: Vec<Choice>,
}

/// The states left to try for one UAV, and the level sum and room left for it and those below.
#[derive(Debug)]
struct Choice {
    states: Range<u32>,
    sum: usize,
    room: usize,
}

pub(super) struct Fleets<'a> {
    waves: &'a Waves,
    layout: &'a Layout,
    cursor: &'a mut Cursor,
}

impl Fleets<'_> {
    /// The next fleet, sorted, and the room that it leaves for waiting customers.
    #[inline(always)]
    pub fn next(&mut self) -> Option<(&[u32], usize)> {
        let Cursor { fleet, choices } = &mut *self.cursor;
        loop {
            let below = fleet.len() - choices.len();
            let choice = choices.last_mut()?;
            let Some(state) = choice.states.next() else {
                choices.pop();
                continue;
            };
            let Some(room) = choice.room.checked_sub(self.layout.is_escorting(state).into()) else {
                continue;
            };
            fleet[below] = state;
            if below == 0 {
                return Some((fleet, room));
            }
            let sum = choice.sum - self.waves.levels[state as usize] as usize;
            let states = self.waves.highest(sum, below);
            choices.push(Choice { states: states.start..states.end.min(state + 1), sum, room });
        }
    }
}
