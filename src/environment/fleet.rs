//! A fleet. Each step answers for one idle UAV.

use super::episode::{Environment, Episode, Outcome, Spaces};
use crate::Result;
use crate::engine::{Seed, Time};
use crate::fleet::{Action, Guide, JobId, Plan, RunOptions, Scenario, Simulation, StageId, UavId, View};

/// The E-jobs that are offered in an episode of the default length.
const JOBS_OFFERED: f64 = 1000.0;
const PER_NODE: usize = 6;
const PER_STAGE: usize = 2;
const OF_ALL: usize = 5;

/// A fleet's states and actions as numbers. `docs/gymnasium.md` gives the layout.
#[derive(Debug, Clone)]
pub struct Encoding {
    /// For each node, its actions from 2 on: its flights, and after a gap its escorts.
    flights: Vec<Vec<JobId>>,
    escorts: Vec<Vec<StageId>>,
    /// The number of each job's flight, and of each stage's escort.
    job_numbers: Vec<usize>,
    stage_numbers: Vec<usize>,
    first_escort: usize,
    spaces: Spaces,
    per_fuel: f32,
}

impl Encoding {
    const WAIT: usize = 0;
    const REFUEL: usize = 1;
    const FIRST_FLIGHT: usize = 2;

    /// The encoding of this scenario.
    pub fn new(scenario: &Scenario) -> Self {
        let (network, stages) = (scenario.network(), scenario.demand().stages());
        let nodes = network.nodes().len();
        let (mut flights, mut escorts) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        let number_flight = |job| {
            let own: &mut Vec<_> = &mut flights[network.job(job).from];
            own.push(job);
            Self::FIRST_FLIGHT + own.len() - 1
        };
        let job_numbers: Vec<usize> = network.jobs().map(number_flight).collect();
        let first_escort = job_numbers.iter().max().map_or(Self::FIRST_FLIGHT, |last| last + 1);
        let number_escort = |stage: StageId| {
            let own: &mut Vec<_> = &mut escorts[stages[stage].node];
            own.push(stage);
            first_escort + own.len() - 1
        };
        let stage_numbers: Vec<usize> = (0..stages.len()).map(StageId::new).map(number_escort).collect();
        let spaces = Spaces {
            observation: OF_ALL + PER_NODE * nodes + PER_STAGE * stages.len(),
            states: None,
            actions: stage_numbers.iter().max().map_or(first_escort, |last| last + 1),
            discount: 1.0,
        };
        let per_fuel = (1.0 / scenario.tank().amount()) as f32;
        Self { flights, escorts, job_numbers, stage_numbers, first_escort, spaces, per_fuel }
    }

    /// The sizes of an observation and of the list of actions.
    pub fn spaces(&self) -> Spaces {
        self.spaces
    }

    /// The number of one of the shortest orders at the node where it starts.
    #[inline]
    pub fn number(&self, action: Action) -> usize {
        match action {
            Action::Refuel => Self::REFUEL,
            Action::Fly(job) => self.job_numbers[job],
            Action::Escort(stage) => self.stage_numbers[stage],
            _ => Self::WAIT,
        }
    }

    /// The action of that number where `uav` stands, if there is one.
    #[inline]
    pub fn action(&self, view: &View, uav: UavId, number: usize) -> Option<Action> {
        let node = view.uavs()[uav].position.node;
        match number {
            Self::WAIT => Some(Action::Wait),
            Self::REFUEL => Some(Action::Refuel),
            _ if number < self.first_escort => {
                self.flights[node].get(number - Self::FIRST_FLIGHT).copied().map(Action::Fly)
            }
            _ => self.escorts[node].get(number - self.first_escort).copied().map(Action::Escort),
        }
    }

    /// Fills in blank slices with the state as `asked` sees it, if any UAV is, and with its legal actions.
    #[inline]
    pub fn observe(&self, view: &View, asked: Option<UavId>, observation: &mut [f32], legal: &mut [bool]) {
        let (of_all, rest) = observation.split_at_mut(OF_ALL);
        let (by_node, by_stage) = rest.split_at_mut(PER_NODE * self.flights.len());
        for (index, uav) in view.uavs().iter().enumerate() {
            let (entries, fuel) = (
                &mut by_node[PER_NODE * uav.position.node.index()..],
                uav.position.fuel.rough_amount() * self.per_fuel,
            );
            if Some(UavId::new(index)) == asked {
                (entries[0], entries[1], of_all[0]) = (1.0, fuel, fuel);
                continue;
            }
            entries[2] += fuel;
            match uav.action {
                Action::Wait | Action::WaitUntil(_) => entries[3] += 1.0,
                Action::Fly(_) | Action::FlyTo(..) | Action::Land => entries[4] += 1.0,
                Action::Refuel | Action::RefuelAt(_) => entries[5] += 1.0,
                Action::Escort(stage) | Action::EscortFor(stage, _) => {
                    by_stage[PER_STAGE * stage.index() + 1] += 1.0
                }
            }
        }
        view.stages_waiting()
            .for_each(|stage| by_stage[PER_STAGE * stage.index()] = view.queue(stage).len() as f32);
        let fleet = view.uavs().len() as f32;
        of_all[1] = view.in_system() as f32 / fleet;
        of_all[2] = view.free_pilots().map_or(0.0, |free| free as f32 / fleet);
        if view.scenario().demand().period().is_some() {
            let day = (view.now().ticks() % Time::DAY.ticks()) as f32 / Time::DAY.ticks() as f32;
            let (sine, cosine) = (day * std::f32::consts::TAU).sin_cos();
            (of_all[3], of_all[4]) = ((1.0 + sine) / 2.0, (1.0 + cosine) / 2.0);
        }
        legal[Self::WAIT] = true;
        let Some(uav) = asked else { return };
        view.legal_jobs(uav).for_each(|(action, _)| legal[self.number(action)] = true);
    }
}

/// Episodes from time 0 to a horizon.
#[derive(Debug, Clone)]
pub struct FleetEnvironment {
    scenario: Scenario,
    encoding: Encoding,
    horizon: Time,
}

struct Shift<'a> {
    environment: &'a FleetEnvironment,
    simulation: Simulation<'a>,
    guide: Guide,
    /// `None` at the horizon.
    asked: Option<UavId>,
}

impl FleetEnvironment {
    /// By default an episode offers 1,000 E-jobs, and is whole days long if demand varies.
    pub fn new(scenario: Scenario, horizon: Option<f64>) -> Result<Self> {
        scenario.check_is_sections_only()?;
        let (unit, offered) = (scenario.time_unit(), scenario.offered(|_| 1.0));
        let usual = (offered > 0.0).then(|| JOBS_OFFERED / offered);
        let whole = |period: Time, time: f64| (time / unit.amount(period)).ceil() * unit.amount(period);
        let usual = usual.map(|time| scenario.demand().period().map_or(time, |period| whole(period, time)));
        let options =
            RunOptions { horizon: horizon.or(usual), replications: Some(1), ..RunOptions::default() };
        let horizon = unit.time(Plan::new(&scenario, options)?.horizon);
        Ok(Self { encoding: Encoding::new(&scenario), scenario, horizon })
    }
}

impl Environment for FleetEnvironment {
    fn spaces(&self) -> Spaces {
        self.encoding.spaces
    }

    fn begin(&self, seed: Seed) -> Box<dyn Episode + '_> {
        let (mut simulation, mut guide) = (Simulation::new(&self.scenario, seed), Guide::default());
        let asked = simulation.next_turn(&mut guide, self.horizon);
        Box::new(Shift { environment: self, simulation, guide, asked })
    }
}

impl Episode for Shift<'_> {
    fn step(&mut self, number: usize) -> Outcome {
        let (FleetEnvironment { scenario, encoding, horizon }, simulation) =
            (self.environment, &mut self.simulation);
        let (uav, before, then) =
            (self.asked.expect("it is not over"), *simulation.totals(), simulation.view().now());
        let action = encoding.action(simulation.view(), uav, number).expect("the action is legal");
        simulation.apply(uav, action).expect("the action is legal");
        self.asked = simulation.next_turn(&mut self.guide, *horizon);
        let now = if self.asked.is_some() { simulation.view().now() } else { *horizon };
        Outcome {
            reward: simulation.totals_at(now).reward_since(&before, scenario),
            elapsed: scenario.time_unit().amount(now - then),
            terminated: false,
            truncated: self.asked.is_none(),
        }
    }

    fn observe(&self, observation: &mut [f32], legal: &mut [bool]) {
        self.environment.encoding.observe(self.simulation.view(), self.asked, observation, legal);
    }

    fn advice(&self) -> usize {
        let step = self.asked.map(|uav| self.simulation.view().first_step(uav, self.guide.advice()));
        self.environment.encoding.number(step.unwrap_or(Action::Wait))
    }
}
