//! What `solve` says of a grid or a general MDP.

use serde::Serialize;

use super::state_table::StateTable;
use crate::Result;
use crate::grid::GridMap;
use crate::mdp::{Bounds, Criterion, ExplicitMdp, Method, Optimal};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::html::WebPage;
use crate::report::text::{Page, bounds, counted, decimals};

/// The optimal values and policy of a grid or a general MDP.
#[derive(Debug, Clone, Serialize)]
pub struct ExplicitSolution {
    scenario: String,
    discount: Criterion,
    method: Method,
    states: usize,
    sweeps: u32,
    tolerance: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<Bounds>,
    #[serde(flatten)]
    table: StateTable,
}

impl ExplicitSolution {
    /// With a `map`, the values are shown as a grid.
    pub fn new(mdp: ExplicitMdp, map: Option<GridMap>, optimal: Optimal) -> Self {
        let Optimal { values, policy, gain, tolerance, method, sweeps } = optimal;
        let (scenario, discount) = (mdp.name().to_owned(), mdp.criterion());
        let table = StateTable::new(mdp, map, values.into_iter().map(Some).collect(), policy);
        Self { scenario, discount, method, states: table.states(), sweeps, tolerance, gain, table }
    }
}

impl Report for ExplicitSolution {
    fn web_page(&self) -> WebPage {
        let finding = match self.gain {
            Some(gain) => format!(
                "The best average reward is {} per step. Values are relative to the start's.",
                bounds(gain)
            ),
            None => format!(
                "These actions give the best {} from each of {}, proven to within {:e}.",
                self.discount,
                counted(self.states, "state"),
                self.tolerance
            ),
        };
        WebPage::new("values", &self.scenario, finding, serde_json::json!({"states": self.table.for_page()}))
    }

    fn text(&self) -> String {
        let (states, sweeps) = (counted(self.states, "state"), counted(self.sweeps as usize, "sweep"));
        let mut page = Page::default();
        page.lines([self.scenario.clone(), format!("{states} solved by {} in {sweeps}", self.method)]);
        match self.gain {
            Some(gain) => page.lines([
                format!("Optimal average reward: {} per step (proven)", bounds(gain)),
                "Values are relative to the start's.".into(),
            ]),
            None => {
                page.lines([format!("Optimal {}, to within {:e} (proven)", self.discount, self.tolerance)])
            }
        }
        self.table.add_to(&mut page, decimals(self.tolerance, 1));
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        self.table.add_files(folder)
    }
}
