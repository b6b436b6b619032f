//! Truncated rollout with several steps of lookahead.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::acting::Policy;
use super::choices::{cheapest, is_a_choice, sensible_actions};
use super::runs::{Runs, quantile};
use super::terminal_cost::TerminalCost;
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::error::require;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::model::Pipeline;

/// How much a [`Rollout`] looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RolloutSize {
    /// Stages over which every action and observation is tried, from 1 to 4.
    pub lookahead: u32,
    /// Stages for which the base policy is then followed.
    pub steps: u32,
    /// Runs of the base policy after each likely course of the lookahead.
    pub trajectories: u32,
}

impl RolloutSize {
    /// Fails, naming the setting, if one is out of range.
    pub fn check(self, pipeline: &Pipeline) -> Result<()> {
        let RolloutSize { lookahead, steps, trajectories } = self;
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
        Ok(())
    }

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
    /// A belief with this stage cost, followed by this many `Chance`s.
    Choice(f64, usize),
    /// An action, followed by this many `Branch`es, or by one `Leaf`.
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
        size.check(pipeline)?;
        Ok(Self { base, terminal, size })
    }

    /// The same with another base policy.
    #[must_use]
    pub fn with_base(&self, base: Arc<dyn Policy>) -> Self {
        Self { base, ..self.clone() }
    }

    /// One step of lookahead straight onto the terminal cost.
    pub(in crate::pipeline) fn one_step(&self) -> Self {
        Self { size: RolloutSize { lookahead: 1, steps: 0, trajectories: 1 }, ..self.clone() }
    }

    /// The base policy.
    pub fn base(&self) -> &dyn Policy {
        &*self.base
    }

    /// The terminal cost.
    pub fn terminal(&self) -> &dyn TerminalCost {
        &*self.terminal
    }

    /// How much it looks at.
    pub fn size(&self) -> RolloutSize {
        self.size
    }

    /// Pushes, for each of `beliefs`, the estimated cost of each of [`Action::ALL`]. One that is not `open` is
    /// infinite, and one that is the only one open is not estimated.
    pub fn action_costs(
        &self,
        pipeline: &Pipeline,
        beliefs: &[Belief],
        open: impl Fn(&Belief) -> [bool; 3],
        random: &mut Stream,
        costs: &mut Vec<[f64; 3]>,
    ) {
        let luck = Luck::new(pipeline.segments(), self.size.trajectories as usize, random);
        let (nodes, runs, pending, results) = Default::default();
        let mut search =
            Search { rollout: self, pipeline, roots: beliefs, luck, random, nodes, runs, pending, results };
        let open: Vec<_> = beliefs.iter().map(open).collect();
        for (root, belief) in beliefs.iter().enumerate().filter(|&(root, _)| is_a_choice(open[root])) {
            search.branch(root, belief, open[root], self.size.lookahead, 1.0);
        }
        search.run_pending();
        let (mut nodes, mut results) = (search.nodes.into_iter(), &search.results[..]);
        costs.extend(beliefs.iter().zip(open).map(|(belief, open)| {
            let mut later =
                || if is_a_choice(open) { value(&mut nodes, &mut results, pipeline.discount()) } else { 0.0 };
            let stage_cost = belief.stage_cost(pipeline);
            open.map(|is_open| if is_open { stage_cost + later() } else { f64::INFINITY })
        }));
    }

    /// Whether fresh estimates all agree that the second action beats the first. Where the work never ends,
    /// trajectories drift apart, and one estimate is mostly noise.
    fn confirms(&self, pipeline: &Pipeline, belief: &Belief, pair: [Action; 2], random: &mut Stream) -> bool {
        const CONFIRMATIONS: usize = 5;
        let open = Action::ALL.map(|action| pair.contains(&action));
        (0..CONFIRMATIONS).all(|_| {
            let mut costs = Vec::new();
            self.action_costs(pipeline, std::slice::from_ref(belief), |_| open, random, &mut costs);
            cheapest(costs[0], pair[0]) == pair[1]
        })
    }
}

impl Policy for Rollout {
    /// Takes the base policy's action unless another is better.
    fn act(&self, pipeline: &Pipeline, beliefs: &[Belief], random: &mut Stream, actions: &mut Vec<Action>) {
        let (first, mut costs) = (actions.len(), Vec::new());
        self.base.act(pipeline, beliefs, random, actions);
        self.action_costs(pipeline, beliefs, |belief| sensible_actions(pipeline, belief), random, &mut costs);
        for ((action, belief), costs) in actions[first..].iter_mut().zip(beliefs).zip(costs) {
            let better = cheapest(costs, *action);
            if better != *action
                && (pipeline.repairs_last() || self.confirms(pipeline, belief, [*action, better], random))
            {
                *action = better;
            }
        }
    }
}

/// The value of the subtree that `nodes` starts with, using up its runs' `results`.
fn value(nodes: &mut impl Iterator<Item = Node>, results: &mut &[f64], discount: f64) -> f64 {
    match nodes.next().expect("a tree is whole") {
        Node::Choice(stage_cost, actions) => {
            stage_cost + (0..actions).map(|_| value(nodes, results, discount)).fold(f64::INFINITY, f64::min)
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
    roots: &'a [Belief],
    luck: Luck,
    random: &'a mut Stream,
    nodes: Vec<Node>,
    runs: Runs,
    /// For each run not yet made, its root and its trajectory.
    pending: Vec<(usize, usize)>,
    results: Vec<f64>,
}

impl Search<'_> {
    fn grow(&mut self, root: usize, belief: &Belief, depth: u32, likelihood: f64) {
        let pipeline = self.pipeline;
        if depth == 0 {
            return self.leaf(root, belief, 1);
        }
        let open = sensible_actions(pipeline, belief);
        self.nodes
            .push(Node::Choice(belief.stage_cost(pipeline), open.into_iter().filter(|&open| open).count()));
        self.branch(root, belief, open, depth, likelihood);
    }

    /// Adds a `Chance` for each open action.
    fn branch(&mut self, root: usize, belief: &Belief, open: [bool; 3], depth: u32, likelihood: f64) {
        for action in Action::ALL.into_iter().filter(|&action| open[action as usize]) {
            let mut acted = belief.clone();
            acted.act(self.pipeline, action);
            // No choice follows the last observation, so each trajectory can draw its own. That keeps an action
            // which sees a segment now paired with one that sees it later.
            if depth == 1 && self.rollout.size.steps > 0 {
                let runs = f64::from(self.rollout.size.trajectories) * (likelihood / LIKELY).min(1.0);
                self.nodes.push(Node::Chance(1));
                self.leaf(root, &acted, runs.ceil().max(1.0) as usize);
                continue;
            }
            let sights: Vec<_> = acted.sights(self.pipeline).collect();
            self.nodes.push(Node::Chance(sights.len()));
            for (chance, seen) in sights {
                self.nodes.push(Node::Branch(chance));
                self.grow(root, &seen, depth - 1, likelihood * chance);
            }
        }
    }

    /// Adds a `Leaf`, at which the robot may have yet to look.
    fn leaf(&mut self, root: usize, belief: &Belief, runs: usize) {
        self.nodes.push(Node::Leaf(runs));
        let (first, looks_before) = (self.pending.len(), self.roots[root].looks(belief.position()));
        self.runs.add(self.pipeline, belief, runs);
        self.runs.observe_from(first, self.pipeline, |trajectory, segment, look| {
            self.luck.quantile(trajectory - first, segment, look.wrapping_sub(looks_before))
        });
        self.pending.extend((0..runs).map(|trajectory| (root, trajectory)));
        if self.pending.len() * self.pipeline.segments() >= MOST_SEGMENTS_AT_ONCE {
            self.run_pending();
        }
    }

    fn run_pending(&mut self) {
        let Rollout { base, terminal, size } = self.rollout;
        let (pending, luck, roots) = (&self.pending, &self.luck, self.roots);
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
