//! Writes streets, stations and walks as an ordinary scenario, in minutes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::demand::{MADE_UP_HOURS, Walk};
use super::log::{Daily, LogSummary};
use super::options::ImportOptions;
use super::plane::{Point, to_centimetres};
use super::reach::{Reach, usual_pace};
use super::streets::Streets;
use crate::Result;
use crate::fleet::Scenario;
use crate::store::{VERSION, significant};

const MINUTES_A_DAY: f64 = 1440.0;
/// The share of a full charge's time that any charge takes, to connect.
const FIXED_SHARE: f64 = 1.0 / 30.0;
/// The minutes below which rounding every section's flight to a ten-thousandth would add up.
const BRIEF_FLIGHT: f64 = 0.002;

pub(super) struct Draft<'a> {
    pub name: String,
    pub streets: &'a Streets,
    pub stations: &'a [usize],
    pub walks: &'a [Walk],
    /// `None` for made-up demand.
    pub log: Option<&'a LogSummary>,
    pub options: &'a ImportOptions,
    pub reach: Reach,
}

impl Draft<'_> {
    pub fn to_json(&self) -> Result<Value> {
        let (options, mut nodes) = (self.options, self.nodes());
        let ids: Vec<Value> = nodes.iter().map(|node| node["id"].clone()).collect();
        // Stations come first, in their own order, as UAVs are dealt to them in file order.
        let stations: Vec<Value> = self.stations.iter().map(|&station| nodes[station].take()).collect();
        nodes.retain(|node| !node.is_null());
        let are_brief = minutes(self.reach.longest_section, options.flying_speed) < BRIEF_FLIGHT;
        let section = |&(from, to, metres): &(usize, usize, f64)| {
            let [fly, escort] =
                [options.flying_speed, options.walking_speed].map(|speed| minutes(metres, speed));
            let fly =
                if are_brief { significant(metres / options.flying_speed / 60.0, 4).max(1e-7) } else { fly };
            json!({"from": ids[from], "to": ids[to], "fly": fly, "escort": escort, "reward": escort})
        };
        let spread = |cv: f64| json!({"lognormal": {"cv": cv}});
        // Beside a pace, a draw for each section would make a walk vary by more than is stated.
        let escort = if self.reach.has_pace { "deterministic".into() } else { spread(0.2) };
        let mut scenario = json!({
            "version": VERSION, "kind": "fleet", "name": self.name, "time_unit": "min",
            "timing": {"fly": spread(0.1), "escort": escort, "refuel": spread(0.1)},
            "pace": usual_pace(),
            "fleet": self.fleet(),
            "objective": {"waiting_cost": 1},
        });
        if !options.follow_paths {
            scenario["flight"] = json!({"speed": significant(60.0 * options.flying_speed, 12)});
            if self.streets.paths.zones.count() > 0 {
                scenario["flight"]["no_fly"] = json!(self.streets.paths.zones.outlines()?);
            }
        }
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
        Ok(scenario)
    }

    fn fleet(&self) -> Value {
        let options = self.options;
        let pads = options.pads.map_or(u32::MAX, |pads| pads.saturating_mul(self.stations.len() as u32));
        let mut fleet = json!({
            "uavs": options.uavs.unwrap_or_else(|| self.enough_uavs().min(pads)),
            "fuel": options.endurance,
            "reserve": options.reserve(),
            "launch_time": significant(options.launch_time.minutes(), 6),
            "landing_time": significant(options.landing_time.minutes(), 6),
            "land_anywhere": options.land_anywhere,
        });
        if let Some(swap_time) = options.swap_time {
            fleet["refuel"] = swap_time.into();
        } else {
            let time = options.refill_time();
            fleet["refuel"] = significant(time * FIXED_SHARE, 4).into();
            fleet["refuel_per_fuel"] = significant(time * (1.0 - FIXED_SHARE) / options.endurance, 4).into();
            fleet["leave_early"] = true.into();
        }
        if let Some(pads) = options.pads {
            fleet["pads"] = pads.into();
        }
        fleet
    }

    fn daily(&self) -> Option<&Daily> {
        self.log?.daily.as_ref()
    }

    fn nodes(&self) -> Vec<Value> {
        let node = |(index, &point): (usize, &Point)| {
            // Where UAVs follow the paths, coordinates are only for drawing.
            let [x, y] =
                if self.options.follow_paths { point.map(f64::round) } else { to_centimetres(point) };
            json!({"id": format!("N{index}"), "kind": "hp", "x": x, "y": y})
        };
        let mut nodes: Vec<Value> = self.streets.nodes.iter().enumerate().map(node).collect();
        self.walks.iter().for_each(|walk| nodes[walk.path[0]]["kind"] = "cas".into());
        for (number, &station) in (1..).zip(self.stations) {
            nodes[station]["id"] = format!("R{number}").into();
            nodes[station]["kind"] = "rss".into();
        }
        nodes
    }

    /// The busiest hour's escorts by the square-root rule, with their launches, landings, flights and charging.
    pub fn enough_uavs(&self) -> u32 {
        let mut loads = [0.0; 24];
        for walk in self.walks {
            let busy = minutes(walk.metres, self.options.walking_speed) + self.options.launch_and_landing();
            let load = walk.trips_a_day / MINUTES_A_DAY * busy;
            match self.log {
                None => loads.iter_mut().zip(MADE_UP_HOURS).for_each(|(sum, factor)| *sum += load * factor),
                Some(_) if walk.requests.is_empty() => loads.iter_mut().for_each(|sum| *sum += load),
                Some(_) => hourly_shares(walk)
                    .into_iter()
                    .for_each(|(hour, share)| loads[hour] += 24.0 * load * share),
            }
        }
        let flying = 1.0 + self.options.walking_speed / self.options.flying_speed;
        let charging = 1.0 + self.options.refill_time() / self.options.endurance;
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
