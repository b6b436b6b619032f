//! A comparison of a fleet's policies, judged.

use serde::Serialize;

use super::measures::Measures;
use super::verdict::Verdict;
use crate::fleet::{Comparison, PolicyResult};
use crate::stats::Estimate;

/// A comparison with its verdict. This is the JSON that the commands print.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FleetComparison {
    /// What was measured.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// Which policy is best.
    pub verdict: Verdict,
}

impl FleetComparison {
    /// Judges a comparison of one policy or more.
    pub fn new(comparison: Comparison) -> Self {
        let measures: Vec<_> =
            comparison.policies.iter().map(|policy| measures(&comparison, policy)).collect();
        let names = comparison.policies.iter().map(|policy| policy.name.as_str());
        Self { verdict: Verdict::new(names.zip(&measures).collect()), comparison }
    }

    /// The first policy's figures, as a cell of a sweep.
    pub(crate) fn measures(&self, has_goal: bool) -> Measures {
        let policy = &self.comparison.policies[0];
        let measures = measures(&self.comparison, policy);
        if has_goal { measures.with("within_goal", policy.within_limit) } else { measures }
    }
}

fn measures(comparison: &Comparison, policy: &PolicyResult) -> Measures {
    let service = &policy.service;
    let exactly = |mean: Option<f64>| mean.map(|mean| Estimate { mean, low: None, high: None });
    let notes = policy.notes.clone();
    Measures {
        overloaded: policy.overloaded,
        optimum: comparison.optimum,
        run: serde_json::json!(comparison.plan),
        notes,
        samples: [
            ("reward_rate".into(), policy.samples.reward_rate.clone()),
            ("wait".into(), policy.samples.wait.clone()),
        ]
        .into(),
        ..Measures::default()
    }
    .with("reward_rate", Some(policy.reward_rate))
    .with("service_rate", Some(policy.service_rate))
    .with("wait", service.wait.mean)
    .with("pickup_wait", service.pickup_wait.mean)
    .with("handoff_wait", service.handoff_wait.mean)
    .with("wait_p95", exactly(service.wait.p95))
    .with("wait_p99", exactly(service.wait.p99))
    .with("turned_away_share", service.turned_away_share)
    .with("abandoned_share", service.abandoned_share)
    .with("idle_share", Some(policy.uav_time.idle))
}
