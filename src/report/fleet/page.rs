//! What the page of a fleet comparison shows beyond its JSON.

use serde_json::{Value, json};

use crate::engine::Time;
use crate::fleet::{Comparison, Difference, PolicyResult, Service};
use crate::report::WebPage;
use crate::report::html::{Standing, finding};
use crate::report::text::{gap, round_step};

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
            let Service { wait, customers, turned_away_share, .. } = &route.service;
            json!({"name": route.name, "wait": wait, "customers": customers, "turned_away_share": turned_away_share, "counts": counts(&route.service)})
        }).collect();
        shown["job_rates"] = policy.jobs.iter().map(|job| four_digits(job.service_rate.mean)).collect();
        shown["node_queues"] = policy.nodes.iter().map(|node| four_digits(node.customers_waiting)).collect();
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
        "route_count": policies[0].routes.len(), "bin_width": width, "uavs": comparison.source.uavs(),
        "nodes": nodes.collect::<Value>(),
        "sections": sections.map(|job| json!([job.from.index(), job.to.index(), job.escort.is_some()])).collect::<Value>(),
    });
    WebPage::new("fleet", &comparison.scenario, sentence(comparison), data)
}

fn four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().expect("it is a number")
}

fn sentence(comparison: &Comparison) -> String {
    let mut ranked: Vec<&PolicyResult> = comparison.policies.iter().collect();
    ranked.sort_by(|a, b| b.reward_rate.mean.total_cmp(&a.reward_rate.mean));
    let (best, unit) = (ranked[0], comparison.time_unit);
    let standings: Vec<Standing> = (ranked.iter())
        .map(|policy| Standing {
            name: &policy.name,
            score: policy.reward_rate,
            from_best: Difference::new(best, policy).reward_rate,
        })
        .collect();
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
    format!("{} {distance}{warning}", finding(&standings, |score| format!("earns {score} per {unit}")))
}
