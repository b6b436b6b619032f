//! What `check` says of a pipeline.

use serde::Serialize;

use crate::pipeline::{Belief, EpisodePlan, Pipeline};
use crate::report::forms::Report;
use crate::report::text::{Page, counted, figure};

/// A description of a valid pipeline scenario.
#[derive(Debug, Clone, Serialize)]
pub struct PipelineCheck {
    scenario: String,
    kind: &'static str,
    segments: usize,
    levels: usize,
    discount: f64,
    start: usize,
    repairs_last: bool,
    horizon: u32,
    expected_damaged: f64,
    neglect_cost: f64,
    default_replications: Option<u32>,
}

impl PipelineCheck {
    /// Describes the scenario.
    pub fn new(pipeline: &Pipeline) -> Self {
        let prior = Belief::prior(pipeline);
        Self {
            scenario: pipeline.name().to_owned(),
            kind: "pipeline",
            segments: pipeline.segments(),
            levels: pipeline.levels(),
            discount: pipeline.discount(),
            start: pipeline.start(),
            repairs_last: pipeline.repairs_last(),
            horizon: pipeline.horizon(),
            expected_damaged: prior.forecasts(pipeline).map(|forecast| forecast.damaged()).sum(),
            neglect_cost: prior.neglect_cost(pipeline),
            default_replications: EpisodePlan::new(pipeline, None, None).ok().map(|plan| plan.replications),
        }
    }
}

impl Report for PipelineCheck {
    fn text(&self) -> String {
        let mut page = Page::default();
        page.lines([format!("{} is a valid pipeline scenario.", self.scenario)]);
        let repairs = if self.repairs_last {
            "a sound segment stays sound"
        } else {
            "a sound segment can worsen, so the work never ends"
        };
        let lines = [
            format!(
                "Pipeline: {} with {}; the robot starts at {}",
                counted(self.segments, "segment"),
                counted(self.levels, "level"),
                self.start
            ),
            format!(
                "Damage:   {} segments expected at first; {repairs}",
                figure(Some(self.expected_damaged), 3)
            ),
            format!(
                "Cost:     {} if nothing is ever fixed, at a discount of {}",
                figure(Some(self.neglect_cost), 4),
                self.discount
            ),
        ];
        let runs = |count| {
            format!(
                "Runs:     by default {}, each of at most {}",
                counted(count as usize, "episode"),
                counted(self.horizon as usize, "stage")
            )
        };
        page.lines(lines.into_iter().chain(self.default_replications.map(runs)));
        page.finish()
    }
}
