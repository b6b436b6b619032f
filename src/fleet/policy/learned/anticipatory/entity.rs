//! UAVs and waiting customers as the network takes them in.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layout::{Layout, nearest, path};
use crate::engine::Time;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, StageId};
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::{Error, Result};

/// What an entity is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind(pub u8);

impl Kind {
    pub const IDLE: Self = Self(0);
    /// Short, typical and long.
    const FLIGHTS: [Self; 3] = [Self(1), Self(2), Self(3)];
    const REFUELLING: Self = Self(4);
    /// Escorts that reach the end of the walk after one, two, three or more legs.
    const FINISHING: [Self; 4] = [Self(5), Self(6), Self(7), Self(8)];
    /// The same for those that run short of fuel.
    const HANDING_OFF: [Self; 4] = [Self(9), Self(10), Self(11), Self(12)];
    /// An escort that does neither in the legs that are foreseen.
    const GOING_ON: Self = Self(13);
    const WAITING: Self = Self(14);
    pub const COUNT: usize = 15;

    /// Free, refuelling, escorting or waiting. The kinds of one group share the weights of a place.
    #[inline(always)]
    fn group(self) -> usize {
        [Self::REFUELLING, Self::FINISHING[0], Self::WAITING].iter().filter(|first| self.0 >= first.0).count()
    }
}

const GROUPS: usize = 4;
const LEGS_FORESEEN: usize = 8;
/// The nodes from which idle UAVs may answer an event.
const EARSHOT: usize = 64;
/// The knots of the table over the room that is left for customers.
const ROOM_KNOTS: usize = 40;

/// A UAV or a waiting customer. Rewards and times are in units of a typical leg's.
///
/// The units take in an escort where it will end if the UAV keeps its customer while fuel lasts. The linear
/// terms take in the leg that it is on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Entity {
    /// Its group with its stage, or else with its node.
    pub place: u32,
    pub node: NodeId,
    pub kind: Kind,
    /// The fuel at that node, or what a customer's walk still takes.
    pub level: u8,
    present_level: u8,
    homeward_level: u8,
    present_place: u32,
    fuel: f32,
    reward_left: f32,
    time_left: f32,
}

/// Turns the UAVs and customers of one scenario into entities.
#[derive(Debug, Clone)]
pub(super) struct Encoder {
    pub sites: Vec<Site>,
    stages: Vec<StageCode>,
    pub levels: usize,
    pub places: usize,
    per_fuel: f32,
    per_tick: f32,
    /// The least times of a flight that is not short, and of one that is long.
    flight_bounds: [Time; 2],
    cap: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Site {
    /// The accumulators that an entity here adds to, each with its ring.
    pub sight: Box<[(u32, u8)]>,
    /// The nodes whose idle UAVs may answer an event here, nearest first.
    pub earshot: Box<[NodeId]>,
    first_place: u32,
    homeward_level: u8,
}

#[derive(Debug, Clone, Copy)]
struct StageCode {
    waiting: Entity,
    /// All but its kind and its fuel.
    escort: Entity,
    reward: f32,
}

impl Encoder {
    /// Fails if the scenario has a node that the layout lacks.
    pub fn new(layout: &Layout, scenario: &Scenario) -> Result<Self> {
        let network = scenario.network();
        let by_id: FxHashMap<&str, u32> = layout.nodes.iter().map(String::as_str).zip(0..).collect();
        let number = |node| {
            let id = network.node(node).id.as_str();
            by_id
                .get(id)
                .copied()
                .ok_or_else(|| Error::Input(format!("was made for a network with no node `{id}`")))
        };
        let numbers = network.nodes().map(number).collect::<Result<Vec<u32>>>()?;
        let mut encoder = Self {
            sites: Vec::new(),
            stages: Vec::new(),
            levels: layout.levels,
            places: GROUPS * layout.nodes.len() + 2 * layout.paths.len(),
            per_fuel: (1.0 / scenario.tank().amount()) as f32,
            per_tick: (1.0 / layout.leg_ticks) as f32,
            flight_bounds: [layout.flight_ticks / 1.4, layout.flight_ticks * 1.4].map(Time::nearest),
            cap: scenario.limits().customers.unwrap_or(layout.cap),
        };
        let site = |(node, &number): (usize, &u32)| Site {
            sight: layout.sights[number as usize].as_slice().into(),
            earshot: nearest(scenario, NodeId::new(node)).take(EARSHOT).map(|way| way.node).collect(),
            first_place: number * GROUPS as u32,
            homeward_level: encoder.gauge(scenario.fuel_to_station(NodeId::new(node))).1,
        };
        encoder.sites = numbers.par_iter().enumerate().map(site).collect();
        encoder.add_stages(layout, scenario, &numbers);
        Ok(encoder)
    }

    fn add_stages(&mut self, layout: &Layout, scenario: &Scenario, numbers: &[u32]) {
        let first_places = (GROUPS as u32 * layout.nodes.len() as u32..).step_by(2);
        let own: FxHashMap<&[u32], u32> = layout.paths.iter().map(Vec::as_slice).zip(first_places).collect();
        for (index, stage) in scenario.demand().stages().iter().enumerate() {
            let nodes: Vec<u32> = path(scenario, StageId::new(index)).map(|node| numbers[node]).collect();
            let later = stage.next.map(|next| self.stages[next].waiting);
            let (reward_later, time_later) =
                later.map_or((0.0, 0.0), |later| (later.reward_left, later.time_left));
            let reward = (stage.reward / layout.reward) as f32;
            let complete = |kind: Kind, node, reward_left| {
                let plain = self.entity(kind, Position { node, fuel: stage.walk.fuel }, stage.cost.time);
                let place =
                    own.get(&nodes[..]).map_or(plain.place, |first| first + u32::from(kind == Kind::WAITING));
                Entity {
                    place,
                    present_place: place,
                    reward_left,
                    time_left: plain.time_left + time_later,
                    ..plain
                }
            };
            self.stages.push(StageCode {
                waiting: complete(Kind::WAITING, stage.node, reward + reward_later),
                escort: complete(Kind::GOING_ON, stage.to, reward_later),
                reward,
            });
        }
    }

    /// A customer who waits at `stage`.
    #[inline(always)]
    pub fn customer(&self, stage: StageId) -> Entity {
        self.stages[stage].waiting
    }

    /// What escorting a customer at `stage` earns.
    #[inline(always)]
    pub fn reward(&self, stage: StageId) -> f32 {
        self.stages[stage].reward
    }

    /// A UAV with no job.
    #[inline(always)]
    pub fn idle(&self, at: Position) -> Entity {
        self.entity(Kind::IDLE, at, Time::ZERO)
    }

    /// A UAV whose `action`, begun with the fuel `before`, ends at `end`.
    #[inline(always)]
    pub fn uav(&self, scenario: &Scenario, action: Action, before: Fuel, end: Position) -> Entity {
        match action {
            Action::Refuel => {
                let refuelling = self.entity(Kind::REFUELLING, end, scenario.refuelling(before).time);
                // Where the time depends on the fuel that is needed, the level tells a top-up from a full charge.
                let level =
                    self.gauge(if scenario.operations().refuel_per_fuel > 0.0 { before } else { end.fuel }).1;
                Entity { level, present_level: level, ..refuelling }
            }
            Action::Fly(job) => {
                let time = scenario.network().job(job).fly.time;
                let class = self.flight_bounds.iter().filter(|&&bound| time >= bound).count();
                self.entity(Kind::FLIGHTS[class], end, time)
            }
            Action::Escort(stage) => self.escort(scenario, stage, end),
            _ => self.idle(end),
        }
    }

    fn escort(&self, scenario: &Scenario, stage: StageId, end: Position) -> Entity {
        let (mut last, mut at, mut kind) = (stage, end, Kind::GOING_ON);
        for leg in 0..LEGS_FORESEEN {
            let next = scenario.stage_after(Action::Escort(last));
            match next.map(|next| (next, scenario.transition(at, Action::Escort(next)))) {
                Some((next, Ok(step))) => (last, at) = (next, step.end),
                stop => {
                    kind = if stop.is_some() { Kind::HANDING_OFF } else { Kind::FINISHING }[leg.min(3)];
                    break;
                }
            }
        }
        let (fuel, present_level) = self.gauge(end.fuel);
        let (place, level) = (self.stages[last].escort.place, self.gauge(at.fuel).1);
        Entity { place, node: at.node, kind, level, present_level, fuel, ..self.stages[stage].escort }
    }

    #[inline(always)]
    fn entity(&self, kind: Kind, at: Position, time: Time) -> Entity {
        let (site, (fuel, level)) = (&self.sites[at.node], self.gauge(at.fuel));
        let place = site.first_place + kind.group() as u32;
        Entity {
            place,
            node: at.node,
            kind,
            level,
            present_level: level,
            homeward_level: site.homeward_level,
            present_place: place,
            fuel: if kind == Kind::WAITING { 0.0 } else { fuel },
            reward_left: 0.0,
            time_left: time.ticks() as f32 * self.per_tick,
        }
    }

    /// Fuel as a share of a tank, and as a level.
    #[inline(always)]
    fn gauge(&self, fuel: Fuel) -> (f32, u8) {
        let share = (fuel.rough_amount() * self.per_fuel).min(1.0);
        (share, (share * (self.levels as i32 - 1) as f32 + 1e-4) as u8)
    }

    /// The row of shared weights that an entity uses.
    #[inline(always)]
    pub fn profile(&self, entity: &Entity) -> usize {
        usize::from(entity.kind.0) * self.levels + usize::from(entity.level)
    }

    /// The linear weights that an entity uses, each with its input.
    #[inline(always)]
    pub fn terms(&self, entity: &Entity) -> [(usize, f32); 8] {
        let [slopes, kinds, profiles, homeward, places, _] = self.term_starts();
        let (group, level, levels) = (entity.kind.group(), usize::from(entity.present_level), self.levels);
        let place = places + entity.present_place as usize * (levels + 1);
        [
            (slopes, entity.reward_left / 2.0),
            (slopes + 1, entity.time_left / 2.0),
            (slopes + 2, 4.0 * entity.fuel),
            (kinds + usize::from(entity.kind.0), 1.0),
            (profiles + self.profile(entity), 0.5),
            (homeward + (group * levels + usize::from(entity.homeward_level)) * levels + level, 0.5),
            (place, 0.5),
            (place + 1 + level, 0.5),
        ]
    }

    /// The linear weights for the room that is left with this many customers, each with its input.
    pub fn room_terms(&self, in_system: u32) -> [(usize, f32); 2] {
        let room = self.cap.saturating_sub(in_system) as f32;
        let knot = (2.0 * (1.0 + room).log2()).min(ROOM_KNOTS as f32 - 2.0);
        [(knot as usize, 1.0 - knot.fract()), (knot as usize + 1, knot.fract())]
    }

    /// How many linear weights there are.
    pub fn term_count(&self) -> usize {
        self.term_starts()[5]
    }

    #[inline(always)]
    fn term_starts(&self) -> [usize; 6] {
        let kinds = ROOM_KNOTS + 3;
        let profiles = kinds + Kind::COUNT;
        let homeward = profiles + Kind::COUNT * self.levels;
        let places = homeward + GROUPS * self.levels * self.levels;
        [ROOM_KNOTS, kinds, profiles, homeward, places, places + self.places * (self.levels + 1)]
    }
}
