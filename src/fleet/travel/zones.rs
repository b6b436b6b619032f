//! The shortest ways round no-fly zones, on the graph of the tangents between their corners.

use std::sync::OnceLock;

use geo::{Intersects, Line, LineString, Polygon, Winding};
use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;
use rayon::prelude::*;
use rstar::{RTree, RTreeObject, primitives};

use crate::fleet::model::airspace::{Point, distance};

/// Flights pass a corner this many metres outside it, so that touching a zone can count as entering it.
const CLEARANCE: f64 = 0.01;

#[derive(Debug)]
pub(super) struct Zones {
    polygons: Vec<Polygon>,
    walls: RTree<primitives::Line<Point>>,
    corners: Vec<Corner>,
    tangents: UnGraph<(), f64>,
    /// The metres from each corner to every other.
    between: Vec<OnceLock<Box<[f64]>>>,
}

/// Where a flight can turn round a zone.
#[derive(Debug)]
struct Corner {
    point: Point,
    /// The zone's vertices on either side.
    neighbours: [Point; 2],
}

/// The corners that a shortest way from some point can turn at first, each with the metres to it.
pub(super) type Outlook = Box<[(usize, f64)]>;

/// Above 0 if `point` is to the left of the line from `from` to `to`.
fn side(from: Point, to: Point, point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

impl Corner {
    /// `None` unless the vertices, which run counter-clockwise, turn left at `at`.
    fn new([before, at, after]: [Point; 3]) -> Option<Self> {
        let normal =
            |from: Point, to: Point| [to[1] - from[1], from[0] - to[0]].map(|part| part / distance(from, to));
        let ([a, b], [c, d]) = (normal(before, at), normal(at, after));
        let scale = CLEARANCE / distance([a + c, b + d], [0.0; 2]);
        let point = [at[0] + (a + c) * scale, at[1] + (b + d) * scale];
        (side(before, at, after) > 0.0).then_some(Self { point, neighbours: [before, after] })
    }

    fn is_tangent_from(&self, point: Point) -> bool {
        let [before, after] = self.neighbours.map(|neighbour| {
            let offset = side(point, self.point, neighbour);
            if offset.abs() <= 2.0 * CLEARANCE * distance(self.point, neighbour) { 0.0 } else { offset }
        });
        before * after >= 0.0
    }
}

impl Zones {
    pub fn new(outlines: &[Vec<Point>]) -> Self {
        let (mut polygons, mut walls, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for outline in outlines {
            let mut ring = LineString::from(outline.clone());
            ring.close();
            ring.0.dedup();
            ring.make_ccw_winding();
            let vertices: Vec<Point> = ring.coords().skip(1).map(|vertex| [vertex.x, vertex.y]).collect();
            for index in 0..vertices.len() {
                let three = [0, 1, 2].map(|step| vertices[(index + step) % vertices.len()]);
                walls.push(primitives::Line::new(three[0], three[1]));
                corners.extend(Corner::new(three));
            }
            polygons.push(Polygon::new(ring, Vec::new()));
        }
        let between = corners.iter().map(|_| OnceLock::new()).collect();
        let mut zones =
            Self { polygons, walls: RTree::bulk_load(walls), corners, tangents: UnGraph::default(), between };
        let later_tangents = |from: usize| {
            let (zones, corner) = (&zones, &zones.corners[from]);
            let is_wanted = move |to: usize| to > from && corner.is_tangent_from(zones.corners[to].point);
            zones.seen_from(corner.point, is_wanted).map(move |(to, metres)| (from as u32, to as u32, metres))
        };
        let tangents: Vec<_> =
            (0..zones.corners.len()).into_par_iter().flat_map_iter(later_tangents).collect();
        for _ in &zones.corners {
            zones.tangents.add_node(());
        }
        zones.tangents.extend_with_edges(tangents);
        zones
    }

    /// The number of a zone that has `point` in it or on its edge.
    pub fn around(&self, point: Point) -> Option<usize> {
        self.polygons.iter().position(|polygon| polygon.intersects(&geo::Coord::from(point)))
    }

    /// Whether the straight line between two points outside the zones touches none.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let (line, envelope) = (Line::new(from, to), primitives::Line::new(from, to).envelope());
        !self
            .walls
            .locate_in_envelope_intersecting(envelope)
            .any(|wall| line.intersects(&Line::new(wall.from, wall.to)))
    }

    pub fn outlook(&self, point: Point) -> Outlook {
        self.seen_from(point, |_| true).collect()
    }

    fn seen_from(
        &self,
        point: Point,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, f64)> {
        let is_seen = move |&(index, corner): &(usize, &Corner)| {
            is_wanted(index) && corner.is_tangent_from(point) && self.is_clear(point, corner.point)
        };
        self.corners
            .iter()
            .enumerate()
            .filter(is_seen)
            .map(move |(index, corner)| (index, distance(point, corner.point)))
    }

    /// The metres of the shortest way between two points that do not see each other, and its first and last corner.
    pub fn detour(&self, from: &Outlook, to: &Outlook) -> Option<(f64, [usize; 2])> {
        let ways = to.iter().flat_map(|&(last, end)| {
            let between = self.metres_to(last);
            from.iter().map(move |&(first, start)| (start + between[first] + end, [first, last]))
        });
        ways.filter(|(metres, _)| metres.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The corners of a [`detour`](Self::detour), in order.
    pub fn turns(&self, [first, last]: [usize; 2]) -> impl Iterator<Item = Point> {
        let left = self.metres_to(last);
        let onward = move |&corner: &usize| {
            let next = self
                .tangents
                .edges(NodeIndex::new(corner))
                .map(|edge| (edge.target().index(), edge.weight()));
            let nearer = next.filter(|&(next, _)| left[next] < left[corner]);
            nearer.min_by(|a, b| (left[a.0] + a.1).total_cmp(&(left[b.0] + b.1))).map(|(next, _)| next)
        };
        std::iter::successors(Some(first), onward).map(|corner| self.corners[corner].point)
    }

    fn metres_to(&self, corner: usize) -> &[f64] {
        self.between[corner].get_or_init(|| {
            let found = dijkstra(&self.tangents, NodeIndex::new(corner), None, |edge| *edge.weight());
            self.tangents
                .node_indices()
                .map(|other| found.get(&other).copied().unwrap_or(f64::INFINITY))
                .collect()
        })
    }
}
