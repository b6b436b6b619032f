//! Many episodes, stepped together.

use rayon::prelude::*;

use super::episode::{Environment, Episode, Outcome, Spaces};
use crate::engine::Seed;
use crate::error::require;
use crate::{Error, Result};

/// The most numbers that all lanes hold together, counting this many for each one's state.
const MOST_NUMBERS: usize = 1 << 29;
const NUMBERS_OF_STATE: usize = 2000;

/// Lanes that each play one episode after another. The step after an episode's last begins the next.
pub struct Batch<'a> {
    environment: &'a dyn Environment,
    spaces: Spaces,
    seeds: Seed,
    lanes: Vec<Lane<'a>>,
}

struct Lane<'a> {
    episode: Box<dyn Episode + 'a>,
    number: u64,
    legal: Vec<bool>,
    last: Turn,
}

/// What a lane's last step brought, and what might come next.
#[derive(Debug, Clone, Copy, Default)]
pub struct Turn {
    /// All zero before an episode's first step.
    pub outcome: Outcome,
    /// Whether the action was illegal, so that the first legal one was taken in its place.
    pub was_illegal: bool,
    /// The episode's [advice](Episode::advice).
    pub advice: usize,
}

/// What a batch shows, lane by lane. It must be handed over blank.
#[derive(Debug)]
pub struct Sheets<'a> {
    /// Each lane's observation.
    pub observations: &'a mut [f32],
    /// Each lane's legal actions.
    pub legal: &'a mut [bool],
}

impl<'a> Batch<'a> {
    /// So many lanes are worth a thread of the current pool.
    pub const LANES_TO_A_THREAD: usize = 64;

    /// Refuses more lanes than memory could be expected to hold.
    pub fn check_size(spaces: Spaces, lanes: usize) -> Result<()> {
        let most = (MOST_NUMBERS / (8 * spaces.observation + spaces.actions + NUMBERS_OF_STATE)).max(1);
        require!(
            (1..=most).contains(&lanes),
            "num_envs",
            "must be from 1 to {most} for this scenario, not {lanes}"
        );
        Ok(())
    }

    /// Lane `n` plays the episodes `n`, `n + lanes` and so on, each from that branch of `seeds`.
    pub fn new(environment: &'a dyn Environment, lanes: usize, seeds: Seed, sheets: Sheets) -> Self {
        let spaces = environment.spaces();
        let lane = |number| Lane {
            episode: environment.begin(seeds.numbered(number)),
            number,
            legal: vec![false; spaces.actions],
            last: Turn::default(),
        };
        let mut batch = Self { environment, spaces, seeds, lanes: (0..lanes as u64).map(lane).collect() };
        batch.advance(sheets, |_, _| true);
        batch
    }

    /// Begins every lane's next episode.
    pub fn restart(&mut self, sheets: Sheets) {
        self.advance(sheets, |_, _| false);
    }

    /// Takes an action in each lane.
    pub fn step(&mut self, actions: &[i64], sheets: Sheets) -> Result<()> {
        let (count, choices) = (self.lanes.len(), self.spaces.actions);
        require!(
            actions.len() == count,
            "actions",
            "has {} entries, for {count} environments",
            actions.len()
        );
        if let Some(action) = actions.iter().find(|&&action| !(0..choices as i64).contains(&action)) {
            return Err(Error::at("action", format_args!("must be from 0 to {}, not {action}", choices - 1)));
        }
        self.advance(sheets, |index, lane| lane.step(actions[index] as usize));
        Ok(())
    }

    /// Each lane's last turn.
    pub fn turns(&self) -> impl Iterator<Item = &Turn> + Clone {
        self.lanes.iter().map(|lane| &lane.last)
    }

    /// Lets `play` go on with each lane or say that it cannot, begins anew where it cannot, and shows the states.
    fn advance(&mut self, sheets: Sheets, play: impl Fn(usize, &mut Lane) -> bool + Sync) {
        let (environment, spaces, seeds, count) =
            (self.environment, self.spaces, self.seeds, self.lanes.len());
        let advance = |(index, ((lane, observation), legal)): (usize, ((&mut Lane<'a>, _), &mut [bool]))| {
            if !play(index, lane) {
                lane.number += count as u64;
                (lane.episode, lane.last) = (environment.begin(seeds.numbered(lane.number)), Turn::default());
            }
            lane.episode.observe(observation, legal);
            lane.legal.copy_from_slice(legal);
            lane.last.advice = lane.episode.advice();
        };
        let Sheets { observations, legal } = sheets;
        if count < 2 * Self::LANES_TO_A_THREAD {
            let rows = self.lanes.iter_mut().zip(observations.chunks_mut(spaces.observation));
            return rows.zip(legal.chunks_mut(spaces.actions)).enumerate().for_each(advance);
        }
        let rows = self.lanes.par_iter_mut().zip(observations.par_chunks_mut(spaces.observation));
        rows.zip(legal.par_chunks_mut(spaces.actions))
            .enumerate()
            .with_min_len(Self::LANES_TO_A_THREAD)
            .for_each(advance);
    }
}

impl Lane<'_> {
    /// Says whether the episode had a step left.
    fn step(&mut self, wanted: usize) -> bool {
        if self.last.outcome.terminated || self.last.outcome.truncated {
            return false;
        }
        self.last.was_illegal = !self.legal[wanted];
        let first_legal = || self.legal.iter().position(|&legal| legal).expect("some action is legal");
        self.last.outcome = self.episode.step(if self.last.was_illegal { first_legal() } else { wanted });
        true
    }
}
