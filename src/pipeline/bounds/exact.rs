//! The optimum of a small pipeline, by search over exact beliefs.
//!
//! Each belief that is met has a lower and an upper bound on its best cost, which Bellman backups tighten and
//! keep valid. A trial walks down by the action with the least lower bound, towards the observations whose
//! bounds are furthest apart, and backs up on the way home.

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::alone::{Alone, ROUNDING};
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::mdp::Bounds;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::forecast::Origin;
use crate::pipeline::model::Pipeline;
use crate::progress::{Progress, Task};

const MOST_SEGMENTS: usize = 7;
/// About a gigabyte.
const MOST_BELIEFS: usize = 4_000_000;

/// A search whose findings are kept from one question to the next.
pub struct ExactSolver<'a> {
    pipeline: &'a Pipeline,
    alone: Alone,
    numbers: FxHashMap<Key, u32>,
    keys: Vec<Key>,
    bounds: Vec<Bounds>,
    /// For each belief that was expanded, its stage cost and where each action's outcomes start and end.
    expansions: Vec<Option<(f64, [u32; 4])>>,
    outcomes: Vec<(u32, f64)>,
    random: Stream,
}

/// The robot's position, and each segment's origin and age. An age that makes no difference is 0.
type Key = (u8, [(Origin, u32); MOST_SEGMENTS]);

impl<'a> ExactSolver<'a> {
    /// `None` if the pipeline has more than 7 segments.
    pub fn new(pipeline: &'a Pipeline) -> Option<Self> {
        (pipeline.segments() <= MOST_SEGMENTS).then(|| Self {
            pipeline,
            alone: Alone::new(pipeline),
            numbers: FxHashMap::default(),
            keys: Vec::new(),
            bounds: Vec::new(),
            expansions: Vec::new(),
            outcomes: Vec::new(),
            random: Seed::new(0).stream(),
        })
    }

    /// How many beliefs it has met.
    pub fn beliefs(&self) -> usize {
        self.keys.len()
    }

    /// Proven bounds on the best cost from `belief`, where the robot may have yet to look. It searches until
    /// their width is `tolerance` times the upper, or for `most_backups`, or until memory would run short.
    pub fn solve(
        &mut self,
        belief: &Belief,
        tolerance: f64,
        most_backups: u64,
        progress: &dyn Progress,
    ) -> Result<Bounds> {
        let task = Task::begin(progress, "Searching the beliefs");
        let roots: Vec<_> =
            belief.sights(self.pipeline).map(|(chance, seen)| (self.number(&seen), chance)).collect();
        let (mut backups, mut path) = (0, Vec::new());
        loop {
            let Bounds { low, high } = self.mean(&roots);
            let allowed = tolerance * high;
            if high - low <= allowed || backups >= most_backups || self.beliefs() >= MOST_BELIEFS {
                return Ok(Bounds { low: low.min(high) * (1.0 - ROUNDING), high: high * (1.0 + ROUNDING) });
            }
            task.reach(
                (backups as f64 / most_backups as f64).max(self.beliefs() as f64 / MOST_BELIEFS as f64),
            )?;
            // Deep down, only what is still large beside the root's own doubt is worth a visit.
            let (mut next, mut enough) =
                (widest(&roots, &self.bounds, &mut self.random), allowed.max((high - low) / 50.0) / 2.0);
            while let Some(node) = next.filter(|&node| self.bounds[node].width() > enough) {
                let [start, end] = self.back_up(node);
                path.push(node);
                enough /= self.pipeline.discount();
                next = widest(&self.outcomes[start..end], &self.bounds, &mut self.random);
            }
            backups += 1 + 2 * path.len() as u64;
            while let Some(node) = path.pop() {
                self.back_up(node);
            }
        }
    }

    /// Tightens a belief's bounds, and gives the range of outcomes of the action with the least lower bound.
    fn back_up(&mut self, node: usize) -> [usize; 2] {
        let (stage_cost, ends) = self.expansions[node].unwrap_or_else(|| self.expand(node));
        let (mut best, mut range) = (Bounds::exactly(f64::INFINITY), [0, 0]);
        for action in ends.windows(2).map(|ends| [ends[0] as usize, ends[1] as usize]) {
            let next = self.mean(&self.outcomes[action[0]..action[1]]);
            if next.low < best.low {
                (best.low, range) = (next.low, action);
            }
            best.high = best.high.min(next.high);
        }
        let (known, discount) = (&mut self.bounds[node], self.pipeline.discount());
        known.low = known.low.max(stage_cost + discount * best.low);
        known.high = known.high.min(stage_cost + discount * best.high);
        range
    }

    fn expand(&mut self, node: usize) -> (f64, [u32; 4]) {
        let (pipeline, (position, segments)) = (self.pipeline, self.keys[node]);
        let belief = Belief::new(pipeline, position.into(), segments.into_iter().take(pipeline.segments()));
        let mut ends = [self.outcomes.len() as u32; 4];
        for action in Action::ALL {
            let mut acted = belief.clone();
            acted.act(pipeline, action);
            for (chance, seen) in acted.sights(pipeline) {
                let next = self.number(&seen);
                self.outcomes.push((next, chance));
            }
            ends[action as usize + 1] = self.outcomes.len() as u32;
        }
        *self.expansions[node].insert((belief.stage_cost(pipeline), ends))
    }

    fn number(&mut self, belief: &Belief) -> u32 {
        let pipeline = self.pipeline;
        let mut key: Key = (belief.position() as u8, [(Origin::seen(0), 0); MOST_SEGMENTS]);
        for (segment, known) in key.1.iter_mut().enumerate().take(pipeline.segments()) {
            let origin = belief.origin(segment);
            let stays = origin
                .level()
                .is_some_and(|level| pipeline.worsening().get(level).is_none_or(|&chance| chance == 0.0));
            *known = (origin, if stays { 0 } else { belief.age(segment) });
        }
        *self.numbers.entry(key).or_insert_with(|| {
            let (low, high) = (self.alone.lower_bound(pipeline, belief), belief.neglect_cost(pipeline));
            self.keys.push(key);
            self.bounds.push(Bounds { low: if belief.is_settled(pipeline) { high } else { low }, high });
            self.expansions.push(None);
            self.keys.len() as u32 - 1
        })
    }

    #[inline]
    fn mean(&self, outcomes: &[(u32, f64)]) -> Bounds {
        outcomes.iter().fold(Bounds::exactly(0.0), |sum, &(node, chance)| {
            let next = self.bounds[node as usize];
            Bounds { low: sum.low + chance * next.low, high: sum.high + chance * next.high }
        })
    }
}

/// Draws an outcome in proportion to its chance times the width of its bounds.
fn widest(outcomes: &[(u32, f64)], bounds: &[Bounds], random: &mut Stream) -> Option<usize> {
    let weight = |&(node, chance): &(u32, f64)| chance * bounds[node as usize].width().max(0.0);
    let mut left = random.random::<f64>() * outcomes.iter().map(weight).sum::<f64>();
    let drawn = outcomes.iter().find(|outcome| {
        left -= weight(outcome);
        left < 0.0
    });
    drawn.map(|&(node, _)| node as usize)
}
