//! The sentence with which a comparison opens.

use crate::report::text::{estimates, percent};
use crate::stats::Estimate;

/// A policy's score, and its paired distance from the best policy's, of either sign.
pub(in crate::report) struct Standing<'a> {
    pub name: &'a str,
    pub score: Estimate,
    pub from_best: Option<Estimate>,
}

/// Says who is best, by how much and how surely. `ranked` has the best first, and `has` puts a score in words.
pub(in crate::report) fn finding(ranked: &[Standing], has: impl Fn(&str) -> String) -> String {
    let (best, score) = (ranked[0].name, has(&estimates([Some(ranked[0].score)], false)[0]));
    let lead = |other: &Standing| {
        let lead = other.from_best.expect("it is paired with the best");
        let share = (other.score.mean != 0.0).then(|| (lead.mean / other.score.mean).abs());
        let share = share.map_or(String::new(), |share| format!(" ({})", percent(Some(share), 1)));
        let size = &estimates([Some(lead)], true)[0][1..];
        format!("ahead of {} by {size}{share}", other.name)
    };
    let is_behind = |other: &&Standing| other.from_best.is_some_and(|lead| lead.is_significant());
    let level: Vec<&str> =
        ranked[1..].iter().filter(|other| !is_behind(other)).map(|other| other.name).collect();
    match ranked[1..].iter().find(is_behind) {
        _ if ranked.len() == 1 => format!("{best} {score}."),
        _ if ranked[0].score.margin().is_none() => {
            format!("{best} {score}, {}, but one replication cannot say how sure that is.", lead(&ranked[1]))
        }
        Some(next) if level.is_empty() => {
            format!("{best} is best: it {score}, {} with 95% confidence.", lead(next))
        }
        next => {
            let rest =
                next.map_or(String::new(), |next| format!(" It is {} with 95% confidence.", lead(next)));
            format!("{best} {score}, and this run cannot tell it apart from {}.{rest}", level.join(" or "))
        }
    }
}
