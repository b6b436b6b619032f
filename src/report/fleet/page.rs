//! What the page of a fleet comparison shows beyond its JSON.

use serde_json::{Value, json};

use crate::engine::{Time, TimeUnit};
use crate::fleet::{Comparison, Difference, PolicyResult, Service};
use crate::report::html::{Standing, WebPage, finding};
use crate::report::text::{figure, gap, percent, round_step};
use crate::stats::Estimate;
use crate::store::significant;

const BINS: f64 = 60.0;
/// Only the busiest routes get histograms.
const MOST_ROUTES: usize = 200;

pub(super) fn page(comparison: &Comparison) -> WebPage {
    let (network, unit, policies) = (comparison.source.network(), comparison.time_unit, &comparison.policies);
    let mut routes: Vec<usize> = (0..policies[0].routes.len()).collect();
    routes.sort_by_key(|&route| std::cmp::Reverse(policies[0].routes[route].service.customers.arrived));
    routes.truncate(MOST_ROUTES);

    let far = policies
        .iter()
        .filter_map(|policy| policy.service.wait.p999)
        .fold(unit.amount(Time::from_ticks(1000)), f64::max);
    let width = round_step(far / BINS);
    let edges: Vec<Time> =
        (0..=(far / width).ceil() as u32).map(|bin| unit.time(f64::from(bin) * width)).collect();
    let counts = |service: &Service| service.waits().map(|(_, waits)| waits.histogram.counts(&edges));
    let of_policy = |policy: &PolicyResult| {
        let mut shown = json!(policy.summary());
        shown["counts"] = json!(counts(&policy.service));
        shown["routes"] = routes.iter().map(|&route| &policy.routes[route]).map(|route| {
            let Service { wait, customers, turned_away_share, abandoned_share, .. } = &route.service;
            json!({"name": route.name, "wait": wait, "customers": customers, "turned_away_share": turned_away_share,
                "abandoned_share": abandoned_share, "counts": counts(&route.service)})
        }).collect();
        shown["job_rates"] = policy.jobs.iter().map(|job| significant(job.service_rate.mean, 4)).collect();
        shown["node_queues"] =
            policy.nodes.iter().map(|node| significant(node.customers_waiting, 4)).collect();
        shown["replay"] = json!(policy.replay);
        shown
    };
    let nodes =
        network.nodes().map(|node| network.node(node)).map(|node| json!([node.id, node.kind, node.location]));
    let sections = network.jobs().step_by(2).map(|job| network.job(job));
    let data = json!({
        "time_unit": unit, "seed": comparison.plan.seed, "plan": comparison.plan, "optimum": comparison.optimum,
        "differences": comparison.differences, "notes": comparison.notes,
        "policies": policies.iter().map(of_policy).collect::<Value>(),
        "route_count": policies[0].routes.len(), "bin_width": width,
        "nodes": nodes.collect::<Value>(),
        "sections": sections.map(|job| json!([job.from.index(), job.to.index(), job.escort.is_some()])).collect::<Value>(),
    });
    WebPage::new("fleet", &comparison.scenario, sentence(comparison), data)
}

/// The policies, the best first, by a score that is higher for a better one if `sign` is 1, or lower if it is -1.
fn ranked<'a>(
    comparison: &'a Comparison,
    sign: f64,
    score: impl Fn(&PolicyResult) -> Option<Estimate>,
    difference: impl Fn(Difference) -> Option<Estimate>,
) -> Option<(&'a PolicyResult, Vec<Standing<'a>>)> {
    let mut scored = comparison
        .policies
        .iter()
        .map(|policy| Some((policy, score(policy)?)))
        .collect::<Option<Vec<_>>>()?;
    scored.sort_by(|a, b| (sign * b.1.mean).total_cmp(&(sign * a.1.mean)));
    let best = scored[0].0;
    let standing = |(policy, score): (&'a PolicyResult, _)| Standing {
        name: &policy.name,
        score,
        from_best: difference(Difference::new(best, policy)),
    };
    Some((best, scored.into_iter().map(standing).collect()))
}

/// What a policy's customers get, in a sentence after a space.
fn service(policy: &PolicyResult, unit: TimeUnit) -> String {
    let Service { wait, customers, .. } = &policy.service;
    let Some(mean) = wait.mean.filter(|_| !policy.overloaded) else { return String::new() };
    let lost = match customers.lost() {
        0 => String::new(),
        lost => format!(", and {} are not served", percent(Some(lost as f64 / customers.arrived as f64), 1)),
    };
    format!(" Its customers wait {} {unit} on average{lost}.", figure(Some(mean.mean), 3))
}

fn sentence(comparison: &Comparison) -> String {
    let unit = comparison.time_unit;
    let (richest, by_reward) =
        ranked(comparison, 1.0, |policy| Some(policy.reward_rate), |pair| pair.reward_rate)
            .expect("all have a rate");
    let is_level = |standing: &Standing| !standing.from_best.is_some_and(|lead| lead.is_significant());
    let serves_all = comparison.policies.iter().all(|policy| policy.service.customers.lost() == 0);
    // The quickest policy is named only if it earns as much as any.
    let by_wait = ranked(comparison, -1.0, |policy| policy.service.wait.mean, |pair| pair.wait).filter(
        |(quickest, _)| {
            let level: Vec<&str> = by_reward
                .iter()
                .filter(|standing| is_level(standing))
                .map(|standing| standing.name)
                .collect();
            serves_all && level.len() > 1 && level.contains(&quickest.name.as_str())
        },
    );
    let (best, finding) = match by_wait {
        Some((best, standings)) => {
            let finding = finding(&standings, |wait| format!("has a mean wait of {wait} {unit}"));
            (best, format!("Everyone is served and the best rewards are level, so waits decide. {finding}"))
        }
        None => {
            let finding = finding(&by_reward, |rate| format!("earns {rate} per {unit}"));
            (richest, finding + &service(richest, unit))
        }
    };
    let distance = match comparison.optimum {
        Some(optimum) if best.gap.is_some() => {
            format!("Its gap to the optimum is {}.", gap(best.gap, best.reward_rate, Some(optimum.middle())))
        }
        Some(_) => "The optimum is about 0.".into(),
        None => "The optimum is not known.".into(),
    };
    let warnings = [
        (best.overloaded, " But the fleet is overloaded: its queues grow without bound."),
        (best.stalled, " But it stalls."),
        (!best.neglected_routes.is_empty(), " But it leaves some customers waiting for good."),
    ];
    let warning = warnings.into_iter().find_map(|(holds, words)| holds.then_some(words)).unwrap_or_default();
    format!("{finding} {distance}{warning}")
}
