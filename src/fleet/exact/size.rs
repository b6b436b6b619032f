//! Whether a scenario has an MDP, and how large it is.

use serde::Serialize;

use super::layout::Shape;
use super::mdp::FleetMdp;
use super::uav_states::{MOST_UAV_STATES, UavStates};
use crate::error::require;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::scenario::checked::Scenario;
use crate::mdp::usable_memory;
use crate::store::grouped;
use crate::{Error, Result};

/// A scenario's MDP as far as it can be known without room for its table.
#[derive(Debug, Clone)]
pub struct MdpOutline {
    pub(super) real: Scenario,
    pub(super) grid: Scenario,
    pub(super) uav: UavStates,
    pub(super) shape: Shape,
}

/// The size of an MDP.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MdpSize {
    /// The number of states, if it is below 2⁶⁴.
    pub states: Option<u64>,
    /// Its logarithm to base 10.
    pub log10_states: f64,
    /// The bytes of a table in single precision, if that is below 2⁶⁴.
    pub bytes: Option<u64>,
    /// The states of one UAV.
    pub uav_states: usize,
    /// The stages at which customers wait.
    pub stages: usize,
}

impl std::fmt::Display for MdpSize {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.bytes.zip(self.states) {
            Some((bytes @ ..1_000_000_000, states)) => {
                write!(f, "{} states ({:.1} MB)", grouped(states), (bytes as f64 / 1e6).max(0.1))
            }
            Some((bytes @ ..1_000_000_000_000, states)) => {
                write!(f, "{} states ({:.1} GB)", grouped(states), bytes as f64 / 1e9)
            }
            _ => write!(f, "about 10^{:.0} states", self.log10_states),
        }
    }
}

impl MdpOutline {
    /// Fails, with the reason, if the scenario has no MDP with a single optimum.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        scenario.check_is_sections_only()?;
        require!(
            scenario.limits().customers.is_some(),
            "limits.customers",
            "is not set, so the MDP would have infinitely many states"
        );
        require!(
            scenario.demand().rate() > 0.0,
            "routes",
            "no customer ever arrives, so there is nothing to solve"
        );
        check_stations(scenario)?;
        let step = scenario.fuel_step();
        let outline = Self::on_grid(scenario, step)
            .map_err(|error| error.within(format_args!("fleet.fuel_step: {step} is too coarse")))?;
        outline.ok_or_else(|| {
            too_large(
                scenario,
                format!(
                    "in fuel steps of {step}, one UAV alone has over {} states",
                    grouped(MOST_UAV_STATES as u64)
                ),
            )
        })
    }

    fn on_grid(scenario: &Scenario, step: Fuel) -> Result<Option<Self>> {
        let grid = scenario.on_fuel_grid(step)?;
        require!(grid.tank() > Fuel::ZERO, "fleet.fuel", "rounds down to nothing");
        check_stations(&grid)?;
        let customers = scenario.limits().customers.unwrap_or(u32::MAX) as usize;
        Ok(UavStates::compile(scenario, &grid).map(|uav| {
            let shape = Shape::new(&uav.escorting(), grid.uavs(), customers, grid.demand().stages().len());
            Self { real: scenario.clone(), grid, uav, shape }
        }))
    }

    /// The number of states and the memory for them.
    pub fn size(&self) -> MdpSize {
        let states = self.shape.states().map(|states| states as u64);
        MdpSize {
            states,
            log10_states: self.shape.ln_states() / std::f64::consts::LN_10,
            bytes: states.and_then(|states| states.checked_mul(4)),
            uav_states: self.uav.states.len(),
            stages: self.shape.stages,
        }
    }

    /// Why the MDP is only a simplified model of the scenario; empty if it is exact.
    pub fn simplifications(&self) -> Vec<String> {
        simplifications(&self.real)
    }

    /// Fails if the table does not fit in memory, and then suggests a fuel step with which it would.
    pub fn check_fit(&self) -> Result<()> {
        if self.fits() {
            return Ok(());
        }
        let cause =
            format!("the MDP has {}, and {:.1} GB of memory can be used", self.size(), usable_memory() / 1e9);
        Err(too_large(&self.real, cause))
    }

    /// Builds the tables that solving needs, if the MDP fits.
    pub fn compile(self) -> Result<FleetMdp> {
        self.check_fit()?;
        Ok(FleetMdp::from_parts(self.real, self.grid, self.uav, self.shape))
    }

    /// Whether the table fits in memory.
    pub fn fits(&self) -> bool {
        // The tables within a block take about this much for each entry, and count entries in 32 bits.
        let one_block =
            Shape { uavs: 0, ..self.shape }.states().map_or(f64::INFINITY, |entries| entries as f64);
        let per_entry = 64.0 + 32.0 * self.shape.customers.min(self.shape.stages) as f64;
        let table = self.size().bytes.map_or(f64::INFINITY, |bytes| bytes as f64);
        one_block <= f64::from(u32::MAX) && table + one_block * per_entry <= usable_memory()
    }
}

pub(super) fn simplifications(scenario: &Scenario) -> Vec<String> {
    let step = scenario.fuel_step();
    let rounds = scenario.exact_fuel_step().rounded_down(step) != scenario.exact_fuel_step();
    let (operations, rounding) = (scenario.operations(), format!("fuel is rounded to steps of {step}"));
    let all = [
        (!scenario.is_exponential(), "durations are taken to be exponential"),
        (rounds, &rounding),
        (scenario.demand().period().is_some(), "demand is steady at its mean"),
        (operations.patience.is_some(), "nobody gives up"),
        (operations.limits_chargers, "there is no queue for a charger"),
        (operations.refuel_per_fuel > 0.0, "every refuelling takes as long as one from a quarter of a tank"),
        (operations.limits_landing, "UAVs can land anywhere"),
        (operations.pilots.is_some(), "every UAV has a pilot"),
    ];
    all.into_iter().filter(|&(applies, _)| applies).map(|(_, how)| how.to_owned()).collect()
}

fn check_stations(scenario: &Scenario) -> Result<()> {
    let network = scenario.network();
    let groups = scenario.travel().station_groups();
    let names = |group: &Vec<_>| {
        let ids: Vec<&str> = group.iter().map(|&station| network.node(station).id.as_str()).collect();
        format!("{{{}}}", ids.join(", "))
    };
    require!(
        groups.len() == 1,
        "nodes",
        "the stations form groups that are out of each other's range, so the optimum would depend on where the UAVs start: {}",
        groups.iter().map(names).collect::<Vec<_>>().join(" and ")
    );
    Ok(())
}

/// The refusal of a model that is too large, with the finest round fuel step that would fit.
fn too_large(scenario: &Scenario, cause: String) -> Error {
    let round_steps = (-9..9).rev().flat_map(|power| {
        [5.0, 4.0, 3.0, 2.5, 2.0, 1.5, 1.0].map(|digit| Fuel::new(digit * 10_f64.powi(power)))
    });
    let coarser = round_steps.filter(|&step| scenario.fuel_step() < step && step <= scenario.tank());
    let workable = coarser.filter_map(|step| Some((step, MdpOutline::on_grid(scenario, step).ok()?)));
    let fitting =
        workable.map_while(|(step, outline)| Some((step, outline.filter(MdpOutline::fits)?.size())));
    // A step that only just fits would take hours, so a modest table is preferred where there is one.
    let is_modest = |size: &MdpSize| size.log10_states <= 8.0;
    let mut suggestion = None;
    for (step, size) in fitting {
        if suggestion.is_some() && !is_modest(&size) {
            break;
        }
        suggestion = Some((step, size));
    }
    Error::Input(match suggestion {
        Some((step, size)) => format!("{cause}; with --set fleet.fuel_step={step} it has {size}"),
        None => {
            format!("{cause}; no fleet.fuel_step would fit either, so lower fleet.uavs or limits.customers")
        }
    })
}
