//! A validated pipeline scenario.

use std::path::Path;

use super::file::{PipelineFile, Prior};
use super::forecast::{Forecast, Forecasts, Origin};
use crate::Result;
use crate::error::require;
use crate::store::Document;

const MOST_SEGMENTS: usize = 1000;
const MOST_LEVELS: usize = 100;
const MOST_COST: f64 = 1e15;
const MOST_DISCOUNT: f64 = 0.9999;
/// How far from 1 a prior may sum, as when thirds are written to six decimals.
const SUM_SLACK: f64 = 2e-6;
/// An episode is cut off where all that follows is this share of one stage of the worst damage.
const NEGLIGIBLE: f64 = 1e-7;

/// Segments whose hidden damage worsens, and a robot that mends them. Checked once, and trusted from then on.
#[derive(Debug, Clone)]
pub struct Pipeline {
    name: String,
    discount: f64,
    costs: Vec<f64>,
    worsening: Vec<f64>,
    start: usize,
    priors: Vec<Origin>,
    horizon: u32,
    forecasts: Forecasts,
}

impl Pipeline {
    /// Reads and checks a scenario file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(&Document::read(path)?)
    }

    /// Checks a document. An error names the file, the place in it and the cause.
    pub fn new(document: &Document) -> Result<Self> {
        document.kind(&["pipeline"])?;
        Self::build(document.parse()?, document.stem()).map_err(|error| error.within(document.origin()))
    }

    fn build(file: PipelineFile, default_name: String) -> Result<Self> {
        let PipelineFile { segments, discount, costs, worsening, .. } = file;
        let (levels, start) = (costs.len(), file.start.unwrap_or(0));
        require!(
            (1..=MOST_SEGMENTS).contains(&segments),
            "segments",
            "must be from 1 to {MOST_SEGMENTS}, not {segments}"
        );
        require!(
            (0.0..=MOST_DISCOUNT).contains(&discount),
            "discount",
            "must be from 0 to {MOST_DISCOUNT}, not {discount}"
        );
        require!(
            (2..=MOST_LEVELS).contains(&levels),
            "costs",
            "must have from 2 to {MOST_LEVELS} levels, not {levels}"
        );
        check_range(&costs, MOST_COST, "costs")?;
        require!(
            worsening.len() == levels - 1,
            "worsening",
            "has {} chances, but the {levels} levels of `costs` need {}, as the last never worsens",
            worsening.len(),
            levels - 1
        );
        check_range(&worsening, 1.0, "worsening")?;
        require!(
            start < segments,
            "start",
            "{start} is off the pipeline, whose segments are 0 to {}",
            segments - 1
        );
        let priors = match file.prior {
            Prior::Shared(prior) => vec![distribution(prior, levels, "prior")?; segments],
            Prior::Each(each) => {
                require!(
                    each.len() == segments,
                    "prior",
                    "has {} lists, but `segments` is {segments}",
                    each.len()
                );
                let check = |(segment, prior)| distribution(prior, levels, &format!("prior[{segment}]"));
                each.into_iter().enumerate().map(check).collect::<Result<_>>()?
            }
        };
        let horizon = ((NEGLIGIBLE * (1.0 - discount)).ln() / discount.ln()).ceil().max(1.0) as u32;
        let (forecasts, priors) = Forecasts::new(&priors, &costs, &worsening, discount, horizon)?;
        Ok(Self {
            name: file.name.unwrap_or(default_name),
            discount,
            costs,
            worsening,
            start,
            priors,
            horizon,
            forecasts,
        })
    }

    /// The label for reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many segments there are.
    #[inline]
    pub fn segments(&self) -> usize {
        self.priors.len()
    }

    /// How many damage levels there are, the sound one included.
    #[inline]
    pub fn levels(&self) -> usize {
        self.costs.len()
    }

    /// What a cost one stage ahead counts for.
    #[inline]
    pub fn discount(&self) -> f64 {
        self.discount
    }

    /// The cost of each level for one stage.
    #[inline]
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// For each level but the last, the chance that it becomes the next in a stage.
    pub fn worsening(&self) -> &[f64] {
        &self.worsening
    }

    /// Whether a sound segment stays sound, so that the work can come to an end.
    #[inline]
    pub fn repairs_last(&self) -> bool {
        self.worsening[0] == 0.0
    }

    /// The robot's first segment.
    pub fn start(&self) -> usize {
        self.start
    }

    /// What is known of each segment before any is seen.
    pub fn priors(&self) -> &[Origin] {
        &self.priors
    }

    /// The stages after which no cost can show in a result.
    pub fn horizon(&self) -> u32 {
        self.horizon
    }

    /// What to expect of a segment that has been left alone for `age` stages since `origin`.
    #[inline(always)]
    pub fn forecast(&self, origin: Origin, age: u32) -> Forecast<'_> {
        self.forecasts.get(origin, age)
    }
}

fn check_range(values: &[f64], most: f64, key: &str) -> Result<()> {
    for (index, value) in values.iter().enumerate() {
        require!(
            (0.0..=most).contains(value),
            format_args!("{key}[{index}]"),
            "must be from 0 to {most}, not {value}"
        );
    }
    Ok(())
}

fn distribution(chances: Vec<f64>, levels: usize, key: &str) -> Result<Vec<f64>> {
    require!(chances.len() == levels, key, "has {} chances, but `costs` has {levels} levels", chances.len());
    check_range(&chances, 1.0, key)?;
    let sum: f64 = chances.iter().sum();
    require!((sum - 1.0).abs() <= SUM_SLACK, key, "sums to {}, not 1", sum as f32);
    Ok(chances.iter().map(|chance| chance / sum).collect())
}
