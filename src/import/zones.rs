//! No-fly zones on the map's plane.

use std::path::Path;

use geo::bool_ops::FillRule;
use geo::{
    BooleanOps, ConvexHull, Distance, Euclidean, Intersects, Line, LineString, MultiPolygon, OpType, Polygon,
};
use rstar::{AABB, RTree, RTreeObject};

use super::map::read_outlines;
use super::plane::{Place, Plane, Point, distance, to_centimetres};
use crate::error::require;
use crate::fleet::MOST_ZONE_CORNERS;
use crate::store::{grouped, read_text};
use crate::{Error, Result};

/// Paths stay so many metres clear, so that no node is rounded into a zone and a flight fits wherever a walk does.
const CLEARANCE: f64 = 0.1;
/// A zone that is wholly beyond this may be drawn inside out on the plane.
const FAR_SIDE_METRES: f64 = 1.1e7;

#[derive(Debug, Default)]
pub(super) struct Zones {
    /// Those that a walk or a flight could meet.
    near: Vec<Polygon>,
    tree: RTree<Polygon>,
    /// How many others the file has.
    pub far: usize,
}

impl Zones {
    /// The zones of a GeoJSON file that matter to paths through these points.
    pub fn read(path: &Path, plane: &Plane, points: impl Iterator<Item = Point>) -> Result<Self> {
        let all = read_outlines(&read_text(path)?.0, |outline| simple_polygons(outline, plane))
            .map_err(|error| error.within(path.display()))?;
        let on_far_side = all.iter().filter(|parts| parts.is_empty()).count();
        let (near, far) = split_by_need(all.concat(), points);
        Ok(Self { tree: RTree::bulk_load(near.clone()), near, far: far.len() + on_far_side })
    }

    pub fn count(&self) -> usize {
        self.near.len()
    }

    pub fn contain(&self, point: Point) -> bool {
        self.around(point, point).any(|zone| zone.intersects(&geo::Coord::from(point)))
    }

    /// Whether the straight line between two points touches one, or all but does.
    pub fn block(&self, from: Point, to: Point) -> bool {
        self.around(from, to).any(|zone| Euclidean.distance(&Line::new(from, to), zone) <= CLEARANCE)
    }

    /// As `flight.no_fly` has them.
    pub fn outlines(&self) -> Result<Vec<Vec<Point>>> {
        let outlines: Vec<Vec<Point>> = self.near.iter().map(|zone| corners(zone).collect()).collect();
        let count: usize = outlines.iter().map(Vec::len).sum();
        require!(
            count <= MOST_ZONE_CORNERS,
            "--no-fly",
            "the zones on and around the map have {} corners, and the limit is {}; draw them with fewer, or use \
             --follow-paths",
            grouped(count as u64),
            grouped(MOST_ZONE_CORNERS as u64)
        );
        Ok(outlines)
    }

    fn around(&self, from: Point, to: Point) -> impl Iterator<Item = &Polygon> {
        let low = [0, 1].map(|axis| from[axis].min(to[axis]) - CLEARANCE);
        let high = [0, 1].map(|axis| from[axis].max(to[axis]) + CLEARANCE);
        let envelope: <Polygon as RTreeObject>::Envelope = AABB::from_corners(low.into(), high.into());
        self.tree.locate_in_envelope_intersecting(envelope)
    }
}

fn polygon(corners: impl Iterator<Item = Point>) -> Polygon {
    Polygon::new(corners.collect(), Vec::new())
}

fn corners(zone: &Polygon) -> impl Iterator<Item = Point> {
    zone.exterior().coords().skip(1).map(|&corner| corner.into())
}

/// All that an outline encloses, in parts that do not cross themselves. On the Earth's far side there are none.
fn simple_polygons(outline: &[Place], plane: &Plane) -> Result<Vec<Polygon>> {
    let drawn = polygon(outline.iter().map(|&place| plane.point(place)));
    let parts = drawn.boolean_op_with_fill_rule(&MultiPolygon::empty(), OpType::Union, FillRule::NonZero);
    if parts.0.is_empty() {
        return Err(Error::Input(
            "a polygon encloses no area; it needs three corners that are not in line".into(),
        ));
    }
    if corners(&drawn).all(|corner| distance(corner, [0.0; 2]) > FAR_SIDE_METRES) {
        return Ok(Vec::new());
    }
    Ok(parts.iter().map(|part| polygon(corners(part).map(to_centimetres))).collect())
}

/// The zones that matter, and the rest. No shortest flight leaves a convex area whose edge touches no zone, so the
/// area grows from the points until it is one.
fn split_by_need(zones: Vec<Polygon>, points: impl Iterator<Item = Point>) -> (Vec<Polygon>, Vec<Polygon>) {
    let with_margin = |[x, y]: Point| [[x - 1.0, y], [x + 1.0, y], [x, y - 1.0], [x, y + 1.0]];
    let (mut near, mut far) = (Vec::new(), zones);
    let mut inside: Vec<Point> = points.flat_map(with_margin).collect();
    loop {
        let (area, known) = (LineString::from(inside).convex_hull(), near.len());
        near.extend(far.extract_if(.., |zone| area.intersects(&*zone)));
        if near.len() == known {
            return (near, far);
        }
        inside = near[known..].iter().flat_map(corners).flat_map(with_margin).chain(corners(&area)).collect();
    }
}
