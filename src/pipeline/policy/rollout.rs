//! Truncated rollout with several steps of lookahead.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::{Policy, Runs, TerminalCost, quantile};
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::error::require;
use crate::pipeline::{Action, Belief, Pipeline};

/// How much a [`Rollout`] looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RolloutSize {
    /// Stages over which every action and observation is tried, from 1 to 4.
    pub lookahead: u32,
    /// Stages for which the base policy is then followed.
    pub steps: u32,
    /// Runs of the base policy from each likely belief at the end of the lookahead.
    pub trajectories: u32,
}

impl RolloutSize {
    /// Stages enough to walk the pipeline there and back, mending as it goes.
    pub fn usual_steps(pipeline: &Pipeline) -> u32 {
        4 * pipeline.segments() as u32 + 20
    }
}

/// Looks ahead over actions and observations, then follows a base policy, then adds a terminal cost.
///
/// Every belief at the end of the lookahead meets the same random numbers, or the noise would swamp the
/// differences between actions.
#[derive(Clone)]
pub struct Rollout {
    base: Arc<dyn Policy>,
    terminal: Arc<dyn TerminalCost>,
    size: RolloutSize,
}

/// A belief that is less likely than this gets fewer trajectories, in proportion.
const LIKELY: f64 = 0.02;
/// Runs are made once there are this many beliefs' worth of segments, which bounds their memory.
const MOST_SEGMENTS_AT_ONCE: usize = 1 << 14;
const MOST_LEAVES: f64 = 1e7;

/// The lookahead tree, flattened in the order in which it is grown and later valued.
#[derive(Debug, Clone, Copy)]
enum Node {
    /// A belief with this stage cost, followed by a `Chance` for each action.
    Choice(f64),
    /// An action, followed by this many `Branch`es.
    Chance(usize),
    /// An observation with this chance, followed by a `Choice` or a `Leaf`.
    Branch(f64),
    /// The end of the lookahead, whose value is the mean of this many runs.
    Leaf(usize),
}

impl Rollout {
    /// Fails, naming the setting, if a size is out of range.
    pub fn new(
        pipeline: &Pipeline,
        base: Arc<dyn Policy>,
        terminal: Arc<dyn TerminalCost>,
        size: RolloutSize,
    ) -> Result<Self> {
        let RolloutSize { lookahead, steps, trajectories } = size;
        require!((1..=4).contains(&lookahead), "lookahead", "must be from 1 to 4, not {lookahead}");
        require!(steps <= 1_000_000, "steps", "must be at most 1,000,000, not {steps}");
        require!(
            (1..=10_000).contains(&trajectories),
            "trajectories",
            "must be from 1 to 10,000, not {trajectories}"
        );
        let leaves = (2.0 * pipeline.levels() as f64 + 2.0).powi(lookahead as i32);
        require!(
            leaves <= MOST_LEAVES,
            "lookahead",
            "{lookahead} would reach up to {leaves:.0} beliefs; the limit is {MOST_LEAVES}"
        );
        Ok(Self { base, terminal, size })
    }

    /// Pushes, for each of `beliefs`, the estimated cost of each action in the order of [`Action::ALL`].
    pub fn action_costs(
        &self,
        pipeline: &Pipeline,
        beliefs: &[Belief],
        random: &mut Stream,
        costs: &mut Vec<[f64; 3]>,
    ) {
        let luck = Luck::new(pipeline.segments(), self.size.trajectories as usize, random);
        let mut search = Search {
            rollout: self,
            pipeline,
            luck,
            random,
            nodes: Vec::new(),
            runs: Runs::default(),
            pending: Vec::new(),
            results: Vec::new(),
        };
        for (root, belief) in beliefs.iter().enumerate() {
            search.grow(beliefs, root, belief, self.size.lookahead, 1.0);
        }
        search.run_pending(beliefs);
        let (mut nodes, mut results) = (search.nodes.into_iter(), &search.results[..]);
        costs.extend(beliefs.iter().map(|_| {
            let Some(Node::Choice(stage_cost)) = nodes.next() else {
                unreachable!("a tree starts with a choice")
            };
            [(); 3].map(|()| stage_cost + value(&mut nodes, &mut results, pipeline.discount()))
        }));
    }
}

impl Policy for Rollout {
    /// Takes the base policy's action unless another is better, so that a tie cannot make the robot dither.
    fn act(&self, pipeline: &Pipeline, beliefs: &[Belief], random: &mut Stream, actions: &mut Vec<Action>) {
        let (first, mut costs) = (actions.len(), Vec::new());
        self.base.act(pipeline, beliefs, random, actions);
        self.action_costs(pipeline, beliefs, random, &mut costs);
        for (action, costs) in actions[first..].iter_mut().zip(costs) {
            for other in Action::ALL {
                if costs[other as usize] < costs[*action as usize] - 1e-9 * costs[*action as usize].abs() {
                    *action = other;
                }
            }
        }
    }
}

/// The value of the subtree that `nodes` starts with, using up its runs' `results`.
fn value(nodes: &mut impl Iterator<Item = Node>, results: &mut &[f64], discount: f64) -> f64 {
    match nodes.next().expect("a tree is whole") {
        Node::Choice(stage_cost) => {
            stage_cost + (0..3).map(|_| value(nodes, results, discount)).fold(f64::INFINITY, f64::min)
        }
        Node::Chance(branches) => {
            discount * (0..branches).map(|_| value(nodes, results, discount)).sum::<f64>()
        }
        Node::Branch(chance) => chance * value(nodes, results, discount),
        Node::Leaf(runs) => {
            results.split_off(..runs).expect("every run was made").iter().sum::<f64>() / runs as f64
        }
    }
}

struct Search<'a> {
    rollout: &'a Rollout,
    pipeline: &'a Pipeline,
    luck: Luck,
    random: &'a mut Stream,
    nodes: Vec<Node>,
    runs: Runs,
    /// For each run not yet made, its root and its trajectory.
    pending: Vec<(usize, usize)>,
    results: Vec<f64>,
}

impl Search<'_> {
    fn grow(&mut self, roots: &[Belief], root: usize, belief: &Belief, depth: u32, likelihood: f64) {
        let pipeline = self.pipeline;
        if depth == 0 {
            let RolloutSize { steps, trajectories, .. } = self.rollout.size;
            let runs = if steps == 0 {
                1
            } else {
                (f64::from(trajectories) * (likelihood / LIKELY).min(1.0)).ceil().max(1.0) as usize
            };
            self.nodes.push(Node::Leaf(runs));
            self.runs.add(pipeline, belief, runs);
            self.pending.extend((0..runs).map(|trajectory| (root, trajectory)));
            if self.pending.len() * pipeline.segments() >= MOST_SEGMENTS_AT_ONCE {
                self.run_pending(roots);
            }
            return;
        }
        self.nodes.push(Node::Choice(belief.stage_cost(pipeline)));
        let (mut acted, mut seen) = (belief.clone(), belief.clone());
        for action in Action::ALL {
            acted.clone_from(belief);
            acted.act(pipeline, action);
            let chances = acted.forecast(pipeline, acted.position()).chances();
            let possible = || chances.iter().copied().enumerate().filter(|&(_, chance)| chance > 0.0);
            self.nodes.push(Node::Chance(possible().count()));
            for (level, chance) in possible() {
                seen.clone_from(&acted);
                seen.observe(pipeline, level);
                self.nodes.push(Node::Branch(chance));
                self.grow(roots, root, &seen, depth - 1, likelihood * chance);
            }
        }
    }

    fn run_pending(&mut self, roots: &[Belief]) {
        let Rollout { base, terminal, size } = self.rollout;
        let (pending, luck) = (&self.pending, &self.luck);
        let quantile = |run: usize, segment, look: u16| {
            let (root, trajectory) = pending[run];
            luck.quantile(trajectory, segment, look.wrapping_sub(roots[root].looks(segment)))
        };
        self.results.extend(self.runs.follow(
            self.pipeline,
            (&**base, size.steps, &**terminal),
            quantile,
            self.random,
        ));
        self.runs.clear();
        self.pending.clear();
    }
}

/// The random numbers of the trajectories. Those of the first looks at a segment are spread evenly over the
/// trajectories, which takes out much of their noise.
struct Luck {
    spread: Vec<f64>,
    trajectories: usize,
    seed: Seed,
}

impl Luck {
    const SPREAD_LOOKS: usize = 2;

    fn new(segments: usize, trajectories: usize, random: &mut Stream) -> Self {
        let mut spread = vec![0.0; segments * Self::SPREAD_LOOKS * trajectories];
        for quantiles in spread.chunks_mut(trajectories) {
            let offset: f64 = random.random();
            (0..).zip(&mut *quantiles).for_each(|(stratum, quantile)| {
                *quantile = (f64::from(stratum) + offset) / trajectories as f64
            });
            quantiles.shuffle(random);
        }
        Self { spread, trajectories, seed: Seed::new(random.next_u64()) }
    }

    #[inline(always)]
    fn quantile(&self, trajectory: usize, segment: usize, look: u16) -> f64 {
        if usize::from(look) >= Self::SPREAD_LOOKS {
            return quantile(self.seed.numbered(trajectory as u64), segment, look);
        }
        self.spread[(segment * Self::SPREAD_LOOKS + usize::from(look)) * self.trajectories + trajectory]
    }
}
