//! What a sweep finds, in a sentence or two.

use crate::engine::TimeUnit;
use crate::report::text::{counted, figure, percent};
use crate::study::{Cell, Contest, ServiceGoal, Shortfall, Sizing};

/// What is known of smaller fleets, or why none was enough.
pub(super) fn remark(shortfall: Shortfall) -> String {
    let (fleet, percent) = (|uavs: u64| counted(uavs as usize, "UAV"), |share| percent(Some(share), 1));
    match shortfall {
        Shortfall::AllFailed => "every cell failed".into(),
        Shortfall::NoSmallerFleet => String::new(),
        Shortfall::NoSmallerRan => "no smaller fleet ran".into(),
        Shortfall::NoCustomers => "no customers came".into(),
        Shortfall::Overloaded { uavs } => format!("overloaded with {}", fleet(uavs)),
        Shortfall::TooClose { uavs, within } => {
            format!("{} with {} is too close to call; add replications", percent(within), fleet(uavs))
        }
        Shortfall::TurnedAway { uavs, share } => format!(
            "with {}, the scenario's limits turn away {}; try --set limits=null",
            fleet(uavs),
            percent(share)
        ),
        Shortfall::Missed { uavs, within } => format!("{} with {}", percent(within), fleet(uavs)),
    }
}

pub(super) fn of_sizing(all: &[Sizing], goal: ServiceGoal, unit: TimeUnit) -> String {
    let policies =
        all.iter().filter(|sizing| sizing.values == all[0].values).map(|sizing| sizing.policy.as_str());
    let answer = |policy: &str| {
        let cases: Vec<&Sizing> = all.iter().filter(|sizing| sizing.policy == policy).collect();
        let sizes = || cases.iter().filter_map(|sizing| sizing.uavs);
        let Some((least, most)) = sizes().min().zip(sizes().max()) else {
            let remark =
                if let [only] = cases[..] { format!(" ({})", remark(only.shortfall)) } else { String::new() };
            return format!("under {policy} no fleet that was tried is shown to be enough{remark}");
        };
        let range = if least < most { format!("from {least} to ") } else { String::new() };
        let at_most = if cases.iter().all(|sizing| sizing.is_tight) {
            ""
        } else if least < most {
            " at most"
        } else {
            " or fewer"
        };
        let failed = cases.iter().filter(|sizing| sizing.shortfall == Shortfall::AllFailed).count();
        let exceptions = [
            ("no fleet tried is enough", cases.len() - sizes().count() - failed),
            ("nothing could be run", failed),
        ];
        let exceptions = exceptions.iter().filter(|&&(_, count)| count > 0);
        let but: String = exceptions
            .map(|(what, count)| format!(", but {what} in {count} of {} cases", cases.len()))
            .collect();
        format!("under {policy} it takes {range}{}{at_most}{but}", counted(most as usize, "UAV"))
    };
    let answers: Vec<String> = policies.map(answer).collect();
    let (percent, wait) = ((goal.share * 100.0) as f32, goal.wait as f32);
    format!(
        "For {percent}% of customers to wait under {wait} {unit}, with 95% confidence: {}.",
        answers.join("; ")
    )
}

pub(super) fn of_grid(cells: &[Cell], contests: &[Contest]) -> String {
    let mut wins = std::collections::BTreeMap::<&str, usize>::new();
    for Contest { verdict, .. } in contests.iter().filter(|contest| contest.verdict.is_clear) {
        *wins.entry(&verdict.best).or_default() += 1;
    }
    let mut wins: Vec<_> = wins.into_iter().collect();
    wins.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let wins: Vec<String> = wins.iter().map(|(name, count)| format!("{name} in {count}")).collect();
    let best = match contests.len() {
        0 => None,
        count if wins.is_empty() => {
            Some(format!("In none of {} is one policy clearly best.", counted(count, "scenario")))
        }
        count => Some(format!(
            "Of {}, the best policy with 95% confidence is {}.",
            counted(count, "scenario"),
            wins.join(", and ")
        )),
    };
    let range = |(name, words): (&str, &str)| {
        let means = || cells.iter().filter_map(|cell| Some(cell.measure(name)?.mean));
        let [least, most] =
            [means().reduce(f64::min)?, means().reduce(f64::max)?].map(|mean| figure(Some(mean), 3));
        Some(format!("The {words} runs from {least} to {most}."))
    };
    let ranges = [("cost", "cost"), ("reward_rate", "reward rate"), ("wait", "mean wait")]
        .into_iter()
        .filter_map(range);
    best.into_iter().chain(ranges).collect::<Vec<_>>().join(" ")
}
