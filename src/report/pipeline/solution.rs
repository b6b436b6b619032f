//! What `solve` says of a pipeline.

use serde::Serialize;

use crate::mdp::Bounds;
use crate::pipeline::{Pipeline, PolicyCost};
use crate::report::forms::Report;
use crate::report::text::{Page, bounds, estimates, percent};

/// What is known of a pipeline's best cost.
#[derive(Debug, Clone, Serialize)]
pub struct PipelineSolution {
    scenario: String,
    /// The lower end is always proven.
    cost: Bounds,
    /// If not, the upper end is the top of the 95% interval of `best_policy`.
    high_is_proven: bool,
    /// Whether the bounds are within the tolerance.
    solved_exactly: bool,
    best_policy: Option<PolicyCost>,
}

impl PipelineSolution {
    /// From `proven` bounds and, unless they met the tolerance, a simulated policy.
    pub fn new(pipeline: &Pipeline, proven: Bounds, best_policy: Option<PolicyCost>) -> Self {
        let simulated =
            best_policy.as_ref().and_then(|policy| policy.cost.high).filter(|&high| high < proven.high);
        Self {
            scenario: pipeline.name().to_owned(),
            cost: Bounds { high: simulated.map_or(proven.high, |high| high.max(proven.low)), ..proven },
            high_is_proven: simulated.is_none(),
            solved_exactly: best_policy.is_none(),
            best_policy,
        }
    }
}

impl Report for PipelineSolution {
    fn text(&self) -> String {
        let mut page = Page::default();
        page.lines([self.scenario.clone()]);
        let proof = if self.high_is_proven {
            "proven"
        } else {
            "the lower end is proven; the upper is the top of a 95% interval"
        };
        let policy = self.best_policy.as_ref().map(|PolicyCost { name, cost, .. }| {
            let apart = (self.cost.low > 0.0).then(|| cost.mean / self.cost.low - 1.0);
            let cost = estimates([Some(*cost)], false).concat();
            format!("It is too large to solve to the tolerance. {name} costs {cost}, which is {} above the lower end.", percent(apart, 2))
        });
        page.lines([format!("Optimal cost: {} ({proof})", bounds(self.cost))].into_iter().chain(policy));
        page.finish()
    }
}
