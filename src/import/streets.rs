//! The walkable network: the open paths, with their chains merged into sections.

use pathfinding::directed::dijkstra::{DijkstraReachableItem, dijkstra_reach};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashSet;

use super::paths::Paths;
use super::plane::{Place, Point, between, distance};
use crate::Result;
use crate::error::require;
use crate::fleet::Scenario;

/// Lengths are summed in whole millimetres, so that equal walks tie exactly.
pub(super) const PER_METRE: f64 = 1000.0;

/// A node, the node before it, and its distance.
pub(super) type Reached = DijkstraReachableItem<usize, u64>;

/// Why a place has no node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    Far,
    InZone,
    CutOff,
}

#[derive(Debug)]
pub(super) struct Streets {
    pub paths: Paths,
    pub nodes: Vec<Point>,
    /// Two nodes, and the metres between them.
    pub sections: Vec<(usize, usize, f64)>,
    neighbours: Vec<Vec<(usize, u64)>>,
    tree: RTree<GeomWithData<Point, usize>>,
}

/// For each place, the places next to it with the metres to them.
type Links = Vec<Vec<(usize, f64)>>;

impl Streets {
    /// No section is over `longest` metres.
    pub fn new(paths: Paths, longest: f64) -> Result<Self> {
        let (points, chains) = (&paths.points, chains(&links(&paths)));
        let pieces = |chain: &[(usize, f64)]| (chain[chain.len() - 1].1 / longest).ceil().max(1.0);
        let count: f64 = chains.iter().map(|chain| pieces(chain)).sum();
        require!(
            count <= Scenario::MOST_NODES as f64,
            "the map",
            "makes over a million sections of up to {longest:.0} m; cut it down, or raise --section-length"
        );

        let (mut nodes, mut sections) = (Vec::new(), Vec::new());
        let (mut numbers, mut joined) = (vec![None; points.len()], FxHashSet::default());
        let mut add = |point: Point| {
            nodes.push(point);
            nodes.len() - 1
        };
        for chain in &chains {
            let (last, length) = chain[chain.len() - 1];
            let [from, to] =
                [chain[0].0, last].map(|end| *numbers[end].get_or_insert_with(|| add(points[end])));
            // At most one section joins two nodes, so a loop or a second way between them needs nodes of its own.
            let pieces = match pieces(chain) as usize {
                pieces if from == to => pieces.max(3),
                1 if !joined.insert((from.min(to), from.max(to))) => 2,
                pieces => pieces,
            };
            let step = length / pieces as f64;
            let cuts = (1..pieces).map(|nth| add(along(chain, points, nth as f64 * step)));
            let stops: Vec<usize> = [from].into_iter().chain(cuts).chain([to]).collect();
            sections.extend(stops.windows(2).map(|pair| (pair[0], pair[1], step)));
        }
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for &(from, to, metres) in &sections {
            neighbours[from].push((to, (metres * PER_METRE).round().max(1.0) as u64));
            neighbours[to].push((from, (metres * PER_METRE).round().max(1.0) as u64));
        }
        let tree = RTree::bulk_load(
            nodes.iter().zip(0..).map(|(&point, node)| GeomWithData::new(point, node)).collect(),
        );
        Ok(Self { paths, nodes, sections, neighbours, tree })
    }

    /// The length of all sections.
    pub fn metres(&self) -> f64 {
        self.sections.iter().map(|&(.., metres)| metres).sum()
    }

    pub fn nearest(&self, point: Point) -> usize {
        self.tree.nearest_neighbor(point).expect("there are nodes").data
    }

    /// The node nearest to `place` with no zone between them, if that is within so many metres.
    pub fn snap(&self, place: Place, most: f64) -> Result<usize, Miss> {
        let (point, zones) = (self.paths.plane.point(place), &self.paths.zones);
        if zones.contain(point) {
            return Err(Miss::InZone);
        }
        if self.paths.is_lost_near(point, most) {
            return Err(Miss::CutOff);
        }
        let is_near = |node: &usize| distance(point, self.nodes[*node]) <= most;
        let is_clear = |node: &usize| !zones.block(point, self.nodes[*node]);
        let nearest = Some(self.nearest(point)).filter(is_near).ok_or(Miss::Far)?;
        let others = || self.tree.nearest_neighbor_iter(point).map(|node| node.data).take_while(is_near);
        Some(nearest).filter(is_clear).or_else(|| others().find(is_clear)).ok_or(Miss::CutOff)
    }

    /// Every node in order of its distance from `start`, found as it is asked for.
    pub fn outwards(&self, start: usize) -> impl Iterator<Item = Reached> {
        dijkstra_reach(&start, |&node| self.neighbours[node].iter().copied())
    }
}

fn links(paths: &Paths) -> Links {
    let mut links = vec![Vec::new(); paths.points.len()];
    for &(from, to, metres) in &paths.open {
        links[from].push((to, metres));
        links[to].push((from, metres));
    }
    links
}

/// The runs of places from junction to junction, each place with its distance from the first.
fn chains(links: &Links) -> Vec<Vec<(usize, f64)>> {
    let mut is_junction: Vec<bool> = links.iter().map(|links| !matches!(links.len(), 0 | 2)).collect();
    if !is_junction.contains(&true) {
        // A lone ring.
        links.iter().position(|links| !links.is_empty()).inspect(|&first| is_junction[first] = true);
    }
    let (mut chains, mut walked) = (Vec::new(), FxHashSet::default());
    for start in (0..links.len()).filter(|&place| is_junction[place]) {
        for &first in &links[start] {
            if walked.contains(&(start, first.0)) {
                continue;
            }
            let mut chain = vec![(start, 0.0), first];
            while let [.., (before, _), (here, metres)] = chain[..] {
                if is_junction[here] {
                    walked.insert((here, before));
                    break;
                }
                let (next, more) = links[here][usize::from(links[here][0].0 == before)];
                chain.push((next, metres + more));
            }
            chains.push(chain);
        }
    }
    chains
}

/// The point so many metres along a chain.
fn along(chain: &[(usize, f64)], points: &[Point], metres: f64) -> Point {
    let next = chain.partition_point(|&(_, reached)| reached < metres).clamp(1, chain.len() - 1);
    let ((from, start), (to, end)) = (chain[next - 1], chain[next]);
    let share = if end > start { (metres - start) / (end - start) } else { 0.0 };
    between(points[from], points[to], share)
}
