//! What `train` says of a pipeline's network.

use serde::Serialize;

use crate::Result;
use crate::pipeline::Pipeline;
use crate::pipeline::network::{CostFit, Iteration};
use crate::report::csv::{Row, write_rows};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::html::WebPage;
use crate::report::text::{Page, estimates, figure};
use crate::store::grouped;

/// A network that has just been trained.
#[derive(Debug, Clone, Serialize)]
pub struct PipelineTraining {
    scenario: String,
    method: &'static str,
    seed: u64,
    samples: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    iterations: Vec<Iteration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<CostFit>,
}

impl PipelineTraining {
    /// Of approximate policy iteration with data sets of `samples`.
    pub fn of_policy(pipeline: &Pipeline, seed: u64, samples: usize, iterations: Vec<Iteration>) -> Self {
        Self { scenario: pipeline.name().to_owned(), method: "network", seed, samples, iterations, fit: None }
    }

    /// Of a cost network.
    pub fn of_cost(pipeline: &Pipeline, seed: u64, fit: CostFit) -> Self {
        Self {
            method: "cost-network",
            fit: Some(fit),
            ..Self::of_policy(pipeline, seed, fit.samples, Vec::new())
        }
    }
}

impl Report for PipelineTraining {
    fn web_page(&self) -> WebPage {
        let Some(kept) = self.iterations.iter().find(|iteration| iteration.kept) else {
            return WebPage::of_text(&self.text());
        };
        let [cost, saving] =
            [kept.cost, kept.saving].map(|estimate| estimates([Some(estimate)], false).remove(0));
        let finding = format!("The network costs {cost}, which saves {saving} on greedy.");
        WebPage::new("iterations", &self.scenario, finding, serde_json::json!(self))
    }

    fn text(&self) -> String {
        let mut page = Page::default();
        page.lines([
            self.scenario.clone(),
            format!("{} on {} samples, seed {}", self.method, grouped(self.samples as u64), self.seed),
        ]);
        if let Some(CostFit { error, typical_cost, .. }) = self.fit {
            let [error, cost] = [error, typical_cost].map(|value| figure(Some(value), 3));
            page.lines([format!("On fresh runs of greedy, the root mean square of the error is {error}, and of the cost {cost}.")]);
            return page.finish();
        }
        let column = |pick: fn(&Iteration) -> _| estimates(self.iterations.iter().map(pick).map(Some), false);
        let columns = [column(|it| it.cost), column(|it| it.saving), column(|it| it.teachers_lead)];
        let rows = self.iterations.iter().enumerate().map(|(index, iteration)| {
            let name = format!("{}{}", index + 1, if iteration.kept { " (kept)" } else { "" });
            [name].into_iter().chain(columns.iter().map(|column| column[index].clone())).collect()
        });
        page.table(&["Iteration", "Cost", "Saving on greedy", "Its teacher's lead"], &[0], rows);
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        if self.iterations.is_empty() {
            return Ok(());
        }
        let rows = (1..).zip(&self.iterations).map(|(number, iteration): (u32, _)| {
            Row::default()
                .value("iteration", Some(number))
                .estimate("cost", Some(iteration.cost))
                .estimate("saving", Some(iteration.saving))
                .estimate("teachers_lead", Some(iteration.teachers_lead))
        });
        folder.add("curve.csv", |out| write_rows(out, rows))
    }
}
