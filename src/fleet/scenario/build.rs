//! Makes a scenario of a file, and checks that it can work as a whole.

use std::path::Path;
use std::sync::Arc;

use super::checked::{Samplers, Scenario, StageFuel};
use super::file::ScenarioFile;
use super::names::Names;
use super::numbers::{MOST_MONEY, SHORTEST_MEASURED, amount, cost, positive_fuel};
use super::timing::Timing;
use super::{arrivals, operations};
use crate::engine::Sampler;
use crate::error::require;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::demand::Stage;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId};
use crate::fleet::model::network::Network;
use crate::fleet::travel::interface::Travel;
use crate::store::{Document, grouped};
use crate::{Error, Result};

const MOST_SECTIONS: usize = 4_000_000;
const MOST_ROUTES: usize = 1_000_000;

impl Scenario {
    /// Reads and checks a scenario file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(&Document::read(path)?)
    }

    /// Checks a document. An error names the file, the place in it and the cause.
    pub fn new(document: &Document) -> Result<Self> {
        document.kind(&["fleet"])?;
        scenario(document.parse()?, document.stem()).map_err(|error| error.within(document.origin()))
    }

    /// The scenario on a fuel grid, with costs rounded up and the tank down: whatever is legal there is
    /// legal here. Fails if that puts an E-job out of reach.
    pub(in crate::fleet) fn on_fuel_grid(&self, step: Fuel) -> Result<Self> {
        self.check_is_sections_only()?;
        let (network, tank) = (Arc::new(self.network.rounded_up(step)), self.tank.rounded_down(step));
        with_stage_fuel(Self {
            demand: self.demand.on(&network).into(),
            travel: Travel::new(network.clone(), None, tank, self.refuel()).into(),
            network,
            tank,
            fuel_step: step,
            ..self.clone()
        })
    }
}

fn scenario(file: ScenarioFile, default_name: String) -> Result<Scenario> {
    for (key, count, most) in [
        ("nodes", file.nodes.len(), Scenario::MOST_NODES),
        ("sections", file.sections.len(), MOST_SECTIONS),
        ("routes", file.routes.len(), MOST_ROUTES),
    ] {
        require!(
            count <= most,
            key,
            "has {} entries; the limit is {}",
            grouped(count as u64),
            grouped(most as u64)
        );
    }
    let time_unit = file.time_unit.unwrap_or_default();
    let mut names = Names::of(&file.nodes)?;
    let straight = operations::straight_flight(&file, time_unit)?;
    let network = Arc::new(names.network(&file, time_unit, straight.as_ref())?);
    require!(
        !network.stations().is_empty(),
        "nodes",
        "none is of kind `rss`, so UAVs have nowhere to start or refuel"
    );
    let demand = names.demand(&file.routes, arrivals::schedule(&file, time_unit)?, &network)?;
    let most_rate = 1.0 / time_unit.amount(SHORTEST_MEASURED);
    let peak_rate = demand.peak_rate() * demand.schedule().busiest_day();
    require!(
        demand.rate() <= most_rate && peak_rate <= most_rate,
        "routes",
        "{:e} customers arrive per {time_unit}; the limit is {most_rate}",
        peak_rate
    );

    let (fleet, limits) = (&file.fleet, file.limits.unwrap_or_default());
    require!(
        (1..=Scenario::MOST_UAVS).contains(&fleet.uavs),
        "fleet.uavs",
        "must be from 1 to 100,000, not {}",
        fleet.uavs
    );
    for (key, limit) in [("limits.customers", limits.customers), ("limits.queue", limits.queue)] {
        require!(limit != Some(0), key, "0 would turn every customer away; for no limit, leave the key out");
    }
    let waiting_cost = file.objective.and_then(|objective| objective.waiting_cost).unwrap_or(0.0);
    let whole_tank = positive_fuel(fleet.fuel, "fleet.fuel")?;
    let operations = operations::read(&file, &network, time_unit)?;
    let least_refuel = cost(fleet.refuel, Some(0.0), time_unit, "fleet.refuel")?;
    let tank = whole_tank - operations.reserve;
    let filling =
        Cost { time: time_unit.time(operations.refuel_per_fuel * tank.amount() / 2.0), ..Cost::NOTHING };
    let stop = operations.landing + least_refuel + filling + operations.launch;
    let mut scenario = Scenario {
        name: file.name.unwrap_or(default_name),
        time_unit,
        samplers: samplers(file.timing).map_err(|error| error.within("timing"))?,
        starts: deal(&network, fleet.uavs)?,
        travel: Travel::new(network.clone(), straight.map(Arc::new), tank, stop).into(),
        network,
        demand: demand.into(),
        stage_fuel: Arc::default(),
        tank,
        least_refuel,
        refuel: least_refuel,
        operations,
        fuel_step: Fuel::ZERO,
        limits,
        waiting_cost: amount(waiting_cost, MOST_MONEY, "objective.waiting_cost")?,
    };
    scenario.refuel = scenario.refuelling(tank.scaled(0.25));
    scenario.fuel_step = match fleet.fuel_step {
        Some(step) => positive_fuel(step, "fleet.fuel_step")?,
        None => scenario.exact_fuel_step(),
    };
    with_stage_fuel(scenario)
}

/// Each UAV's station at time 0.
fn deal(network: &Network, uavs: u32) -> Result<Arc<[NodeId]>> {
    let (mut starts, mut open, mut round) = (Vec::new(), network.stations().to_vec(), 0);
    while starts.len() < uavs as usize {
        open.retain(|&station| network.node(station).pads.is_none_or(|pads| pads > round));
        require!(
            !open.is_empty(),
            "fleet.uavs",
            "is {uavs}, but each UAV needs a pad, and the stations have {} in all",
            starts.len()
        );
        starts.extend(&open);
        round += 1;
    }
    Ok(starts[..uavs as usize].into())
}

/// Works out what each stage needs, and refuses a scenario in which a customer could be stuck for good.
fn with_stage_fuel(mut scenario: Scenario) -> Result<Scenario> {
    let (stages, mut stage_fuel) = (scenario.demand().stages(), Vec::<StageFuel>::new());
    for &Stage { node, to, cost, next, .. } in stages {
        let back = scenario.fuel_to_station(to);
        let rises =
            |&next: &StageId| stages[next].cost.fuel + scenario.fuel_to_station(stages[next].to) >= back;
        stage_fuel.push(StageFuel {
            to_escort: (scenario.at_slowest_pace(cost.fuel) + back).max(scenario.fuel_to_station(node)),
            to_finish: cost.fuel + next.map_or(back, |next| back.max(stage_fuel[next].to_finish)),
            rising_legs: 1 + next.filter(rises).map_or(0, |next| stage_fuel[next].rising_legs),
        });
    }
    scenario.stage_fuel = stage_fuel.into();
    let mut is_checked = vec![false; scenario.network().jobs().len()];
    for (index, route) in scenario.demand().routes().iter().enumerate() {
        for stage in scenario.demand().walk(route.stage).map(|stage| &scenario.demand().stages()[stage]) {
            if !std::mem::replace(&mut is_checked[stage.job], true) {
                check_reach(&scenario, stage)
                    .map_err(|error| error.within(format_args!("routes[{index}]")))?;
            }
        }
    }
    Ok(scenario)
}

fn check_reach(scenario: &Scenario, &Stage { node, to, cost, job, .. }: &Stage) -> Result<()> {
    let (travel, operations, tank) = (scenario.travel(), scenario.operations(), scenario.tank());
    let (flight, escort) = (travel.fuel_to_stations(node), scenario.at_slowest_pace(cost.fuel));
    let (out, empty) = (operations.launch.fuel + flight, scenario.fuel_to_station(node));
    // Where every other pad may be taken, a UAV must get back to its own.
    let own =
        operations.limits_pads.then(|| travel.stations_near(node).iter().find(|way| way.fuel == flight));
    let back = own.flatten().map_or(scenario.fuel_to_station(to), |own| {
        travel.least_fuel(to, own.node) + operations.landing.fuel
    });
    // The flight out is legal only with the fuel to return empty, even if the escort takes less.
    let needed = out + empty.max(escort + back);
    if needed <= tank {
        return Ok(());
    }
    let beside = if operations.reserve > Fuel::ZERO { " beside `fleet.reserve`" } else { "" };
    let pace = if escort > cost.fuel { " the slowest customer" } else { "" };
    let station = if operations.limits_pads { "its pad" } else { "an RSS" };
    let cause = if flight == Fuel::UNREACHABLE {
        let what = if travel.airspace().is_some() {
            "no-fly zones shut it off from every"
        } else {
            "no sections join it to an"
        };
        format!("{what} RSS")
    } else if needed == Fuel::UNREACHABLE {
        format!("a full tank of {tank}{beside} does not take a UAV from its end back to its pad")
    } else if empty > escort + back {
        format!(
            "it needs {needed} fuel ({out} from the nearest RSS, and {empty} to be able to fly back empty), and a \
             full tank holds {tank}{beside}"
        )
    } else {
        format!(
            "it needs {needed} fuel ({out} from the nearest RSS, {escort} to escort{pace}, {back} back to {station}), \
             and a full tank holds {tank}{beside}"
        )
    };
    let rule = if back > scenario.fuel_to_station(to) {
        ". Other stations' pads may all be taken, so it must get back to the one that it left; add fuel or a station, \
         or lift the limit on pads"
    } else {
        ""
    };
    Err(Error::Input(format!(
        "the E-job {} is out of reach: {cause}{rule}",
        scenario.network().job_name(job)
    )))
}

fn samplers(timing: Option<Timing>) -> Result<Samplers> {
    let timing = timing.map(Timing::by_job).unwrap_or_default();
    Ok(Samplers {
        fly: Sampler::new(timing.fly)?,
        escort: Sampler::new(timing.escort)?,
        refuel: Sampler::new(timing.refuel)?,
    })
}
