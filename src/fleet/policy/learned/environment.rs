//! The stepped simulator as an environment for learners.

use super::options::{Options, Perception};
use crate::engine::Seed;
use crate::fleet::model::ids::UavId;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::run::Simulation;
use crate::mdp::learning::{Environment, Outcome, Sequel};

/// Where nobody is turned away, exploring can let the queues run away. Past this many waiting customers for
/// each UAV, the run starts afresh.
const MOST_WAITING_PER_UAV: usize = 50;

/// Each idle UAV's decision is one step.
pub(super) struct FleetEnvironment<'a, P> {
    pub simulation: Simulation<'a>,
    pub options: Options,
    pub perception: P,
    uav: UavId,
    /// What counts as 1 of reward, and as 1 of time, in ticks.
    units: (f64, f64),
    seed: Seed,
}

impl<'a, P: Perception> FleetEnvironment<'a, P> {
    pub fn new(scenario: &'a Scenario, seed: Seed, perception: P, units: (f64, f64)) -> Self {
        let simulation = Simulation::new(scenario, seed);
        let mut environment =
            Self { simulation, options: Options::default(), perception, uav: UavId::new(0), units, seed };
        environment.restart();
        environment
    }

    fn restart(&mut self) {
        self.seed = self.seed.named("again");
        self.simulation = Simulation::new(self.simulation.view().scenario(), self.seed);
        self.options = Options::default();
        let first = self.simulation.advance().expect("every UAV is asked at time 0");
        self.look(first.uav);
    }

    #[inline]
    fn look(&mut self, uav: UavId) {
        self.uav = uav;
        self.options.fill(self.simulation.view(), uav);
        self.perception.perceive(self.simulation.view(), uav, &self.options);
    }

    fn has_run_away(&self) -> bool {
        let (view, scenario) = (self.simulation.view(), self.simulation.view().scenario());
        scenario.limits().customers.is_none()
            && view.waiting() as usize > MOST_WAITING_PER_UAV * scenario.uavs()
    }
}

impl<P: Perception> Environment for FleetEnvironment<'_, P> {
    #[inline]
    fn step(&mut self, option: usize) -> Outcome {
        self.simulation.apply(self.uav, self.options.list[option].0).expect("every option is legal");
        match self.simulation.advance() {
            Some(step) if !self.has_run_away() => {
                self.look(step.uav);
                let (reward, elapsed) =
                    (step.reward / self.units.0, step.elapsed.ticks() as f64 / self.units.1);
                Outcome { reward, elapsed, sequel: Sequel::Continues }
            }
            _ => {
                self.restart();
                Outcome { reward: 0.0, elapsed: 0.0, sequel: Sequel::Cut }
            }
        }
    }
}
