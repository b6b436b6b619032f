//! What becomes of a segment that is left alone, worked out once for every age.

use crate::Result;
use crate::error::require;

/// The table takes 8 bytes for each of these.
const MOST_NUMBERS: usize = 100_000_000;
/// A segment whose chances move less than this in a stage has stopped changing.
const STILL: f64 = 1e-18;

/// The last that was known of a segment: a level that was seen, or a prior.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin(u16);

impl Origin {
    /// Priors are numbered from here, above any level.
    const FIRST_PRIOR: u16 = 1 << 15;

    /// Having seen `level`, or having just made it 0.
    #[inline]
    pub const fn seen(level: usize) -> Self {
        Self(level as u16)
    }

    /// The level, unless the segment was never seen.
    #[inline]
    pub fn level(self) -> Option<usize> {
        (self.0 < Self::FIRST_PRIOR).then_some(self.0.into())
    }
}

/// What to expect of one segment now.
#[derive(Debug, Clone, Copy)]
pub struct Forecast<'a>(&'a [f64]);

/// The numbers in a row before its chances.
const SUMMARY: usize = 3;

impl<'a> Forecast<'a> {
    /// The chance of each level.
    #[inline(always)]
    pub fn chances(self) -> &'a [f64] {
        &self.0[SUMMARY..]
    }

    /// The chance of any level but 0.
    #[inline(always)]
    pub fn damaged(self) -> f64 {
        self.0[0]
    }

    /// The expected cost of this stage.
    #[inline(always)]
    pub fn stage_cost(self) -> f64 {
        self.0[1]
    }

    /// The expected discounted cost from this stage on, if it is never fixed.
    #[inline(always)]
    pub fn neglect_cost(self) -> f64 {
        self.0[2]
    }

    /// The mean of an amount that is given for each level.
    #[inline(always)]
    pub fn mean(self, amounts: &[f64]) -> f64 {
        self.chances().iter().zip(amounts).map(|(chance, amount)| chance * amount).sum()
    }

    /// The level at this quantile, from 0 to below 1.
    #[inline(always)]
    pub fn level_at(self, quantile: f64) -> usize {
        let (mut below, mut level) = (0.0, 0);
        for (candidate, &chance) in self.chances().iter().enumerate() {
            level = if (below <= quantile) & (chance > 0.0) { candidate } else { level };
            below += chance;
        }
        level
    }
}

#[derive(Debug, Clone)]
pub(super) struct Forecasts {
    /// By age, then by origin with the levels first. Later ages are like the last.
    rows: Vec<f64>,
    levels: usize,
    origins: usize,
    last_age: u32,
}

impl Forecasts {
    /// The table up to `horizon`, and the origin of each of `priors`.
    pub fn new(
        priors: &[Vec<f64>],
        costs: &[f64],
        worsening: &[f64],
        discount: f64,
        horizon: u32,
    ) -> Result<(Self, Vec<Origin>)> {
        let levels = costs.len();
        let certain = |level| (0..levels).map(|other| f64::from(other == level)).collect();
        let mut chances: Vec<Vec<f64>> = (0..levels).map(certain).collect();
        let origin_of = |prior: &Vec<f64>| {
            let known = chances[levels..].iter().position(|other| other == prior);
            let number = known.unwrap_or(chances.len() - levels);
            chances.extend(known.is_none().then(|| prior.clone()));
            Origin(Origin::FIRST_PRIOR + number as u16)
        };
        let origins = priors.iter().map(origin_of).collect();

        let mut neglect = vec![costs[levels - 1] / (1.0 - discount); levels];
        for (level, &chance) in worsening.iter().enumerate().rev() {
            neglect[level] =
                (costs[level] + discount * chance * neglect[level + 1]) / (1.0 - discount * (1.0 - chance));
        }
        let mut table = Self { rows: Vec::new(), levels, origins: chances.len(), last_age: 0 };
        loop {
            let mut moved = 0_f64;
            for chances in &mut chances {
                let mean = |amounts: &[f64]| {
                    chances.iter().zip(amounts).map(|(chance, amount)| chance * amount).sum::<f64>()
                };
                table.rows.extend([chances[1..].iter().sum(), mean(costs), mean(&neglect)]);
                table.rows.extend(&*chances);
                for (level, &chance) in worsening.iter().enumerate().rev() {
                    let flow = chances[level] * chance;
                    (chances[level], chances[level + 1]) = (chances[level] - flow, chances[level + 1] + flow);
                    moved = moved.max(flow);
                }
            }
            if moved < STILL || table.last_age > horizon {
                return Ok((table, origins));
            }
            table.last_age += 1;
            require!(
                table.rows.len() <= MOST_NUMBERS,
                "prior",
                "so many levels and different priors, at this discount and with damage this slow, need over 800 MB"
            );
        }
    }

    #[inline(always)]
    pub fn get(&self, origin: Origin, age: u32) -> Forecast<'_> {
        let column = origin.level().unwrap_or(self.levels + usize::from(origin.0 & !Origin::FIRST_PRIOR));
        let (row, width) = (age.min(self.last_age) as usize * self.origins + column, SUMMARY + self.levels);
        Forecast(&self.rows[row * width..][..width])
    }
}
