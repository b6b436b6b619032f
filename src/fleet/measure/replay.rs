//! A stretch of one replication, recorded to be played back.

use serde::{Deserialize, Serialize};

use crate::engine::Time;
use crate::fleet::model::airspace::Point;
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::{NodeId, RouteId, StageId, UavId};
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::observer::Observer;
use crate::fleet::simulation::queues::Customer;
use crate::fleet::simulation::uav::Activity;
use crate::fleet::simulation::view::View;
use crate::fleet::travel::flight::Spot;

/// Times are whole parts of the stretch, of which it has this many.
const PARTS: f64 = 1e6;

/// What happened in a stretch of the measured horizon. Each list is in order of time.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// In the scenario's unit.
    length: f64,
    parts: f64,
    moves: Vec<Move>,
    /// Places in the air, which are numbered on from the last node.
    points: Vec<Point>,
    /// Time, node, and how many wait there from then on.
    queues: Vec<(i64, usize, u32)>,
    /// Time and node.
    turned_away: Vec<(i64, usize)>,
}

/// Time, UAV, kind of activity, its first place and its last, the percent of a tank after it, and the customer's
/// number. A move is straight, and lasts until the UAV's next.
type Move = (i64, usize, usize, usize, usize, u8, Option<u64>);

pub(super) struct Recorder {
    replay: Replay,
    start: Time,
    length: Time,
    uavs: usize,
}

impl Recorder {
    /// For long enough to see each UAV fill its tank a few times, but at most `longest`. It begins with the
    /// busiest hour if it can then end within twice `longest` of `earliest`, and otherwise at `earliest`.
    pub fn new(scenario: &Scenario, earliest: Time, longest: Time) -> Self {
        let (demand, legs) = (scenario.demand(), (40.0 * scenario.uavs() as f64).clamp(120.0, 2400.0));
        let pace = scenario.offered(|_| 1.0) * demand.peak_rate() / demand.rate().max(f64::MIN_POSITIVE);
        let length = scenario.time_unit().time(legs / pace).min(longest);
        let is_peak =
            |time: &Time| demand.hourly_rates().is_none_or(|rates| rates[time.hour()] == demand.peak_rate());
        let hours = (0..24).map(|hours| earliest + Time::HOUR.times(hours));
        let start = hours
            .take_while(|&time| time + length <= earliest + longest + longest)
            .find(is_peak)
            .unwrap_or(earliest);
        Self {
            replay: Replay { length: scenario.time_unit().amount(length), parts: PARTS, ..Replay::default() },
            start,
            length,
            uavs: scenario.uavs(),
        }
    }

    /// Whether there is room for more. A policy that flies very short sections to and fro would fill any file.
    pub fn has_room(&self) -> bool {
        self.replay.moves.len() < 20_000 + self.uavs
    }

    pub fn start(&self) -> Time {
        self.start
    }

    pub fn end(&self) -> Time {
        self.start + self.length
    }

    /// Notes who waits at the start.
    pub fn begin(&mut self, view: &View) {
        view.nodes_with_customers().iter().for_each(|&node| self.note_queue(view, node, 0));
    }

    /// The replay, which ends at `end`, with the orders that are then under way.
    pub fn finish(mut self, view: &View, end: Time) -> Replay {
        (0..self.uavs).for_each(|uav| self.note_moves(view, UavId::new(uav), Time::NEVER));
        self.replay.moves.sort_by_key(|&(time, ..)| time);
        let share = (end - self.start).ticks() as f64 / self.length.ticks().max(1) as f64;
        Replay { length: self.replay.length * share, parts: PARTS * share, ..self.replay }
    }

    fn part(&self, time: Time) -> i64 {
        ((time - self.start).ticks() as f64 / self.length.ticks().max(1) as f64 * PARTS) as i64
    }

    fn note_queue(&mut self, view: &View, node: NodeId, more: u32) {
        self.replay.queues.push((self.part(view.now()), node.index(), view.waiting_at(node) + more));
    }

    /// Notes the present activity of `id`, which is cut short if it would go on beyond `until`.
    #[inline(never)]
    fn note_moves(&mut self, view: &View, id: UavId, until: Time) {
        let (scenario, uav) = (view.scenario(), &view.uavs()[id]);
        let (stages, end) = (scenario.demand().stages(), Spot::Node(uav.position.node));
        let is_cut = until < uav.ends() && !uav.is_idle();
        let cut =
            view.departure(id).filter(|_| is_cut).map(|from| (from.spot, until + from.delay, from.fuel));
        let course = view.courses[id]
            .iter()
            .filter(|point| uav.activity.is_aloft() && !uav.is_idle() && point.time <= until);
        let mut places: Vec<(Spot, Time, Fuel)> =
            course.map(|point| (point.spot, point.time, point.fuel)).collect();
        let first = match (uav.action, uav.action.escorted()) {
            (Action::Fly(job), _) => Spot::Node(scenario.network().job(job).from),
            (_, Some((stage, legs))) => {
                if places.is_empty() {
                    let (whole, _) = scenario.demand().span(stage, legs);
                    places.extend((1..legs).map(|legs| {
                        let (part, node) = scenario.demand().span(stage, legs);
                        let share = part.time.ticks() as f64 / whole.time.ticks() as f64;
                        let burnt = (uav.fuel_before - uav.position.fuel).scaled(share);
                        (
                            Spot::Node(node),
                            uav.since + (uav.ends() - uav.since).scaled(share),
                            uav.fuel_before - burnt,
                        )
                    }));
                }
                Spot::Node(stages[stage].node)
            }
            _ => places.first().map_or(end, |&(spot, ..)| spot),
        };
        let is_docking =
            uav.activity == Activity::Flying && matches!(uav.action, Action::Refuel | Action::RefuelAt(_));
        let fuel = match uav.activity {
            Activity::Queueing => uav.fuel_before,
            _ if is_docking => view.fuel_on_docking(id),
            _ => uav.position.fuel,
        };
        places.push(cut.unwrap_or((end, uav.ends(), fuel)));
        let kind = match uav.activity {
            Activity::Escorting => 0,
            Activity::Flying => 1,
            Activity::Refuelling | Activity::Queueing => 2,
            Activity::Hovering | Activity::Resting => 3,
        };
        let (customer, mut from) =
            (view.escorted_by(id).map(|customer| customer.number), (self.number(scenario, first), uav.since));
        for (spot, time, fuel) in places {
            let (to, percent) = (
                self.number(scenario, spot),
                (100.0 * fuel.amount() / scenario.tank().amount()).round() as u8,
            );
            if time > from.1 && time > self.start {
                self.replay.moves.push((self.part(from.1), id.index(), kind, from.0, to, percent, customer));
            }
            from = (to, time);
        }
    }

    fn number(&mut self, scenario: &Scenario, spot: Spot) -> usize {
        let point = match spot {
            Spot::Node(node) => return node.index(),
            Spot::Air(point) => point.map(f64::round),
        };
        self.replay.points.push(point);
        scenario.network().nodes().len() + self.replay.points.len() - 1
    }
}

impl Observer for Recorder {
    fn activity_ends(&mut self, view: &View, uav: UavId) {
        if view.uavs()[uav].since < view.now() {
            self.note_moves(view, uav, view.now());
        }
    }

    fn turned_away(&mut self, view: &View, _: u64, route: RouteId) {
        let demand = view.scenario().demand();
        self.replay
            .turned_away
            .push((self.part(view.now()), demand.stages()[demand.routes()[route].stage].node.index()));
    }

    fn wait_begins(&mut self, view: &View, _: &Customer, stage: StageId) {
        self.note_queue(view, view.scenario().demand().stages()[stage].node, 1);
    }

    fn wait_ends(&mut self, view: &View, _: &Customer, stage: StageId, _: Option<(UavId, Time)>) {
        self.note_queue(view, view.scenario().demand().stages()[stage].node, 0);
    }
}
