//! Straight flight between any two places, round any no-fly zones.

use std::sync::{Arc, OnceLock};

use super::flight::{Flight, Spot};
use super::node_set::{FAN_OUT, NodeSet, Ranking};
use super::zones::{Outlook, Zones};
use crate::engine::{Time, TimeUnit};
use crate::fleet::model::airspace::{Airspace, Point, distance};
use crate::fleet::model::fuel::Fuel;
use crate::fleet::model::ids::NodeId;

/// The least and the greatest coordinates of some nodes.
type Extent = [Point; 2];

#[derive(Debug)]
pub(in crate::fleet) struct Straight {
    pub airspace: Airspace,
    points: Vec<Point>,
    ticks_per_metre: f64,
    fuel_per_metre: f64,
    pub(super) ranking: Arc<Ranking>,
    /// A k-d tree: the extent behind each bit of each level of a [`NodeSet`].
    pub(super) extents: Vec<Vec<Extent>>,
    zones: Option<Zones>,
    outlooks: Vec<OnceLock<Outlook>>,
}

impl Straight {
    pub fn new(airspace: Airspace, points: Vec<Point>, unit: TimeUnit) -> Self {
        let mut nodes: Vec<NodeId> = (0..points.len()).map(NodeId::new).collect();
        sort_by_halves(&mut nodes, &points);
        let mut extents = vec![nodes.iter().map(|&node| [points[node]; 2]).collect::<Vec<_>>()];
        while let Some(level) = extents.last().filter(|level| level.len() > FAN_OUT) {
            extents
                .push(level.chunks(FAN_OUT).map(|group| extent(group.iter().flatten().copied())).collect());
        }
        Self {
            ticks_per_metre: unit.ticks() / airspace.speed,
            fuel_per_metre: airspace.fuel / airspace.speed,
            ranking: Arc::new(Ranking::new(nodes)),
            extents,
            zones: (!airspace.no_fly.is_empty()).then(|| Zones::new(&airspace.no_fly)),
            outlooks: points.iter().map(|_| OnceLock::new()).collect(),
            points,
            airspace,
        }
    }

    /// The number of a zone that `node` lies in.
    pub fn zone_around(&self, node: NodeId) -> Option<usize> {
        self.zones.as_ref()?.around(self.points[node])
    }

    #[inline(always)]
    pub fn point(&self, spot: Spot) -> Point {
        match spot {
            Spot::Node(node) => self.points[node],
            Spot::Air(point) => point,
        }
    }

    /// `None` if zones shut one off from the other.
    #[inline(always)]
    pub fn flight(&self, from: Spot, to: NodeId) -> Option<Flight> {
        let metres = match self.blocking(from, to) {
            None => distance(self.point(from), self.points[to]),
            Some(zones) => self.detour(zones, from, to)?.0,
        };
        Some(self.over(metres, to))
    }

    /// Shows `pass` each turn of a possible flight and then its end, with the flight up to there.
    #[inline(always)]
    pub fn follow(&self, from: Spot, flight: Flight, mut pass: impl FnMut(Spot, Time, Fuel)) {
        if let Some(zones) = self.blocking(from, flight.node) {
            let (mut at, mut metres) = (self.point(from), 0.0);
            for turn in zones.turns(self.detour(zones, from, flight.node).expect("the flight is possible").1)
            {
                metres += distance(std::mem::replace(&mut at, turn), turn);
                let so_far = self.over(metres, flight.node);
                pass(Spot::Air(turn), so_far.time, so_far.fuel);
            }
        }
        pass(Spot::Node(flight.node), flight.time, flight.fuel);
    }

    /// Shows `visit` the flights between `node` and `among`, mostly nearest first, up to the time that it last
    /// returned.
    #[inline(always)]
    pub fn search(
        &self,
        node: NodeId,
        among: &NodeSet,
        mut limit: Time,
        mut visit: impl FnMut(Flight) -> Time,
    ) {
        self.descend(node, among, (self.extents.len() - 1, 0), &mut limit, &mut visit);
    }

    fn descend(
        &self,
        node: NodeId,
        among: &NodeSet,
        (mut level, mut group): (usize, usize),
        limit: &mut Time,
        visit: &mut impl FnMut(Flight) -> Time,
    ) {
        let mut mask = among.levels[level][group];
        while level > 0 && mask.is_power_of_two() {
            (level, group) = (level - 1, group * FAN_OUT + mask.trailing_zeros() as usize);
            mask = among.levels[level][group];
        }
        let ([x, y], mut children, mut count) = (self.points[node], [(0.0, 0); FAN_OUT], 0);
        while mask != 0 {
            let child = group * FAN_OUT + mask.trailing_zeros() as usize;
            let [low, high] = self.extents[level][child];
            let gap = |low: f64, high: f64, at: f64| {
                if at < low {
                    low - at
                } else if at > high {
                    at - high
                } else {
                    0.0
                }
            };
            let square = gap(low[0], high[0], x).powi(2) + gap(low[1], high[1], y).powi(2);
            let mut place = count;
            while place > 0 && children[place - 1].0 > square {
                children[place] = children[place - 1];
                place -= 1;
            }
            (children[place], count, mask) = ((square, child), count + 1, mask & (mask - 1));
        }
        for &(square, child) in &children[..count] {
            if square * self.ticks_per_metre.powi(2) > (limit.ticks() as f64 + 1.0).powi(2) {
                return;
            }
            if level > 0 {
                self.descend(node, among, (level - 1, child), limit, visit);
            } else if let Some(flight) = self.flight(Spot::Node(node), self.ranking.nodes[child])
                && flight.time <= *limit
            {
                *limit = visit(flight);
            }
        }
    }

    #[inline(always)]
    fn over(&self, metres: f64, to: NodeId) -> Flight {
        Flight::only(
            to,
            Time::nearest(metres * self.ticks_per_metre),
            Fuel::UNIT.scaled(metres * self.fuel_per_metre),
        )
    }

    #[inline(always)]
    fn blocking(&self, from: Spot, to: NodeId) -> Option<&Zones> {
        self.zones.as_ref().filter(|zones| !zones.is_clear(self.point(from), self.points[to]))
    }

    /// Between nodes it is worked out from the lower one, so that both ways agree to the last bit.
    #[inline(never)]
    fn detour(&self, zones: &Zones, from: Spot, to: NodeId) -> Option<(f64, [usize; 2])> {
        let outlook = |node: NodeId| self.outlooks[node].get_or_init(|| zones.outlook(self.points[node]));
        match from {
            Spot::Node(from) if from < to => zones.detour(outlook(from), outlook(to)),
            Spot::Node(from) => {
                zones.detour(outlook(to), outlook(from)).map(|(metres, [a, b])| (metres, [b, a]))
            }
            Spot::Air(point) => zones.detour(&zones.outlook(point), outlook(to)),
        }
    }
}

fn extent(points: impl Iterator<Item = Point>) -> Extent {
    points.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// Splits across the longer side at a power of two, so that each group of a [`NodeSet`] is one cell.
fn sort_by_halves(nodes: &mut [NodeId], points: &[Point]) {
    if nodes.len() > 1 {
        let [low, high] = extent(nodes.iter().map(|&node| points[node]));
        let (axis, half) =
            (usize::from(high[1] - low[1] > high[0] - low[0]), nodes.len().next_power_of_two() / 2);
        nodes.select_nth_unstable_by(half, |&a, &b| {
            points[a][axis].total_cmp(&points[b][axis]).then(a.cmp(&b))
        });
        let (left, right) = nodes.split_at_mut(half);
        sort_by_halves(left, points);
        sort_by_halves(right, points);
    }
}
