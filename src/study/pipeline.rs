//! A comparison of a pipeline's policies, judged.

use serde::Serialize;
use serde_json::json;

use super::measures::Measures;
use super::verdict::Verdict;
use crate::pipeline::bounds::PerformanceBounds;
use crate::pipeline::{CostDifference, EpisodePlan, Pipeline, PolicyCost};

/// Several policies on the same episodes.
#[derive(Debug, Clone, Serialize)]
pub struct PipelineComparison {
    pub scenario: String,
    #[serde(flatten)]
    pub plan: EpisodePlan,
    /// No policy's expected cost is below this.
    pub lower_bound: Option<f64>,
    pub policies: Vec<Ranked>,
    pub differences: Vec<CostDifference>,
    pub verdict: Verdict,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Ranked {
    #[serde(flatten)]
    pub result: PolicyCost,
    /// 1 for the cheapest.
    pub rank: usize,
    /// How far the mean cost is above the lower bound, as a share of it: the most that it is from the optimum.
    pub gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<PerformanceBounds>,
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
        let measures: Vec<_> = costs.iter().map(measures).collect();
        Self {
            verdict: Verdict::new(costs.iter().map(|policy| policy.name.as_str()).zip(&measures).collect()),
            scenario: pipeline.name().to_owned(),
            plan,
            lower_bound,
            policies: ranked.collect(),
            differences: pairs.collect(),
            notes,
        }
    }

    /// The policy that the verdict names.
    pub fn best(&self) -> &Ranked {
        self.policies
            .iter()
            .find(|policy| policy.result.name == self.verdict.best)
            .expect("it is one of them")
    }

    /// The first policy's figures, as a cell of a sweep.
    pub fn measures(&self) -> Measures {
        Measures { run: json!(self.plan), notes: self.notes.clone(), ..measures(&self.policies[0].result) }
    }
}

fn measures(policy: &PolicyCost) -> Measures {
    let episodes = policy.episodes.iter().map(|&cost| (cost, 1.0)).collect();
    Measures { samples: [("cost".into(), episodes)].into(), ..Measures::default() }
        .with("cost", Some(policy.cost))
}
