//! One simulation of a training batch, and the drift of the value in the states that it visits.

use rand::RngExt;

use super::credit::{Districts, Ledger};
use super::entity::Entity;
use super::field::entities;
use super::layout::Layout;
use super::network::ValueNetwork;
use super::planner::Occasion;
use super::policy::Follower;
use crate::engine::{Seed, Stream, Time};
use crate::fleet::model::ids::{NodeId, RouteId, UavId};
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::run::Simulation;
use crate::mdp::learning::Earnings;

/// A simulation that has no event before this begins anew, well short of the clock's end.
const LAST_INSTANT: Time = Time::from_ticks(i64::MAX / 2);
/// The share of instants at which a UAV explores, and of those choices that are uniform.
const EXPLORING: f64 = 0.3;
const UNIFORM: f64 = 0.1;
const FEWEST_ROUTES_SAMPLED: usize = 6;

/// What all explorers share in one update.
#[derive(Debug, Clone, Copy)]
pub(super) struct Phase {
    pub temperature: f32,
    /// Where the sample of routes starts, from 0 to 1. What sets a route apart cancels, since all share it.
    pub offset: f64,
}

/// What all explorers share throughout.
pub(super) struct Terrain<'a> {
    scenario: &'a Scenario,
    /// The scenario whose waiting cost the learning curve counts.
    reported: &'a Scenario,
    /// The sum of the routes' rates up to and including each.
    cumulative: Vec<f64>,
    pub districts: Districts,
}

impl<'a> Terrain<'a> {
    pub fn new(scenario: &'a Scenario, reported: &'a Scenario, layout: &Layout) -> Self {
        let add = |sum: &mut f64, rate: f64| {
            *sum += rate;
            Some(*sum)
        };
        let cumulative = scenario.demand().routes().iter().map(|route| route.rate).scan(0.0, add).collect();
        Self { scenario, reported, cumulative, districts: Districts::new(layout, scenario) }
    }

    /// Routes with rates that sum to the whole: all of them if they are few, or else a systematic sample.
    fn routes(&self, offset: f64) -> impl Iterator<Item = (RouteId, f64)> {
        let (routes, sampled) =
            (self.scenario.demand().routes(), FEWEST_ROUTES_SAMPLED.max(self.scenario.uavs() / 2));
        let share = self.scenario.demand().rate() / sampled as f64;
        (0..routes.len().min(sampled)).map(move |index| {
            if routes.len() <= sampled {
                return (RouteId::new(index), routes[index].rate);
            }
            let point = (index as f64 + offset) * share;
            (RouteId::new(self.cumulative.partition_point(|&sum| sum <= point).min(routes.len() - 1)), share)
        })
    }
}

pub(super) struct Explorer<'a> {
    pub simulation: Simulation<'a>,
    pub follower: Follower,
    random: Stream,
    /// The entities of the present state.
    pub entities: Vec<Entity>,
    pub ledgers: Vec<Ledger>,
    /// The mean time to its next event, in typical legs.
    pub span: f32,
    pub earnings: Earnings,
}

impl<'a> Explorer<'a> {
    pub fn new(terrain: &Terrain<'a>, seed: Seed) -> Self {
        Self {
            simulation: Simulation::new(terrain.scenario, seed),
            follower: Follower::default(),
            random: seed.named("exploration").stream(),
            entities: Vec::new(),
            ledgers: Vec::new(),
            span: 0.0,
            earnings: Earnings::default(),
        }
    }

    /// Runs on for an instant for every two UAVs, and measures the state at which it stops.
    pub fn step(&mut self, network: &ValueNetwork, terrain: &Terrain<'a>, phase: Phase) {
        self.follower.planner.field.fill(network, self.simulation.view());
        let (totals, then) = (*self.simulation.totals(), self.simulation.view().now());
        let goes_on =
            (0..terrain.scenario.uavs().div_ceil(2)).all(|_| self.advance(network, phase.temperature));
        let elapsed = terrain.scenario.time_unit().amount(self.simulation.view().now() - then);
        self.earnings.add(self.simulation.totals().reward_since(&totals, terrain.reported), elapsed);
        self.measure(network, terrain, phase.offset);
        if !goes_on {
            self.simulation = Simulation::new(terrain.scenario, Seed::new(self.random.random()));
        }
    }

    /// Plays the next instant, and says whether there was one.
    fn advance(&mut self, network: &ValueNetwork, temperature: f32) -> bool {
        if !self.simulation.next_instant(LAST_INSTANT) {
            return false;
        }
        self.follower.follow(network, self.simulation.view());
        if self.random.random_bool(EXPLORING) {
            self.explore(network, temperature);
        }
        self.follower.answer(network, self.simulation.view());
        for &(uav, action) in &self.follower.planner.plan {
            self.simulation.apply(uav, action).expect("the planner keeps the rules");
        }
        true
    }

    /// One idle UAV chooses by softmax, or now and then at random.
    fn explore(&mut self, network: &ValueNetwork, temperature: f32) {
        let view = self.simulation.view();
        let freed = self.follower.occasions.first().and_then(|occasion| occasion.freed);
        let uav = freed.unwrap_or_else(|| UavId::new(self.random.random_range(0..view.uavs().len())));
        if !view.uavs()[uav].is_idle() {
            return;
        }
        let sharpness = if self.random.random_bool(UNIFORM) { 0.0 } else { 1.0 / temperature };
        // The largest appeal after Gumbel noise is a draw from the softmax.
        let mut noisy = |appeal: f32| sharpness * appeal - (-self.random.random::<f32>().ln()).ln();
        let must_go = view.scenario().must_hover(view.uavs()[uav].position.node);
        let mut best = (noisy(0.0), Action::Wait);
        self.follower.planner.weigh_jobs(network, view, view.uavs()[uav].position, true, |choice| {
            let draw = noisy(choice.appeal);
            if draw > best.0 || must_go && best.1.is_wait() {
                best = (draw, choice.action);
            }
        });
        self.follower.planner.order(network, view, uav, best.1);
    }

    /// Sums, over every event that can come next, its rate times what it brings once it is answered.
    fn measure(&mut self, network: &ValueNetwork, terrain: &Terrain, offset: f64) {
        let (view, scenario, planner) =
            (self.simulation.view(), terrain.scenario, &mut self.follower.planner);
        let leg_time = network.layout.leg_ticks / scenario.time_unit().ticks();
        let waiting_cost = scenario.waiting_cost() * leg_time / network.layout.reward;
        terrain.districts.open(&mut self.ledgers, view, waiting_cost as f32);
        let room = |change| {
            network.weigh(network.encoder.room_terms(view.in_system().saturating_add_signed(change)))
        };
        let (after_arrival, after_departure) = (room(1) - room(0), room(-1) - room(0));
        let mut all_rates = (scenario.demand().rate() * leg_time) as f32;
        planner.begin();
        planner.field.settle(network);
        let value = planner.field.value(network);
        let mut book = |node: NodeId, rate: f32, reached: f64, of_room: f32| {
            self.ledgers[terrain.districts.of(node.index())].drift +=
                rate * ((reached - value) as f32 + of_room);
        };
        for (index, uav) in view.uavs().iter().enumerate().filter(|(_, uav)| !uav.is_idle()) {
            let occasion = planner.finish(network, view, UavId::new(index), uav.action);
            let departs = matches!(uav.action, Action::Escort(_)) && occasion.customer.is_none();
            let rate = network.layout.leg_ticks as f32 / uav.mean.ticks() as f32;
            book(
                occasion.node,
                rate,
                planner.suppose(network, view, occasion),
                if departs { after_departure } else { 0.0 },
            );
            all_rates += rate;
        }
        let mut turned_away = 0.0;
        for (route, rate) in terrain.routes(offset).map(|(route, rate)| (route, (rate * leg_time) as f32)) {
            if view.admits(route) {
                let occasion = planner.arrive(network, scenario.demand().routes()[route].stage);
                book(occasion.node, rate, planner.suppose(network, view, occasion), after_arrival);
            } else {
                turned_away += rate;
            }
        }
        // Even someone who is turned away gives a UAV its turn. Without that, an idle fleet that is full would
        // have no way out, and its drift would drag down the value of resting for ever.
        if turned_away > 0.0 && view.idle_count() as usize == view.uavs().len() {
            let uav = UavId::new(self.random.random_range(0..view.uavs().len()));
            let occasion =
                Occasion { node: view.uavs()[uav].position.node, freed: Some(uav), customer: None };
            book(occasion.node, turned_away, planner.suppose(network, view, occasion), 0.0);
        }
        planner.field.settle(network);
        self.entities.clear();
        self.entities.extend(entities(network, view));
        self.span = if all_rates > 0.0 { 1.0 / all_rates } else { 1.0 };
    }
}
