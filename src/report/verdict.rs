//! A verdict in words.

use super::text::{estimates, percent};
use crate::study::{Measure, Standing, Verdict};

/// Says who is best, by how much and how surely. `has` puts the best policy's score in words.
pub(super) fn in_words(verdict: &Verdict, has: impl Fn(&str) -> String) -> String {
    let (best, score) = (&verdict.best, has(&estimates([verdict.score], false)[0]));
    let lead = |other: &Standing| {
        let share = other.difference.zip(other.score.filter(|score| score.mean != 0.0));
        let share =
            share.map(|(lead, score)| format!(" ({})", percent(Some((lead.mean / score.mean).abs()), 1)));
        let size = &estimates([other.difference], true)[0][1..];
        let measure = match other.measure {
            same if same == verdict.measure => "",
            Measure::RewardRate => " in reward rate",
            Measure::Wait => " in mean wait",
            Measure::Cost => " in cost",
        };
        format!("ahead of {}{measure} by {size}{}", other.policy, share.unwrap_or_default())
    };
    let (behind, level): (Vec<_>, Vec<_>) = verdict.others.iter().partition(|other| other.is_behind);
    match verdict.others.first() {
        None => format!("{best} {score}."),
        Some(next) if verdict.score.and_then(|score| score.margin()).is_none() => {
            format!("{best} {score}, {}, but one replication cannot say how sure that is.", lead(next))
        }
        Some(next) if verdict.is_clear => {
            format!("{best} is best: it {score}, {} with 95% confidence.", lead(next))
        }
        Some(_) => {
            let level: Vec<&str> = level.iter().map(|other| other.policy.as_str()).collect();
            let rest = behind
                .first()
                .map_or(String::new(), |next| format!(" It is {} with 95% confidence.", lead(next)));
            format!("{best} {score}, and this run cannot tell it apart from {}.{rest}", level.join(" or "))
        }
    }
}
