//! What `simulate` and `compare` say of a pipeline.

use serde_json::json;

use crate::Result;
use crate::pipeline::bounds::Bounded;
use crate::report::csv::{Row, write_rows};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::html::WebPage;
use crate::report::text::{Page, counted, decimals, direction, estimates, figure, gap, percent};
use crate::report::verdict::in_words;
use crate::study::{PipelineComparison, Ranked};

impl PipelineComparison {
    fn finding(&self) -> String {
        in_words(&self.verdict, |score| format!("costs {score}"))
    }

    fn add_bounds(&self, page: &mut Page) {
        let mut rows = Vec::new();
        for (name, bounds) in
            self.policies.iter().filter_map(|policy| Some((&policy.result.name, policy.bounds?)))
        {
            let both = [
                ("1: cost − optimum, at worst", bounds.above_optimum),
                ("2: cost − terminal cost", Some(bounds.above_terminal_cost)),
            ];
            for (what, Bounded { measured, estimated_bound, beliefs }) in
                both.into_iter().filter_map(|(what, bounded)| Some((what, bounded?)))
            {
                rows.push(vec![
                    name.clone(),
                    what.into(),
                    figure(Some(measured), 3),
                    figure(Some(estimated_bound), 3),
                    beliefs.to_string(),
                ]);
            }
        }
        if !rows.is_empty() {
            page.table(
                &["Policy", "Performance bound", "Measured", "Bound (estimate)", "Beliefs sampled"],
                &[0, 1],
                rows,
            );
        }
    }
}

impl Report for PipelineComparison {
    fn web_page(&self) -> WebPage {
        let best = self.best();
        let distance = match best.gap {
            Some(_) => format!(
                "It is at most {} above the optimum.",
                gap(best.gap, best.result.cost, self.lower_bound)
            ),
            None => "The optimum is not known.".into(),
        };
        let sentence = format!("{} {distance}", self.finding());
        let traces: Vec<_> = self.policies.iter().map(|policy| &policy.result.trace).collect();
        WebPage::new(
            "pipeline",
            &self.scenario,
            sentence,
            json!({"seed": self.plan.seed, "results": self, "traces": traces}),
        )
    }

    fn text(&self) -> String {
        let mut page = Page::default();
        let run = format!(
            "{}, seed {}. ± is a 95% interval.",
            counted(self.plan.replications as usize, "episode"),
            self.plan.seed
        );
        let bound = self.lower_bound.map(|bound| {
            let places = decimals(bound, 5);
            let scale = 10_f64.powi(places as i32);
            format!("No policy can cost less than {:.places$} (proven)", (bound * scale).floor() / scale)
        });
        page.lines([self.scenario.clone(), run].into_iter().chain(bound));

        let mut ranked: Vec<&Ranked> = self.policies.iter().collect();
        ranked.sort_by_key(|policy| policy.rank);
        let costs = estimates(ranked.iter().map(|policy| Some(policy.result.cost)), false);
        let rows = ranked.iter().zip(costs).map(|(policy, cost)| {
            vec![policy.result.name.clone(), cost, gap(policy.gap, policy.result.cost, self.lower_bound)]
        });
        page.table(&["Policy", "Discounted cost", "Above the bound"], &[0], rows);
        if !self.differences.is_empty() {
            let costs = estimates(self.differences.iter().map(|pair| Some(pair.cost)), true);
            let rows = self.differences.iter().zip(costs).map(|(pair, cost)| {
                vec![format!("{} − {}", pair.policy, pair.baseline), cost, direction(Some(pair.cost)).into()]
            });
            page.table(&["Paired difference", "Cost", "Costs"], &[0, 2], rows);
        }
        self.add_bounds(&mut page);
        let best = &self.best().result;
        let distance =
            best.cost.high.zip(self.lower_bound.filter(|&bound| bound > 0.0)).map(|(high, bound)| {
                let most = percent(Some((high / bound - 1.0).max(0.0)), 2);
                format!("{} is at most {most} from the optimum, going by the top of its interval.", best.name)
            });
        let finding = (self.policies.len() > 1).then(|| self.finding());
        page.lines(finding.into_iter().chain(distance).chain(self.notes.iter().cloned()));
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        let policies = self.policies.iter().map(|Ranked { result, rank, gap, .. }| {
            Row::default()
                .text("policy", &result.name)
                .value("rank", Some(rank))
                .estimate("cost", Some(result.cost))
                .value("gap", *gap)
        });
        folder.add("policies.csv", |out| write_rows(out, policies))?;
        if self.differences.is_empty() {
            return Ok(());
        }
        let differences = self.differences.iter().map(|pair| {
            Row::default()
                .text("policy", &pair.policy)
                .text("baseline", &pair.baseline)
                .estimate("cost", Some(pair.cost))
        });
        folder.add("differences.csv", |out| write_rows(out, differences))
    }
}
