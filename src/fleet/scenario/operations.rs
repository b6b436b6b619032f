//! Checks the keys that describe a real service.

use super::file::ScenarioFile;
use super::numbers::{LONGEST_JOB, amount, cost};
use crate::engine::{Sampler, TimeUnit, Variation};
use crate::error::require;
use crate::fleet::model::airspace::MOST_ZONE_CORNERS;
use crate::fleet::model::airspace::{Airspace, Point};
use crate::fleet::model::cost::Cost;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;
use crate::fleet::model::network::{Network, Node};
use crate::fleet::model::operations::{Operations, Pace};
use crate::fleet::travel::straight::Straight;
use crate::{Error, Result};

const MOST_METRES: f64 = 1e8;

pub(super) fn read(file: &ScenarioFile, network: &Network, unit: TimeUnit) -> Result<Operations> {
    let fleet = &file.fleet;
    for (key, count) in
        [("fleet.pilots", fleet.pilots), ("fleet.chargers", fleet.chargers), ("fleet.pads", fleet.pads)]
    {
        require!(count != Some(0), key, "must be at least 1; for no limit, leave the key out");
    }
    let reserve = amount(fleet.reserve.unwrap_or(0.0), Fuel::MOST, "fleet.reserve")?;
    require!(
        Fuel::new(reserve) < Fuel::new(fleet.fuel),
        "fleet.reserve",
        "is {reserve}, which leaves nothing of a tank of {}",
        fleet.fuel
    );
    let slowest = unit.amount(LONGEST_JOB) / fleet.fuel;
    let hover_fuel = amount(fleet.hover_fuel.unwrap_or(1.0), Fuel::MOST, "fleet.hover_fuel")?;
    let hovering = |time: Option<f64>, key| -> Result<Cost> {
        let mean = amount(time.unwrap_or(0.0), unit.amount(LONGEST_JOB), key)?;
        Ok(Cost { mean, time: unit.time(mean), fuel: Fuel::new((mean * hover_fuel).min(Fuel::MOST)) })
    };
    let patience =
        file.patience.map(|entry| cost(entry.mean, Some(0.0), unit, "patience.mean")).transpose()?;
    let timing = Sampler::new(file.patience.map(|entry| entry.timing).unwrap_or_default());
    let pace = Sampler::new(file.pace.unwrap_or(Variation::Deterministic));
    let nodes = || network.graph().node_weights();
    let most_present = |node: &Node| node.pads.unwrap_or(u32::MAX).min(fleet.uavs);
    Ok(Operations {
        pilots: fleet.pilots.filter(|&pilots| pilots < fleet.uavs),
        refuel_per_fuel: amount(fleet.refuel_per_fuel.unwrap_or(0.0), slowest, "fleet.refuel_per_fuel")?,
        reserve: Fuel::new(reserve),
        hover_fuel,
        limits_landing: nodes().any(|node| !node.landing),
        limits_chargers: nodes()
            .any(|node| node.chargers.is_some_and(|chargers| chargers < most_present(node))),
        limits_pads: nodes().any(|node| most_present(node) < fleet.uavs),
        launch: hovering(fleet.launch_time, "fleet.launch_time")?,
        landing: hovering(fleet.landing_time, "fleet.landing_time")?,
        leaves_early: fleet.leave_early.unwrap_or(false),
        patience: patience.map(|cost| cost.time),
        patience_timing: timing.map_err(|error| error.within("patience.timing"))?,
        pace: Pace::new(pace.map_err(|error| error.within("pace"))?),
    })
}

pub(super) fn straight_flight(file: &ScenarioFile, unit: TimeUnit) -> Result<Option<Straight>> {
    let Some(flight) = &file.flight else { return Ok(None) };
    let (speed, fuel) = (flight.speed, amount(flight.fuel.unwrap_or(1.0), Fuel::MOST, "flight.fuel")?);
    let least = 4.0 * MOST_METRES / unit.amount(LONGEST_JOB) / 1e3;
    require!(speed >= least, "flight.speed", "must be at least {least} metres per {unit}, not {speed}");
    let is_on_earth = |point: &Point| point.iter().all(|metres| metres.abs() <= MOST_METRES);
    let corners: usize = flight.no_fly.iter().map(Vec::len).sum();
    require!(corners <= MOST_ZONE_CORNERS, "flight.no_fly", "has {corners} corners; the limit is 5,000");
    for (index, zone) in flight.no_fly.iter().enumerate() {
        let place = format_args!("flight.no_fly[{index}]");
        require!(zone.len() >= 3, place, "needs at least three corners");
        require!(zone.iter().all(is_on_earth), place, "has a corner beyond {MOST_METRES:e} metres");
    }
    let points = file.nodes.iter().enumerate().map(|(index, node)| {
        let point = node.x.zip(node.y).map(Point::from).filter(is_on_earth);
        let cause = format_args!("needs `x` and `y`, within {MOST_METRES:e} metres, for straight `flight`");
        point.ok_or_else(|| Error::at(format_args!("nodes[{index}]"), cause))
    });
    let airspace = Airspace { speed, fuel, no_fly: flight.no_fly.clone() };
    let straight = Straight::new(airspace, points.collect::<Result<_>>()?, unit);
    for (index, node) in file.nodes.iter().enumerate() {
        if let Some(zone) = straight.zone_around(NodeId::new(index)) {
            let cause = format_args!("`{}` lies in flight.no_fly[{zone}]", node.id);
            return Err(Error::at(format_args!("nodes[{index}]"), cause));
        }
    }
    Ok(Some(straight))
}
