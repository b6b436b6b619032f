//! What `check` says of a fleet.

use serde::Serialize;

use crate::engine::TimeUnit;
use crate::fleet::{Fuel, Limits, MdpOutline, MdpSize, NodeKind, Plan, Scenario};
use crate::report::forms::Report;
use crate::report::text::{Page, counted, figure, setting};

/// A description of a valid fleet scenario.
#[derive(Debug, Clone, Serialize)]
pub struct FleetCheck {
    scenario: String,
    kind: &'static str,
    time_unit: TimeUnit,
    stations: usize,
    holding_points: usize,
    arrival_stations: usize,
    e_jobs: usize,
    p_jobs: usize,
    routes: usize,
    stages: usize,
    uavs: usize,
    fuel: f64,
    reserve: f64,
    fuel_step: f64,
    limits: Limits,
    arrival_rate: f64,
    /// In the busiest hour.
    peak_arrival_rate: f64,
    offered_service_rate: f64,
    offered_reward_rate: f64,
    /// The UAVs that escorting alone would keep busy.
    offered_load: f64,
    default_plan: Option<Plan>,
    mdp: MdpCheck,
    notes: Vec<String>,
}

/// Whether a scenario can be solved exactly.
#[derive(Debug, Clone, Serialize)]
struct MdpCheck {
    #[serde(flatten)]
    size: Option<MdpSize>,
    solvable: bool,
    why_not: Option<String>,
    simplifications: Vec<String>,
}

impl FleetCheck {
    /// Describes the scenario and sizes its MDP.
    pub fn new(scenario: &Scenario) -> Self {
        let (network, demand) = (scenario.network(), scenario.demand());
        let of_kind = |kind| network.nodes().filter(|&node| network.node(node).kind == kind).count();
        let e_jobs = network.jobs().filter(|&job| network.job(job).escort.is_some()).count();
        let offered_load = scenario.offered(|leg| leg.cost.mean);
        let outline = MdpOutline::new(scenario);
        let why_not = outline
            .as_ref()
            .map_err(ToString::to_string)
            .and_then(|o| o.check_fit().map_err(|e| e.to_string()))
            .err();

        Self {
            scenario: scenario.name().to_owned(),
            kind: "fleet",
            time_unit: scenario.time_unit(),
            stations: of_kind(NodeKind::Rss),
            holding_points: of_kind(NodeKind::Hp) + of_kind(NodeKind::Cas),
            arrival_stations: of_kind(NodeKind::Cas),
            e_jobs,
            p_jobs: network.jobs().len() - e_jobs,
            routes: demand.routes().len(),
            stages: demand.stages().len(),
            uavs: scenario.uavs(),
            fuel: scenario.tank().amount(),
            fuel_step: scenario.fuel_step().amount(),
            limits: scenario.limits(),
            arrival_rate: demand.rate(),
            peak_arrival_rate: demand.peak_rate(),
            reserve: scenario.operations().reserve.amount(),
            offered_service_rate: scenario.offered(|_| 1.0),
            offered_reward_rate: scenario.offered_reward_rate(),
            offered_load,
            default_plan: Plan::new(scenario, Default::default()).ok(),
            mdp: MdpCheck {
                size: outline.as_ref().ok().map(MdpOutline::size),
                solvable: why_not.is_none(),
                why_not,
                simplifications: outline.map(|outline| outline.simplifications()).unwrap_or_default(),
            },
            notes: Vec::from_iter(shortage(scenario).map(|what| {
                format!("OVERLOADED under any policy: nobody is turned away or gives up, and {what} than there are.")
            })),
        }
    }
}

/// What no policy has enough of to serve every customer, if all must be served.
fn shortage(scenario: &Scenario) -> Option<&'static str> {
    let (operations, network, uavs) = (scenario.operations(), scenario.network(), scenario.uavs() as f64);
    let escorting = scenario.offered(|leg| leg.cost.mean);
    let tanks = scenario.offered(|leg| leg.cost.fuel.amount()) / scenario.tank().amount();
    let charging = tanks * scenario.refuelling(Fuel::ZERO).mean;
    let chargers = network
        .stations()
        .iter()
        .map(|&station| network.node(station).chargers.map_or(f64::INFINITY, f64::from));
    let needs = [
        (escorting, uavs, "escorts alone need more UAVs"),
        (escorting + charging, uavs, "escorts and their refuelling need more UAVs"),
        (escorting, operations.pilots.map_or(uavs, f64::from), "escorts alone need more pilots"),
        (charging, chargers.sum(), "the escorts' fuel alone needs more chargers"),
    ];
    let serves_all = scenario.limits() == Limits::default() && operations.patience.is_none();
    needs.into_iter().find(|&(needed, there, _)| serves_all && needed >= there).map(|(.., what)| what)
}

impl Report for FleetCheck {
    fn text(&self) -> String {
        let (unit, limit) =
            (self.time_unit, |most: Option<u32>| most.map_or("any number".into(), |most| most.to_string()));
        let number = |value| figure(Some(value), 3);
        let mut page = Page::default();
        page.lines([format!("{} is a valid fleet scenario.", self.scenario)]);
        let reserve =
            if self.reserve > 0.0 { format!(" and a reserve of {}", self.reserve) } else { String::new() };
        let rush = self.peak_arrival_rate / self.arrival_rate;
        let peak = if rush > 1.0 {
            format!("; the busiest hour has {} times the mean demand", number(rush))
        } else {
            String::new()
        };
        let mut lines = vec![
            format!(
                "Network: {} RSS and {} HP, of which {} CAS; {} and {}",
                self.stations,
                self.holding_points,
                self.arrival_stations,
                counted(self.e_jobs, "E-job"),
                counted(self.p_jobs, "P-job")
            ),
            format!("Fleet:   {} with a tank of {}{reserve}", counted(self.uavs, "UAV"), self.fuel),
            format!(
                "Demand:  {} customers and {} E-jobs per {unit}, on {} with {}",
                number(self.arrival_rate),
                number(self.offered_service_rate),
                counted(self.routes, "route"),
                counted(self.stages, "stage")
            ),
            format!("Load:    escorting them all would keep {} UAVs busy{peak}", number(self.offered_load)),
            format!(
                "Limits:  {} in the system, {} in a first queue",
                limit(self.limits.customers),
                limit(self.limits.queue)
            ),
        ];
        lines.extend(self.default_plan.map(|plan| {
            format!(
                "Runs:    by default {} replications of {} {unit}",
                plan.replications,
                setting(plan.horizon)
            )
        }));
        lines.push(match (&self.mdp.why_not, self.mdp.size) {
            (None, Some(size)) => format!("MDP:     {size}, in fuel steps of {}", self.fuel_step),
            (why_not, _) => format!("MDP:     cannot be solved: {}", why_not.as_deref().unwrap_or_default()),
        });
        lines.extend(self.mdp.simplifications.iter().map(|how| format!("         simplified: {how}")));
        page.lines(lines);
        page.lines(self.notes.iter().cloned());
        page.finish()
    }
}
