//! A state of the fleet in words that a user can type.

use serde::Serialize;

use crate::engine::Seed;
use crate::error::require;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{RouteId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::course::Part;
use crate::fleet::simulation::run::Simulation;
use crate::{Error, Result};

/// UAVs and waiting customers, each as parts with colons between.
///
/// A UAV is its node and its fuel there, as in `A:5`, and then any job that it has begun from there: `refuel`,
/// `fly:B`, or `escort:H:B` with the rest of its customer's walk. A customer is the rest of their walk, as in
/// `A:H:B`. UAVs that are left out stand full where they would at time 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Situation {
    /// In order.
    pub uavs: Vec<String>,
    /// In order of arrival.
    pub customers: Vec<String>,
}

impl Situation {
    /// With UAVs on these `parts`, and waiting `customers` at these stages.
    pub(super) fn of(scenario: &Scenario, parts: &[Part], customers: &[StageId]) -> Self {
        let network = scenario.network();
        let path = |stage| scenario.demand().path(stage, network);
        let uav = |&Part { from, action, .. }: &Part| {
            let start = format!("{}:{}", network.node(from.node).id, from.fuel);
            match action {
                Action::Fly(job) => format!("{start}:fly:{}", network.node(network.job(job).to).id),
                Action::Escort(stage) => format!("{start}:escort:{}", path(stage)[1..].join(":")),
                Action::Refuel => format!("{start}:refuel"),
                _ => start,
            }
        };
        Self {
            uavs: parts.iter().map(uav).collect(),
            customers: customers.iter().map(|&stage| path(stage).join(":")).collect(),
        }
    }

    /// A simulation in this state, in which the idle UAVs are yet to be asked.
    pub fn arrange<'a>(&self, scenario: &'a Scenario, seed: Seed) -> Result<Simulation<'a>> {
        require!(
            self.uavs.len() <= scenario.uavs(),
            "--uav",
            "is given {} times, but the fleet has {}",
            self.uavs.len(),
            scenario.uavs()
        );
        let of_uav = |text: &str, error: Error| error.within(format_args!("--uav {text}"));
        let uavs = self.uavs.iter().map(|text| read_uav(scenario, text).map_err(|error| of_uav(text, error)));
        let uavs = uavs.collect::<Result<Vec<_>>>()?;
        let position = |uav: UavId| uavs.get(uav.index()).map_or(scenario.start(uav), |&(at, _)| at);
        let mut simulation = Simulation::starting_at(scenario, seed, (), position);
        let place = |simulation: &mut Simulation, stage| {
            let mut walks =
                scenario.demand().routes().iter().map(|route| scenario.demand().walk(route.stage));
            let route =
                walks.position(|mut walk| walk.any(|other| other == stage)).expect("a stage is on a route");
            simulation.place(RouteId::new(route), stage);
        };
        for (index, &(_, action)) in uavs.iter().enumerate().filter(|(_, (_, action))| !action.is_wait()) {
            if let Action::Escort(stage) = action {
                place(&mut simulation, stage);
            }
            let illegal = |why| {
                of_uav(
                    &self.uavs[index],
                    Error::Input(format!("cannot {}: {why}", scenario.describe(action))),
                )
            };
            simulation.apply(UavId::new(index), action).map_err(illegal)?;
        }
        for text in &self.customers {
            let path: Vec<&str> = text.split(':').map(str::trim).collect();
            place(
                &mut simulation,
                stage(scenario, &path).map_err(|error| error.within(format_args!("--customer {text}")))?,
            );
        }
        let (present, cap) = (simulation.view().in_system(), scenario.limits().customers.unwrap_or(u32::MAX));
        require!(
            present <= cap,
            "--customer",
            "there are {present} customers, waiting or escorted, but limits.customers is {cap}"
        );
        Ok(simulation)
    }
}

fn read_uav(scenario: &Scenario, text: &str) -> Result<(Position, Action)> {
    let parts: Vec<&str> = text.split(':').map(str::trim).collect();
    let malformed = || {
        Error::Input(
            "expected NODE:FUEL, and then nothing, `:refuel`, `:fly:NODE` or `:escort:NODE:…`".into(),
        )
    };
    let [name, fuel, ref job @ ..] = parts[..] else { return Err(malformed()) };
    let (network, node) = (scenario.network(), scenario.network().find(name)?);
    let fuel = Fuel::new(fuel.parse().ok().filter(|fuel: &f64| fuel.is_finite()).ok_or_else(malformed)?);
    let (least, most) = (scenario.fuel_to_station(node), scenario.tank());
    require!(least <= most, "the node", "is out of a UAV's reach");
    require!(
        (least..=most).contains(&fuel),
        "the fuel",
        "must be from {least}, which reaches an RSS, to {most}"
    );
    let action = match *job {
        [] => Action::Wait,
        ["refuel"] => Action::Refuel,
        ["fly", to] => {
            let end = network.find(to)?;
            let job = network.jobs_from(node).find(|&job| network.job(job).to == end);
            Action::Fly(job.ok_or_else(|| Error::Input(format!("no section joins `{name}` and `{to}`")))?)
        }
        ["escort", ref rest @ ..] => Action::Escort(stage(scenario, &[&[name], rest].concat())?),
        _ => return Err(malformed()),
    };
    Ok((Position { node, fuel }, action))
}

fn stage(scenario: &Scenario, path: &[&str]) -> Result<StageId> {
    let (demand, start) = (scenario.demand(), scenario.network().find(path[0])?);
    let here =
        || (0..demand.stages().len()).map(StageId::new).filter(|&stage| demand.stages()[stage].node == start);
    here().find(|&stage| demand.path(stage, scenario.network()) == path).ok_or_else(|| {
        let known: Vec<String> =
            here().take(8).map(|stage| demand.path(stage, scenario.network()).join(":")).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Error::Input(format!("no route ends with that walk; from `{}` there are: {known}", path[0]))
    })
}
