//! Where each state's value lies in the table.
//!
//! UAVs are interchangeable, so the fleet is a multiset of one-UAV states. Under each lies a *block*: a
//! value for each way of filling the queues with no more customers than the escorts leave room for. The
//! blocks are ordered by the number of escorts, then by the combinatorial rank of the escorting UAVs, then
//! by that of the others. Within a block, queues are ordered by their total and then by rank, so a block
//! with less room is laid out like the start of one with more.

/// The sizes that settle a layout.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub uavs: usize,
    pub customers: usize,
    pub stages: usize,
    pub escort_states: usize,
    pub other_states: usize,
}

impl Shape {
    pub fn new(escorting: &[bool], uavs: usize, customers: usize, stages: usize) -> Self {
        let escort_states = escorting.iter().filter(|&&escorts| escorts).count();
        Self { uavs, customers, stages, escort_states, other_states: escorting.len() - escort_states }
    }

    /// The natural logarithm of the number of states, which may itself be beyond any number type.
    pub fn ln_states(&self) -> f64 {
        let ln_multisets = |kinds: usize, size: usize| {
            statrs::function::factorial::ln_binomial((kinds + size - 1) as u64, size as u64)
        };
        let by_escorts = (0..=self.uavs.min(self.customers)).map(|escorts| {
            ln_multisets(self.escort_states, escorts)
                + ln_multisets(self.other_states, self.uavs - escorts)
                + ln_multisets(self.stages + 1, self.customers - escorts)
        });
        by_escorts.reduce(|a, b| a.max(b) + (-(a - b).abs()).exp().ln_1p()).expect("there may be no escorts")
    }

    /// The number of states, if it fits.
    pub fn states(&self) -> Option<usize> {
        (0..=self.uavs.min(self.customers))
            .try_fold(0_usize, |sum, escorts| sum.checked_add(self.states_with(escorts)?))
    }

    fn states_with(&self, escorts: usize) -> Option<usize> {
        multisets(self.escort_states, escorts)?
            .checked_mul(multisets(self.other_states, self.uavs - escorts)?)?
            .checked_mul(multisets(self.stages + 1, self.customers - escorts)?)
    }
}

/// The number of multisets of `size` items from `kinds` kinds, if it fits.
fn multisets(kinds: usize, size: usize) -> Option<usize> {
    if kinds == 0 {
        return Some(usize::from(size == 0));
    }
    let (top, fewer) = ((kinds + size - 1) as u128, size.min(kinds - 1) as u128);
    (1..=fewer).try_fold(1_usize, |count, k| usize::try_from(count as u128 * (top - fewer + k) / k).ok())
}

/// The index arithmetic of a [`Shape`] whose states fit in memory.
#[derive(Debug, Clone)]
pub(super) struct Layout {
    pub shape: Shape,
    pub states: usize,
    escorting: Vec<bool>,
    /// At `state * uavs + place`: what the state adds to its class's rank as the `place`th smallest.
    ranks: Vec<usize>,
    /// By the number of escorts.
    groups: Vec<Group>,
    /// At `stage * (customers + 1) + count`: the multisets of `count` customers from the stages below.
    queue_ranks: Vec<usize>,
    /// By room.
    block_lengths: Vec<usize>,
}

#[derive(Debug, Clone, Copy)]
struct Group {
    start: usize,
    escort_stride: usize,
    length: usize,
}

impl Layout {
    pub fn new(escorting: Vec<bool>, shape: Shape) -> Self {
        let Shape { uavs, customers, stages, other_states, .. } = shape;
        // Counts that overflow belong to more escorts than there may be customers, and are never used.
        let count = |kinds, size| multisets(kinds, size).unwrap_or(0);
        let mut seen = [0, 0];
        let mut ranks = Vec::with_capacity(escorting.len() * uavs);
        for &escorts in &escorting {
            let below = &mut seen[usize::from(escorts)];
            ranks.extend((1..=uavs).map(|size| count(*below, size)));
            *below += 1;
        }
        let block_lengths: Vec<usize> = (0..=customers).map(|room| count(stages + 1, room)).collect();
        let mut states = 0;
        let groups = (0..=uavs.min(customers)).map(|escorts| {
            let (start, length) = (states, block_lengths[customers - escorts]);
            states += shape.states_with(escorts).expect("the states fit");
            Group { start, escort_stride: count(other_states, uavs - escorts) * length, length }
        });
        let groups = groups.collect();
        let queue_ranks =
            (0..=stages).flat_map(|kinds| (0..=customers).map(move |size| count(kinds, size))).collect();
        Self { shape, states, escorting, ranks, groups, queue_ranks, block_lengths }
    }

    /// Whether a UAV in `state` holds a customer.
    #[inline(always)]
    pub fn is_escorting(&self, state: u32) -> bool {
        self.escorting[state as usize]
    }

    /// The length of a block with room for this many waiting customers.
    #[inline(always)]
    pub fn block_length(&self, room: usize) -> usize {
        self.block_lengths[room]
    }

    /// Where the block of `fleet`, which is sorted, starts.
    #[inline(always)]
    pub fn block(&self, fleet: &[u32]) -> usize {
        self.block_with(fleet, 0, fleet[0])
    }

    /// Where the block starts for `fleet`, which is sorted, with its UAV at `changed` put into `state`.
    #[inline(always)]
    pub fn block_with(&self, fleet: &[u32], changed: usize, state: u32) -> usize {
        let (mut escorts, mut others, mut escort_rank, mut other_rank) = (0, 0, 0, 0);
        let mut count = |state: u32| {
            let row = state as usize * self.shape.uavs;
            if self.is_escorting(state) {
                escort_rank += self.ranks[row + escorts];
                escorts += 1;
            } else {
                other_rank += self.ranks[row + others];
                others += 1;
            }
        };
        // Merges `state` into the rest without a branch: the smaller is counted, and the larger carried on.
        let mut carried = state;
        for index in 1..fleet.len() {
            let next = fleet[if index <= changed { index - 1 } else { index }];
            count(carried.min(next));
            carried = carried.max(next);
        }
        count(carried);
        let group = &self.groups[escorts];
        group.start + escort_rank * group.escort_stride + other_rank * group.length
    }

    /// The place within a block of the queues with these `(stage, customers)`, in order of stage.
    #[inline]
    pub fn queue_index(&self, queues: impl IntoIterator<Item = (u32, u32)>) -> usize {
        let below = |stage: u32, count: usize| {
            self.queue_ranks[(stage as usize + 1) * (self.shape.customers + 1) + count]
        };
        let (mut total, mut rank) = (0, 0);
        for (stage, count) in queues {
            // The customers of one stage add a run of binomials, whose sum is a difference of two.
            rank += below(stage, total + count as usize) - below(stage, total);
            total += count as usize;
        }
        rank + if total == 0 { 0 } else { self.block_lengths[total - 1] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_has_a_place_of_its_own() {
        let escorting = vec![false, true, false, false, true];
        let layout = Layout::new(escorting.clone(), Shape::new(&escorting, 3, 2, 3));
        let mut places = Vec::new();
        let triples = |n: u32| (0..n.pow(3)).map(move |code| [code % n, code / n % n, code / n / n]);
        for fleet in triples(5).filter(|fleet| fleet.is_sorted()) {
            let escorts = fleet.iter().filter(|&&state| layout.is_escorting(state)).count() as u32;
            for queues in triples(3).filter(|queues| queues.iter().sum::<u32>() + escorts <= 2) {
                places.push(layout.block(&fleet) + layout.queue_index((0..).zip(queues)));
            }
        }
        places.sort_unstable();
        assert_eq!(places, (0..layout.states).collect::<Vec<_>>());
        assert!((layout.shape.ln_states().exp() - layout.states as f64).abs() < 1e-6);
    }
}
