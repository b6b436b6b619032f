//! Routes, and the stages through which their customers pass.

use rustc_hash::FxHashMap;

use super::cost::Cost;
use super::fuel::Fuel;
use super::ids::{JobId, NodeId, StageId};
use super::network::{Job, Network};
use super::schedule::Schedule;
use crate::engine::Time;

/// A walk that customers ask for.
#[derive(Debug, Clone)]
pub struct Route {
    /// Its `id` in the scenario, if it has one.
    pub id: Option<String>,
    /// Arrivals per unit of time, `demand_scale` included. Where demand varies, this is the mean.
    pub rate: f64,
    /// The stage at which its customers first wait.
    pub stage: StageId,
}

/// A path that a customer still has to walk. Routes that end alike share stages.
#[derive(Debug, Clone, Copy)]
pub struct Stage {
    /// Where the customer waits.
    pub node: NodeId,
    /// The E-job that they wait for.
    pub job: JobId,
    /// Where that ends.
    pub to: NodeId,
    /// What escorting it takes.
    pub cost: Cost,
    /// What escorting it earns.
    pub reward: f64,
    /// What is left after it, or `None` if the walk ends there.
    pub next: Option<StageId>,
    /// Where the walk ends.
    pub end: NodeId,
    /// The rest of the walk, from `node` on.
    pub walk: Span,
    /// Where the stages of that rest begin in the list of all walks.
    place: u32,
}

/// Sums over successive sections of a walk, at the mean pace.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Span {
    /// How many sections.
    pub legs: u32,
    /// The mean time to escort along them.
    pub time: Time,
    /// The fuel for that.
    pub fuel: Fuel,
    /// What it earns.
    pub reward: f64,
}

impl Stage {
    fn new(network: &Network, job: JobId, next: Option<StageId>, place: u32, earlier: &[Self]) -> Self {
        let &Job { from, to, escort, reward, .. } = network.job(job);
        let cost = escort.expect("routes use only E-jobs");
        let (end, later) = next.map_or((to, Span::default()), |next| (earlier[next].end, earlier[next].walk));
        let walk = Span {
            legs: 1 + later.legs,
            time: cost.time + later.time,
            fuel: cost.fuel + later.fuel,
            reward: reward + later.reward,
        };
        Self { node: from, job, to, cost, reward, next, end, walk, place }
    }
}

/// All routes and stages.
#[derive(Debug, Clone)]
pub struct Demand {
    routes: Vec<Route>,
    stages: Vec<Stage>,
    /// The stages of each route in turn.
    walks: Vec<StageId>,
    rate: f64,
    schedule: Schedule,
}

impl Demand {
    /// From each route's id, rate and E-jobs, of which there must be at least one.
    pub(in crate::fleet) fn new(
        network: &Network,
        walks: Vec<(Option<String>, f64, Vec<JobId>)>,
        schedule: Schedule,
    ) -> Self {
        let (mut stages, mut routes, mut all_walks) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = FxHashMap::default();
        for (id, rate, jobs) in walks {
            let (first, mut next) = (all_walks.len(), None);
            all_walks.resize(first + jobs.len(), StageId::new(0));
            for (place, &job) in (first..all_walks.len()).zip(&jobs).rev() {
                all_walks[place] = *known.entry((job, next)).or_insert_with(|| {
                    stages.push(Stage::new(network, job, next, place as u32, &stages));
                    StageId::new(stages.len() - 1)
                });
                next = Some(all_walks[place]);
            }
            routes.push(Route { id, rate, stage: all_walks[first] });
        }
        let rate = routes.iter().fold(0.0, |sum, route| sum + route.rate);
        Self { routes, stages, walks: all_walks, rate, schedule }
    }

    /// The same routes all day long, as busy as the typical customer finds them.
    pub(in crate::fleet) fn steady(&self) -> Self {
        let squares = |rates: &[f64; 24]| rates.iter().map(|rate| (rate / self.rate).powi(2)).sum::<f64>();
        let factor =
            self.hourly_rates().filter(|_| self.rate > 0.0).map_or(1.0, |rates| squares(rates) / 24.0)
                * self.schedule.daily_crowding().unwrap_or(1.0);
        let schedule = Schedule::steady(self.routes.iter().map(|route| route.rate).collect());
        let mut steady = Self { rate: self.rate * factor, schedule, ..self.clone() };
        steady.routes.iter_mut().for_each(|route| route.rate *= factor);
        steady
    }

    /// The same demand on a network with the same jobs at other costs.
    pub(in crate::fleet) fn on(&self, network: &Network) -> Self {
        let mut stages = Vec::with_capacity(self.stages.len());
        for stage in &self.stages {
            stages.push(Stage::new(network, stage.job, stage.next, stage.place, &stages));
        }
        Self { stages, ..self.clone() }
    }

    /// The routes, which a [`RouteId`](super::ids::RouteId) indexes.
    #[inline]
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The stages, which a [`StageId`] indexes. Each comes after the stage that follows it in a walk.
    #[inline]
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Arrivals per unit of time on all routes. Where demand varies, this is the mean.
    #[inline]
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The same in each hour of the day, unless demand is steady.
    pub fn hourly_rates(&self) -> Option<&[f64; 24]> {
        self.schedule.hourly_rates()
    }

    /// The largest of those rates.
    pub fn peak_rate(&self) -> f64 {
        self.hourly_rates().map_or(self.rate, |rates| rates.iter().copied().fold(0.0, f64::max))
    }

    /// The whole days after which demand repeats, unless it is steady.
    pub fn period(&self) -> Option<Time> {
        self.schedule.period()
    }

    #[inline]
    pub(in crate::fleet) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// The stages from `first` to the end of the walk.
    pub fn walk(&self, first: StageId) -> impl Iterator<Item = StageId> {
        self.ahead(first).iter().copied()
    }

    /// The same as a list.
    #[inline(always)]
    pub fn ahead(&self, first: StageId) -> &[StageId] {
        let Stage { place, walk, .. } = &self.stages[first];
        &self.walks[*place as usize..][..walk.legs as usize]
    }

    /// The stage after so many `legs` from `first`, unless the walk is over by then.
    #[inline(always)]
    pub fn after(&self, first: StageId, legs: u32) -> Option<StageId> {
        self.ahead(first).get(legs as usize).copied()
    }

    /// The sums over at most so many `legs` from `first`, and the node where those end.
    #[inline(always)]
    pub fn span(&self, first: StageId, legs: u32) -> (Span, NodeId) {
        let Stage { walk, end, .. } = self.stages[first];
        let Some(rest) = self.after(first, legs) else { return (walk, end) };
        let Stage { walk: later, node, .. } = self.stages[rest];
        let (time, fuel) = (walk.time - later.time, walk.fuel - later.fuel);
        (Span { legs, time, fuel, reward: walk.reward - later.reward }, node)
    }

    /// The names of the nodes from `first` to the end of the walk.
    pub fn path<'a>(&self, first: StageId, network: &'a Network) -> Vec<&'a str> {
        let later = self.walk(first).map(|stage| self.stages[stage].to);
        std::iter::once(self.stages[first].node)
            .chain(later)
            .map(|node| network.node(node).id.as_str())
            .collect()
    }
}
