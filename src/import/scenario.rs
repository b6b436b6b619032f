//! Writes streets, stations and walks as an ordinary scenario, in minutes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::demand::{MADE_UP_HOURS, Walk};
use super::log::{Daily, LogSummary};
use super::options::ImportOptions;
use super::streets::Streets;
use crate::fleet::Scenario;
use crate::store::{VERSION, significant};

const MINUTES_A_DAY: f64 = 1440.0;
/// The share of a full charge's time that any charge takes, to land and connect.
const FIXED_SHARE: f64 = 1.0 / 30.0;

pub(super) struct Draft<'a> {
    pub name: String,
    pub streets: &'a Streets,
    pub stations: &'a [usize],
    pub walks: &'a [Walk],
    /// `None` for made-up demand.
    pub log: Option<&'a LogSummary>,
    pub options: &'a ImportOptions,
}

impl Draft<'_> {
    pub fn to_json(&self) -> Value {
        let (options, mut nodes) = (self.options, self.nodes());
        let ids: Vec<Value> = nodes.iter().map(|node| node["id"].clone()).collect();
        // Stations come first, in their own order, as UAVs are dealt to them in file order.
        let stations: Vec<Value> = self.stations.iter().map(|&station| nodes[station].take()).collect();
        nodes.retain(|node| !node.is_null());
        let section = |&(from, to, metres): &(usize, usize, f64)| {
            let [fly, escort] =
                [options.flying_speed, options.walking_speed].map(|speed| minutes(metres, speed));
            json!({"from": ids[from], "to": ids[to], "fly": fly, "escort": escort, "reward": escort})
        };
        let spread = |cv: f64| json!({"lognormal": {"cv": cv}});
        let mut scenario = json!({
            "version": VERSION, "kind": "fleet", "name": self.name, "time_unit": "min",
            "timing": {"fly": spread(0.1), "escort": spread(0.2), "refuel": spread(0.1)},
            "fleet": {
                "uavs": options.uavs.unwrap_or_else(|| self.enough_uavs()),
                "fuel": options.endurance,
                "reserve": options.reserve(),
                "refuel": significant(options.charge_time * FIXED_SHARE, 4),
                "refuel_per_fuel": significant(options.charge_time * (1.0 - FIXED_SHARE) / options.endurance, 4),
            },
            "objective": {"waiting_cost": 1},
        });
        match self.log {
            Some(log) => scenario["logged_days"] = log.days.into(),
            None => scenario["hourly"] = MADE_UP_HOURS.into_iter().collect(),
        }
        if let Some(daily) = self.daily() {
            scenario["daily"] = json!(daily);
        }
        let can_replay = self.log.is_some_and(|log| log.can_replay);
        scenario["nodes"] = stations.into_iter().chain(nodes).collect();
        scenario["sections"] = self.streets.sections.iter().map(section).collect();
        scenario["routes"] = self.walks.iter().map(|walk| route(walk, &ids, can_replay)).collect();
        scenario
    }

    fn daily(&self) -> Option<&Daily> {
        self.log?.daily.as_ref()
    }

    fn nodes(&self) -> Vec<Value> {
        let node = |(index, [x, y]): (usize, &[f64; 2])| json!({"id": format!("N{index}"), "kind": "hp", "x": x.round(), "y": y.round()});
        let mut nodes: Vec<Value> = self.streets.nodes.iter().enumerate().map(node).collect();
        self.walks.iter().for_each(|walk| nodes[walk.path[0]]["kind"] = "cas".into());
        for (number, &station) in (1..).zip(self.stations) {
            nodes[station]["id"] = format!("R{number}").into();
            nodes[station]["kind"] = "rss".into();
        }
        nodes
    }

    /// The busiest hour's escorts by the square-root rule, with their empty flights and their charging.
    fn enough_uavs(&self) -> u32 {
        let mut loads = [0.0; 24];
        for walk in self.walks {
            let load = walk.trips_a_day / MINUTES_A_DAY * minutes(walk.metres, self.options.walking_speed);
            match self.log {
                None => loads.iter_mut().zip(MADE_UP_HOURS).for_each(|(sum, factor)| *sum += load * factor),
                Some(_) if walk.requests.is_empty() => loads.iter_mut().for_each(|sum| *sum += load),
                Some(_) => hourly_shares(walk)
                    .into_iter()
                    .for_each(|(hour, share)| loads[hour] += 24.0 * load * share),
            }
        }
        let flying = 1.0 + self.options.walking_speed / self.options.flying_speed;
        let charging = 1.0 + self.options.charge_time / self.options.endurance;
        let [_, busiest_day] = self.daily().map_or([1.0; 2], Daily::extremes);
        let load = busiest_day * loads.into_iter().fold(0.0, f64::max) * flying * charging;
        ((load + load.sqrt()).ceil() as u32).clamp(1, Scenario::MOST_UAVS)
    }
}

/// To a ten-thousandth, and never none.
fn minutes(metres: f64, speed: f64) -> f64 {
    (metres / speed / 60.0 * 1e4).round().max(1.0) / 1e4
}

fn hourly_shares(walk: &Walk) -> BTreeMap<usize, f64> {
    let mut shares = BTreeMap::new();
    for seconds in &walk.requests {
        *shares.entry((seconds / 3600 % 24) as usize).or_default() += 1.0 / walk.requests.len() as f64;
    }
    shares
}

fn route(walk: &Walk, ids: &[Value], can_replay: bool) -> Value {
    let path: Vec<&str> = walk.path.iter().filter_map(|&node| ids[node].as_str()).collect();
    let rate = |share_of_day: f64| significant(walk.trips_a_day * share_of_day / MINUTES_A_DAY, 6);
    let mut route = json!({"id": format!("{}-{}", path[0], path[path.len() - 1]), "rate": rate(1.0)});
    if !walk.requests.is_empty() {
        let rates =
            hourly_shares(walk).into_iter().map(|(hour, share)| (hour.to_string(), rate(24.0 * share)));
        route["rate"] = rates.collect();
    }
    if can_replay {
        route["requests"] =
            walk.requests.iter().map(|&seconds| (seconds as f64 / 60.0 * 1e3).round() / 1e3).collect();
    }
    route["path"] = path.into();
    route
}
