//! What the page of a fleet comparison shows beyond its JSON.

use serde_json::{Value, json};

use super::finding::sentence;
use crate::engine::Time;
use crate::fleet::{PolicyResult, Service};
use crate::report::html::WebPage;
use crate::report::text::round_step;
use crate::store::significant;
use crate::study::FleetComparison;

const BINS: f64 = 60.0;
/// Only the busiest routes get histograms.
const MOST_ROUTES: usize = 200;

pub(super) fn page(judged: &FleetComparison) -> WebPage {
    let comparison = &judged.comparison;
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
        "differences": comparison.differences, "verdict": judged.verdict, "notes": comparison.notes,
        "policies": policies.iter().map(of_policy).collect::<Value>(),
        "route_count": policies[0].routes.len(), "bin_width": width,
        "nodes": nodes.collect::<Value>(),
        "sections": sections.map(|job| json!([job.from.index(), job.to.index(), job.escort.is_some()])).collect::<Value>(),
    });
    WebPage::new("fleet", &comparison.scenario, sentence(judged), data)
}
