//! Sets of nodes that are cheap to change and to search by nearness.

use std::sync::Arc;

use crate::fleet::model::ids::NodeId;

/// The bits of a mask, and so the children of a group.
pub(super) const FAN_OUT: usize = 8;

/// An order of all nodes, in which those that lie near each other come together.
#[derive(Debug)]
pub(super) struct Ranking {
    pub nodes: Vec<NodeId>,
    ranks: Vec<u32>,
}

impl Ranking {
    pub fn new(nodes: Vec<NodeId>) -> Self {
        let mut ranks = vec![0; nodes.len()];
        nodes.iter().zip(0..).for_each(|(&node, rank)| ranks[node] = rank);
        Self { nodes, ranks }
    }
}

/// A set that [`Travel::search`](super::interface::Travel::search) can go through, nearest first.
#[derive(Debug, Clone)]
pub struct NodeSet {
    ranking: Arc<Ranking>,
    members: Vec<bool>,
    /// The first level has a bit for each rank, and each later one a bit for each mask of the level before.
    pub(super) levels: Vec<Vec<u8>>,
    len: u32,
}

impl NodeSet {
    /// `levels` is how many it takes to get down to one mask, or 0 if no search needs them.
    pub(super) fn new(ranking: Arc<Ranking>, levels: usize) -> Self {
        let nodes = ranking.nodes.len();
        let level = |level| vec![0; nodes.div_ceil(FAN_OUT.pow(level as u32))];
        Self { members: vec![false; nodes], levels: (1..=levels).map(level).collect(), ranking, len: 0 }
    }

    /// How many nodes it has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether it has none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it has `node`.
    #[inline(always)]
    pub fn contains(&self, node: NodeId) -> bool {
        self.members[node]
    }

    /// Puts `node` in, or takes it out.
    #[inline(always)]
    pub fn set(&mut self, node: NodeId, is_member: bool) {
        let was_member = std::mem::replace(&mut self.members[node], is_member);
        self.len = self.len + u32::from(is_member) - u32::from(was_member);
        if !self.levels.is_empty() && was_member != is_member {
            self.flip(self.ranking.ranks[node] as usize);
        }
    }

    fn flip(&mut self, mut index: usize) {
        for level in &mut self.levels {
            let (mask, bit) = (&mut level[index / FAN_OUT], 1 << (index % FAN_OUT));
            *mask ^= bit;
            if *mask & !bit != 0 {
                return;
            }
            index /= FAN_OUT;
        }
    }
}
