//! The paths that can be walked: a map's main component, less what no-fly zones take from it.

use std::collections::BTreeMap;
use std::path::Path;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Line};
use rstar::{PointDistance, RTree};
use serde::Serialize;

use super::map::StreetMap;
use super::plane::{Plane, Point, between, distance};
use super::zones::Zones;
use crate::Result;
use crate::error::require;

/// A segment that touches a zone is closed in pieces of about so many metres, and so stays open up to the zone.
const PIECE: f64 = 1.0;
const MOST_PIECES: f64 = 1000.0;

/// The numbers of two points, and the metres between them.
pub(super) type Segment = (usize, usize, f64);

/// What no-fly zones do to a map.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct NoFlySummary {
    /// How many zones a walk or a flight could meet.
    pub zones: usize,
    /// How many more are too far away to matter, and were left out.
    pub far_zones: usize,
    /// The length of path in the zones.
    pub closed_km: f64,
    /// The length outside them that they cut off from the rest.
    pub cut_off_km: f64,
}

#[derive(Debug)]
pub(super) struct Paths {
    pub plane: Plane,
    pub points: Vec<Point>,
    pub open: Vec<Segment>,
    /// The metres of path that are not joined to the rest, even without zones.
    pub left_out: f64,
    pub zones: Zones,
    pub no_fly: Option<NoFlySummary>,
    /// With zones, each segment of the main component and whether they have taken it.
    fates: RTree<GeomWithData<Line<Point>, bool>>,
}

impl Paths {
    pub fn new(map: &StreetMap, no_fly: Option<&Path>) -> Result<Self> {
        let plane = Plane::around(&map.places);
        let points: Vec<Point> = map.places.par_iter().map(|&place| plane.point(place)).collect();
        let (open, others) = main_component(distinct_segments(map, &points), points.len());
        require!(!open.is_empty(), "the map", "has no lines of any length");
        let (zones, fates, left_out) = (Zones::default(), RTree::new(), metres(&others));
        let paths = Self { plane, points, open, left_out, zones, no_fly: None, fates };
        match no_fly {
            Some(file) => paths.avoiding(file),
            None => Ok(paths),
        }
    }

    /// Whether the path nearest to `point` is within so many metres, and is closed or cut off by zones.
    pub fn is_lost_near(&self, point: Point, most: f64) -> bool {
        let nearest = self.fates.nearest_neighbor(point);
        nearest.is_some_and(|segment| segment.data && segment.distance_2(&point) <= most * most)
    }

    fn avoiding(mut self, file: &Path) -> Result<Self> {
        let ends = self.open.iter().flat_map(|&(from, to, _)| [self.points[from], self.points[to]]);
        self.zones = Zones::read(file, &self.plane, ends)?;
        let (mut clear, touching) = self.split_by_zones(&self.open);
        let pieces: Vec<Segment> = touching.into_iter().flat_map(|segment| self.cut_up(segment)).collect();
        let (stubs, closed) = self.split_by_zones(&pieces);
        clear.extend(stubs);
        let (open, cut_off) = main_component(clear, self.points.len());
        require!(
            !open.is_empty(),
            file.display(),
            "its zones close every path of the map; a hole is no-fly too"
        );
        let fates =
            [(&open, false), (&closed, true), (&cut_off, true)].into_iter().flat_map(|(all, is_lost)| {
                let line = |&(from, to, _): &Segment| Line::new(self.points[from], self.points[to]);
                let has_length = |line: &Line<Point>| line.from != line.to;
                all.iter().map(line).filter(has_length).map(move |line| GeomWithData::new(line, is_lost))
            });
        let summary = NoFlySummary {
            zones: self.zones.count(),
            far_zones: self.zones.far,
            closed_km: metres(&closed) / 1000.0,
            cut_off_km: metres(&cut_off) / 1000.0,
        };
        Ok(Self { fates: RTree::bulk_load(fates.collect()), open, no_fly: Some(summary), ..self })
    }

    /// Those that are clear of zones, and the rest.
    fn split_by_zones(&self, segments: &[Segment]) -> (Vec<Segment>, Vec<Segment>) {
        segments.par_iter().partition(|&&(from, to, _)| !self.zones.block(self.points[from], self.points[to]))
    }

    fn cut_up(&mut self, (from, to, metres): Segment) -> Vec<Segment> {
        let (count, first) = ((metres / PIECE).ceil().clamp(1.0, MOST_PIECES), self.points.len());
        let (start, end) = (self.points[from], self.points[to]);
        self.points.extend((1..count as usize).map(|nth| between(start, end, nth as f64 / count)));
        let stops: Vec<usize> = [from].into_iter().chain(first..self.points.len()).chain([to]).collect();
        stops.windows(2).map(|pair| (pair[0], pair[1], metres / count)).collect()
    }
}

fn metres(segments: &[Segment]) -> f64 {
    segments.iter().fold(0.0, |sum, &(.., metres)| sum + metres)
}

/// The shortest segment between each two places.
fn distinct_segments(map: &StreetMap, points: &[Point]) -> Vec<Segment> {
    let mut segments = BTreeMap::new();
    for &(from, to, stated) in map.segments.iter().filter(|(from, to, _)| from != to) {
        let metres = distance(points[from], points[to]).max(stated.unwrap_or(0.0));
        let known = segments.entry((from.min(to), from.max(to))).or_insert(metres);
        *known = metres.min(*known);
    }
    segments.into_iter().map(|((from, to), metres)| (from, to, metres)).collect()
}

/// The segments of the component with the most path, and all others.
fn main_component(segments: Vec<Segment>, points: usize) -> (Vec<Segment>, Vec<Segment>) {
    let mut parts = UnionFind::new(points);
    for &(from, to, _) in &segments {
        parts.union(from, to);
    }
    let (parts, mut lengths) = (parts.into_labeling(), vec![0.0; points]);
    segments.iter().for_each(|&(from, _, metres)| lengths[parts[from]] += metres);
    let main = (0..points).max_by(|&a, &b| f64::total_cmp(&lengths[a], &lengths[b]));
    segments.into_iter().partition(|&(from, ..)| Some(parts[from]) == main)
}
