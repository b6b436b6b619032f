//! What `simulate` and `compare` say of a pipeline.

use serde::Serialize;
use serde_json::json;

use crate::Result;
use crate::pipeline::bounds::{Bounded, PerformanceBounds};
use crate::pipeline::{CostDifference, EpisodePlan, Pipeline, PolicyCost};
use crate::report::csv::{Row, write_rows};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::html::{Standing, WebPage, finding};
use crate::report::sweep::Measures;
use crate::report::text::{Page, counted, decimals, estimates, figure, gap, percent, verdict};

/// Several policies on the same episodes.
#[derive(Debug, Clone, Serialize)]
pub struct PipelineComparison {
    scenario: String,
    #[serde(flatten)]
    plan: EpisodePlan,
    /// No policy's expected cost is below this.
    lower_bound: Option<f64>,
    policies: Vec<Ranked>,
    differences: Vec<CostDifference>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
struct Ranked {
    #[serde(flatten)]
    result: PolicyCost,
    /// 1 for the cheapest.
    rank: usize,
    /// How far the mean cost is above the lower bound, as a share of it: the most that it is from the optimum.
    gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<PerformanceBounds>,
}

impl PipelineComparison {
    /// Ranks the policies, and pairs each with each later one.
    pub fn new(
        pipeline: &Pipeline,
        plan: EpisodePlan,
        results: Vec<(PolicyCost, Option<PerformanceBounds>)>,
        lower_bound: Option<f64>,
        notes: Vec<String>,
    ) -> Self {
        let (costs, bounds): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let pairs = costs
            .iter()
            .enumerate()
            .flat_map(|(index, policy)| costs[index + 1..].iter().map(|baseline| policy.less(baseline)));
        let ranked = costs.iter().zip(bounds).map(|(result, bounds)| Ranked {
            bounds,
            rank: 1 + costs.iter().filter(|other| other.cost.mean < result.cost.mean).count(),
            gap: lower_bound.filter(|&bound| bound > 0.0).map(|bound| result.cost.mean / bound - 1.0),
            result: result.clone(),
        });
        Self {
            scenario: pipeline.name().to_owned(),
            plan,
            lower_bound,
            policies: ranked.collect(),
            differences: pairs.collect(),
            notes,
        }
    }

    /// The first policy's figures, as a cell of a sweep.
    pub fn measures(&self) -> Measures {
        let episodes = self.policies[0].result.episodes.iter().map(|&cost| (cost, 1.0)).collect();
        let measures = Measures {
            run: json!(self.plan),
            notes: self.notes.clone(),
            samples: [("cost".into(), episodes)].into(),
            ..Measures::default()
        };
        measures.with("cost", Some(self.policies[0].result.cost))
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
        let mut ranked: Vec<&Ranked> = self.policies.iter().collect();
        ranked.sort_by_key(|policy| policy.rank);
        let (best, results) = (ranked[0], ranked.iter().map(|policy| &policy.result));
        let standings: Vec<Standing> = results
            .map(|result| Standing {
                name: &result.name,
                score: result.cost,
                from_best: Some(result.less(&best.result).cost),
            })
            .collect();
        let distance = match best.gap {
            Some(_) => format!(
                "It is at most {} above the optimum.",
                gap(best.gap, best.result.cost, self.lower_bound)
            ),
            None => "The optimum is not known.".into(),
        };
        let sentence = format!("{} {distance}", finding(&standings, |score| format!("costs {score}")));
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
                vec![format!("{} − {}", pair.policy, pair.baseline), cost, verdict(Some(pair.cost)).into()]
            });
            page.table(&["Paired difference", "Cost", "Costs"], &[0, 2], rows);
        }
        self.add_bounds(&mut page);
        let best = ranked.first().and_then(|best| {
            let most =
                (best.result.cost.high? / self.lower_bound.filter(|&bound| bound > 0.0)? - 1.0).max(0.0);
            Some(format!(
                "{} is at most {} from the optimum, going by the top of its interval.",
                best.result.name,
                percent(Some(most), 2)
            ))
        });
        page.lines(best.into_iter().chain(self.notes.iter().cloned()));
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
