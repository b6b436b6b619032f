//! Which policy is best. Comparisons and sweeps of every kind ask here.

use serde::Serialize;

use super::measures::{Measure, Measures};
use crate::experiment::is_ahead;
use crate::stats::Estimate;

/// The best of some policies that met the same luck, and how sure that is.
///
/// One policy is ahead of another if the 95% interval of its paired lead in reward rate, or in a pipeline's cost,
/// leaves out 0. Where rewards are level and both serve everyone, the same test of the mean wait decides.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Of the policies that no other is ahead of, the first by `measure`.
    pub best: String,
    /// Whether it is ahead of every other.
    pub is_clear: bool,
    /// The mean wait if several policies are level at the top and all of those serve everyone.
    pub measure: Measure,
    /// The best policy's `measure`.
    pub score: Option<Estimate>,
    /// The other policies, in the order of `measure`.
    pub others: Vec<Standing>,
}

/// A policy against the best one.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub policy: String,
    /// Whether the best policy is ahead of it.
    pub is_behind: bool,
    /// What puts it behind, or else the verdict's measure.
    pub measure: Measure,
    /// Its own `measure`.
    pub score: Option<Estimate>,
    /// The best policy's `measure` less that, paired.
    pub difference: Option<Estimate>,
}

impl Verdict {
    /// There must be a policy, and no two may share a name.
    pub(super) fn new(mut policies: Vec<(&str, &Measures)>) -> Self {
        let has_cost = policies[0].1.measures.contains_key(Measure::Cost.name());
        let objective = if has_cost { Measure::Cost } else { Measure::RewardRate };
        sort(&mut policies, objective);
        let top = policies[0].1;
        let level = policies.iter().filter(|(_, other)| !is_sure(top.less(other, objective)));
        let level: Vec<&Measures> = level.map(|&(_, other)| other).collect();
        let waits_decide = level.len() > 1 && level.iter().all(|other| fair_waits(top, other).is_some());
        let measure = if waits_decide { Measure::Wait } else { objective };
        sort(&mut policies, measure);

        let is_unbeaten =
            |&(_, policy): &(_, &Measures)| policies.iter().all(|(_, other)| !beats(other, policy));
        let (name, best) = policies.remove(policies.iter().position(is_unbeaten).unwrap_or(0));
        let standing = |(name, other): (&str, &Measures)| {
            let is_behind = beats(best, other);
            let measure = match is_behind {
                true if is_sure(best.less(other, objective)) => objective,
                true => Measure::Wait,
                false => measure,
            };
            let (score, difference) = (other.get(measure.name()), best.less(other, measure));
            Standing { policy: name.into(), is_behind, measure, score, difference }
        };
        let others: Vec<Standing> = policies.into_iter().map(standing).collect();
        let is_clear = others.iter().all(|other| other.is_behind);
        Self { best: name.into(), is_clear, measure, score: best.get(measure.name()), others }
    }
}

/// The best mean first, and any policy without one last.
fn sort(policies: &mut [(&str, &Measures)], measure: Measure) {
    let sign = if measure == Measure::RewardRate { -1.0 } else { 1.0 };
    let key = |policy: &Measures| policy.get(measure.name()).map_or(f64::INFINITY, |score| sign * score.mean);
    policies.sort_by(|a, b| key(a.1).total_cmp(&key(b.1)));
}

fn is_sure(difference: Option<Estimate>) -> bool {
    difference.is_some_and(|difference| difference.is_significant())
}

/// The difference in mean wait, unless either policy cuts waits short by losing customers.
fn fair_waits(policy: &Measures, other: &Measures) -> Option<Estimate> {
    policy.less(other, Measure::Wait).filter(|_| policy.serves_everyone() && other.serves_everyone())
}

fn beats(policy: &Measures, other: &Measures) -> bool {
    let loss = policy.less(other, Measure::Cost).or_else(|| fair_waits(policy, other));
    is_ahead(policy.less(other, Measure::RewardRate), loss)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL: [[f64; 3]; 2] = [[1.0, 1.2, 1.1], [1.1, 1.0, 1.1]];

    fn fleet(rewards: [f64; 3], wait: f64, lost: f64) -> Measures {
        let mut measures = Measures::default();
        for (name, values) in [("reward_rate", rewards), ("wait", [wait, 1.01 * wait, 0.99 * wait])] {
            measures = measures.with(name, Estimate::of(values));
            measures.samples.insert(name.into(), values.map(|value| (value, 1.0)).into());
        }
        measures.with("turned_away_share", Estimate::of([lost])).with("abandoned_share", Estimate::of([0.0]))
    }

    fn verdict(policies: &[Measures]) -> (String, bool, Measure) {
        let verdict = Verdict::new(["a", "b", "c"].into_iter().zip(policies).collect());
        (verdict.best, verdict.is_clear, verdict.measure)
    }

    #[test]
    fn a_sure_lead_in_reward_outweighs_any_wait() {
        let policies = [fleet([1.0, 1.2, 1.1], 1.0, 0.0), fleet([2.0, 2.1, 2.1], 9.0, 0.0)];
        assert_eq!(verdict(&policies), ("b".into(), true, Measure::RewardRate));
    }

    #[test]
    fn waits_settle_a_tie_only_if_everyone_is_served() {
        let pair = |lost| verdict(&[fleet(LEVEL[0], 5.0, 0.0), fleet(LEVEL[1], 2.0, lost)]);
        assert_eq!(pair(0.0), ("b".into(), true, Measure::Wait));
        assert_eq!(pair(0.01), ("a".into(), false, Measure::RewardRate));
    }

    #[test]
    fn a_policy_that_is_far_behind_changes_nothing_at_the_top() {
        for lost in [0.0, 0.5] {
            let policies = [fleet(LEVEL[0], 5.0, 0.0), fleet(LEVEL[1], 2.0, 0.0), fleet([0.1; 3], 1.0, lost)];
            assert_eq!(verdict(&policies), ("b".into(), true, Measure::Wait));
        }
    }
}
