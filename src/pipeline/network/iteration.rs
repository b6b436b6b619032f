//! Approximate policy iteration: a network learns the actions of a rollout whose base is the network before.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::features;
use super::perceptron::{Perceptron, SHARD, SHARDS, check_hidden};
use crate::Result;
use crate::engine::{Seed, Stream};
use crate::error::require;
use crate::experiment::training_seeds;
use crate::pipeline::belief::{Action, Belief};
use crate::pipeline::episodes::{EpisodePlan, play};
use crate::pipeline::model::Pipeline;
use crate::pipeline::policy::{Greedy, Policy, Rollout, cheapest, is_a_choice, sensible_actions};
use crate::progress::{Progress, Task};
use crate::stats::Estimate;

/// How policy iteration goes, beside the rollout that teaches.
#[derive(Debug, Clone, PartialEq)]
pub struct IterationSettings {
    /// How many networks are trained, each taught with the one before.
    pub iterations: u32,
    /// The labelled beliefs in each one's data set.
    pub samples: usize,
    /// The widths of the layers before the output layer.
    pub hidden: Vec<usize>,
}

impl IterationSettings {
    /// Fails, naming the setting, if one is out of range.
    pub fn check(&self, pipeline: &Pipeline) -> Result<()> {
        let most = 4_000_000_000 / (8 * pipeline.segments() as u64 + 100);
        require!(
            (1..=100).contains(&self.iterations),
            "iterations",
            "must be from 1 to 100, not {}",
            self.iterations
        );
        require!(
            (1..=most).contains(&(self.samples as u64)),
            "samples",
            "must be from 1 to {most}, which take 4 GB, not {}",
            self.samples
        );
        check_hidden(&self.hidden)
    }
}

/// How one iteration came out, on episodes that nothing else uses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Iteration {
    /// The network's cost.
    pub cost: Estimate,
    /// What it saves on `greedy`.
    pub saving: Estimate,
    /// What the rollout that taught it saves beyond that, on fewer episodes.
    pub teachers_lead: Estimate,
    /// Whether this is the network that was kept: the cheapest.
    pub kept: bool,
}

/// Takes the sensible action that a network scores highest.
#[derive(Debug, Clone)]
pub struct PolicyNetwork {
    pub(super) perceptron: Perceptron,
}

impl Policy for PolicyNetwork {
    fn act(&self, pipeline: &Pipeline, beliefs: &[Belief], _: &mut Stream, actions: &mut Vec<Action>) {
        let sensible: Vec<_> = beliefs.iter().map(|belief| sensible_actions(pipeline, belief)).collect();
        let open: Vec<_> = beliefs
            .iter()
            .zip(&sensible)
            .filter(|(_, sensible)| is_a_choice(**sensible))
            .map(|(belief, _)| belief)
            .collect();
        let scores = self.perceptron.apply(features::rows(pipeline, open.into_iter()));
        let mut scores = scores.rows().into_iter();
        actions.extend(sensible.into_iter().map(|sensible| {
            let scores = is_a_choice(sensible).then(|| scores.next()).flatten();
            let cost = |action: usize| {
                if sensible[action] {
                    scores.map_or(0.0, |scores| -f64::from(scores[action]))
                } else {
                    f64::INFINITY
                }
            };
            cheapest([0, 1, 2].map(cost), Action::Fix)
        }));
    }
}

/// A belief, and the share that each sensible action should get.
type Example = (Belief, [Option<f32>; 3]);

/// Episodes that the teacher plays at once, and the examples in one piece of work.
const EPISODES_AT_ONCE: usize = 8;
const PIECE: usize = 640;
/// The share of the teacher's steps that are random, and of its episodes that start at a random place.
const STRAYING: f64 = 0.05;
const OTHER_STARTS: f64 = 0.15;
/// An action whose cost is this share of the worst stage cost above the best's gets 1/e of its share.
const NEAR_TIE: f64 = 0.05;
/// Training draws this many examples for each one there is, within these limits in all.
const EPOCHS: usize = 16;
const MOST_DRAWS: usize = 2_000_000;

impl PolicyNetwork {
    /// Iterates from the rollout `first`, and keeps the cheapest network.
    pub fn train(
        pipeline: &Pipeline,
        first: &Rollout,
        settings: &IterationSettings,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Arc<Self>, Vec<Iteration>)> {
        settings.check(pipeline)?;
        let seeds = training_seeds(seed).named("policy network");
        let trial = EpisodePlan::new(pipeline, None, None)?.with_seeds(seeds.named("trial"));
        let mut short_trial = trial;
        short_trial.replications = (trial.replications / 32).max(2);
        let greedy = play(pipeline, "greedy, to measure savings", &Greedy, &trial, progress)?;
        let mut perceptron =
            Perceptron::new(features::width(pipeline), &settings.hidden, 3, &mut seeds.stream());
        let (mut teacher, mut networks, mut iterations) = (first.clone(), Vec::new(), Vec::new());
        for number in 1..=settings.iterations {
            let seed = seeds.numbered(number.into());
            let task = Task::begin(progress, &format!("Labelling beliefs for network {number}"));
            let examples = gather(pipeline, &teacher, settings.samples, seed, &task)?;
            drop(task);
            fit(
                pipeline,
                &mut perceptron,
                &examples,
                seed.named("order"),
                &Task::begin(progress, &format!("Training network {number}")),
            )?;
            let network = Arc::new(Self { perceptron: perceptron.clone() });
            let result = play(pipeline, &format!("network {number}"), &*network, &trial, progress)?;
            let teachers_lead =
                result.less(&play(pipeline, "its teacher", &teacher, &short_trial, progress)?).cost;
            iterations.push(Iteration {
                cost: result.cost,
                saving: greedy.less(&result).cost,
                teachers_lead,
                kept: false,
            });
            teacher = teacher.with_base(network.clone());
            networks.push(network);
        }
        let by_cost = |&a: &usize, &b: &usize| iterations[a].cost.mean.total_cmp(&iterations[b].cost.mean);
        let best = (0..iterations.len()).min_by(by_cost).expect("there is an iteration");
        iterations[best].kept = true;
        Ok((networks.swap_remove(best), iterations))
    }
}

fn gather(
    pipeline: &Pipeline,
    teacher: &Rollout,
    count: usize,
    seed: Seed,
    task: &Task,
) -> Result<Vec<Example>> {
    let (pieces, done) = (count.div_ceil(PIECE), std::sync::atomic::AtomicUsize::new(1));
    let piece = |piece: usize| {
        let examples = teach(
            pipeline,
            teacher,
            PIECE.min(count - piece * PIECE),
            &mut seed.numbered(piece as u64).stream(),
        );
        task.reach(done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f64 / pieces as f64)
            .map(|()| examples)
    };
    Ok((0..pieces).into_par_iter().with_max_len(1).map(piece).collect::<Result<Vec<_>>>()?.concat())
}

/// Up to `count` beliefs at which the teacher had a choice, as it plays and now and then strays.
fn teach(pipeline: &Pipeline, teacher: &Rollout, count: usize, random: &mut Stream) -> Vec<Example> {
    let near_tie = NEAR_TIE * pipeline.costs().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let longest = 6 * pipeline.segments() + 40;
    let begin = |random: &mut Stream| {
        let start = if random.random_bool(OTHER_STARTS) {
            random.random_range(0..pipeline.segments())
        } else {
            pipeline.start()
        };
        let mut belief = Belief::new(pipeline, start, pipeline.priors().iter().map(|&prior| (prior, 0)));
        belief.observe_by(pipeline, |_, _| random.random());
        belief
    };
    let mut beliefs: Vec<Belief> = (0..EPISODES_AT_ONCE).map(|_| begin(random)).collect();
    let (mut ages, mut examples, mut costs) = ([0; EPISODES_AT_ONCE], Vec::new(), Vec::new());
    // Where there is hardly ever a choice, the examples run short instead of the search going on for ever.
    for _ in 0..10 * count + longest {
        costs.clear();
        teacher.action_costs(
            pipeline,
            &beliefs,
            |belief| sensible_actions(pipeline, belief),
            random,
            &mut costs,
        );
        for ((belief, age), &costs) in beliefs.iter_mut().zip(&mut ages).zip(&costs) {
            let (sensible, best) = (costs.map(f64::is_finite), cheapest(costs, Action::Fix));
            if is_a_choice(sensible) {
                let weights = costs.map(|cost| ((costs[best as usize] - cost) / near_tie).exp());
                let share = |action: usize| {
                    sensible[action].then(|| (weights[action] / weights.iter().sum::<f64>()) as f32)
                };
                examples.push((belief.clone(), [0, 1, 2].map(share)));
            }
            let stray = Action::ALL.choose(random).copied().filter(|&action| sensible[action as usize]);
            belief.act(pipeline, stray.filter(|_| random.random_bool(STRAYING)).unwrap_or(best));
            belief.observe_by(pipeline, |_, _| random.random());
            *age += 1;
            if belief.is_settled(pipeline) || *age > longest {
                (*belief, *age) = (begin(random), 0);
            }
        }
        if examples.len() >= count {
            break;
        }
    }
    examples.truncate(count);
    examples
}

/// Minimises the cross-entropy over the sensible actions.
fn fit(
    pipeline: &Pipeline,
    perceptron: &mut Perceptron,
    examples: &[Example],
    seed: Seed,
    task: &Task,
) -> Result<()> {
    let shard = |perceptron: &Perceptron, number: usize| {
        let random = &mut seed.numbered(number as u64).stream();
        let drawn: Vec<&Example> = (0..SHARD).filter_map(|_| examples.choose(random)).collect();
        perceptron.gradient(features::rows(pipeline, drawn.iter().map(|(belief, _)| belief)), |scores| {
            for (mut scores, (_, shares)) in scores.rows_mut().into_iter().zip(&drawn) {
                let open =
                    [0, 1, 2].map(|action| shares[action].map_or(f32::NEG_INFINITY, |_| scores[action]));
                let highest = open.into_iter().fold(f32::NEG_INFINITY, f32::max);
                let weights = open.map(|score| (score - highest).exp());
                for action in 0..3 {
                    let slope = weights[action] / weights.iter().sum::<f32>() - shares[action].unwrap_or(0.0);
                    scores[action] = if slope.abs() > 1e-9 { slope } else { 0.0 };
                }
            }
        })
    };
    perceptron.train((EPOCHS * examples.len()).min(MOST_DRAWS).div_ceil(SHARD * SHARDS), shard, |share| {
        task.reach(share)
    })
}
