//! What `solve` says of a fleet.

use serde::Serialize;

use crate::engine::TimeUnit;
use crate::fleet::Solution;
use crate::report::forms::Report;
use crate::report::text::{Page, bounds, counted, figure};

/// A fleet's exact solution.
#[derive(Debug, Clone, Serialize)]
pub struct FleetSolution {
    /// The scenario's name.
    pub scenario: String,
    /// The unit of every rate.
    pub time_unit: TimeUnit,
    /// The reward rate if every customer were served at once.
    pub offered_reward_rate: f64,
    /// What the solver found.
    #[serde(flatten)]
    pub solution: Solution,
}

impl Report for FleetSolution {
    fn text(&self) -> String {
        let Solution { states, gain, discount, sweeps, simplifications } = &self.solution;
        let unit = self.time_unit;
        let mut page = Page::default();
        page.lines([
            self.scenario.clone(),
            format!("{} solved in {}", counted(*states, "state"), counted(*sweeps as usize, "sweep")),
        ]);
        let what =
            |optimal| if simplifications.is_empty() { optimal } else { "Optimum of a simplified model" };
        let optimum = match discount.zip(self.solution.value()) {
            Some((discount, value)) => format!(
                "{}, discounted by {discount} per {unit}: {}",
                what("Optimal reward from the start"),
                bounds(value)
            ),
            None => format!("{}: {} per {unit}", what("Optimal reward rate"), bounds(*gain)),
        };
        page.lines([
            format!("{optimum} (proven)"),
            format!(
                "If every customer were served at once: {} per {unit}",
                figure(Some(self.offered_reward_rate), 4)
            ),
        ]);
        page.lines((!simplifications.is_empty()).then(|| {
            format!(
                "In that model {}, so this is no bound for the scenario itself. `simulate --policy mdp` shows how \
                 the table fares there.",
                simplifications.join(" and ")
            )
        }));
        page.finish()
    }
}
