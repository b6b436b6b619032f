//! Shares out the error of a state, so that a weight answers mainly for what happens near it.
//!
//! What happens far off has little to do with a weight, and would add noise in proportion to the fleet.

use nalgebra::{Matrix2, Vector2};

use super::layout::{Layout, nearest};
use crate::fleet::model::ids::NodeId;
use crate::fleet::scenario::action::Action;
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::view::View;

/// A district answers in full for half this many nearest nodes, and less and less for the rest. Training
/// fails if that is not well beyond what a node sees.
const WINDOW: usize = 200;
/// The share of the whole state's error that goes to every district.
const COMMON_SHARE: f32 = 0.15;
/// The weight of earlier batches in the prices of a UAV and a customer.
const PRICE_MEMORY: f32 = 0.3;

/// The network in districts, one about each hub. A small network is one district.
pub(super) struct Districts {
    /// The district of each accumulator, and so of each node.
    of: Vec<u32>,
    /// For each district, those that it answers for, each with a share.
    windows: Vec<Vec<(usize, f32)>>,
}

/// What goes on in one district in one state. Rewards and times are in units of a typical leg's.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ledger {
    /// The rate at which its events bring reward and value.
    pub drift: f32,
    /// Its UAVs, and its customers beyond an even share.
    stock: Vector2<f32>,
}

impl Ledger {
    fn add(&mut self, other: &Self, factor: f32) {
        self.drift += factor * other.drift;
        self.stock += factor * other.stock;
    }
}

/// By how much a state's value should rise.
pub(super) struct Errors {
    pub whole: f32,
    /// The part that each district answers for.
    pub near: Vec<f32>,
}

/// The sums of a least-squares fit of drift to stock.
///
/// A district that holds more UAVs or customers earns more at the others' expense, which is no error.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prices {
    squares: Matrix2<f32>,
    products: Vector2<f32>,
}

impl Districts {
    /// `layout` must be that of `scenario`.
    pub fn new(layout: &Layout, scenario: &Scenario) -> Self {
        let hubs = || layout.hubs.iter().map(|&hub| NodeId::new(hub as usize));
        if hubs().all(|hub| nearest(scenario, hub).count() < WINDOW) {
            return Self { of: vec![0; layout.accumulators()], windows: vec![vec![(0, 1.0)]] };
        }
        let nodes = layout.nodes.len() as u32;
        let nearest_hub =
            |sight: &Vec<(u32, u8)>| sight.iter().find_map(|&(seen, _)| seen.checked_sub(nodes));
        let of_nodes =
            layout.sights.iter().map(|sight| nearest_hub(sight).expect("a node sees the hub that covers it"));
        let of: Vec<u32> = of_nodes.chain(0..layout.hubs.len() as u32).collect();
        let window = |hub| {
            let near = nearest(scenario, hub).take(WINDOW).enumerate();
            near.map(|(rank, way)| (way.node, of[way.node] as usize, 2.0 - 2.0 * rank as f32 / WINDOW as f32))
                .filter(|&(node, district, _)| layout.hubs[district] as usize == node.index())
                .map(|(_, district, share)| (district, share.min(1.0)))
                .collect()
        };
        Self { windows: hubs().map(window).collect(), of }
    }

    /// The district of an accumulator, or of the node with that number.
    #[inline(always)]
    pub fn of(&self, accumulator: usize) -> usize {
        self.of[accumulator] as usize
    }

    /// Opens each district's ledger for a state, with the cost of those who wait there.
    pub fn open(&self, ledgers: &mut Vec<Ledger>, view: &View, waiting_cost: f32) {
        let even_share = view.in_system() as f32 / self.windows.len() as f32;
        ledgers.clear();
        ledgers.resize(self.windows.len(), Ledger { drift: 0.0, stock: Vector2::new(0.0, -even_share) });
        for uav in view.uavs() {
            let escorts = matches!(uav.action, Action::Escort(_));
            ledgers[self.of(uav.position.node.index())].stock += Vector2::new(1.0, escorts.into());
        }
        for &node in view.nodes_with_customers() {
            let each = Ledger { drift: -waiting_cost, stock: Vector2::y() };
            ledgers[self.of(node.index())].add(&each, view.waiting_at(node) as f32);
        }
    }

    /// From each state's ledgers and the time for which it stands: its drift less the batch's, over that time.
    pub fn errors(&self, states: &[(&[Ledger], f32)], prices: &mut Prices) -> Vec<Errors> {
        let all_spans: f32 = states.iter().map(|&(_, span)| span).sum();
        let mut usual = vec![Ledger::default(); self.windows.len()];
        for &(ledgers, span) in states {
            usual.iter_mut().zip(ledgers).for_each(|(usual, ledger)| usual.add(ledger, span / all_spans));
        }
        *prices = Prices { squares: prices.squares * PRICE_MEMORY, products: prices.products * PRICE_MEMORY };
        let excess = |&(ledgers, span): &(&[Ledger], f32)| {
            let mut own = ledgers.to_vec();
            own.iter_mut().zip(&usual).for_each(|(own, usual)| own.add(usual, -1.0));
            let mut near = vec![Ledger::default(); own.len()];
            for (sum, window) in near.iter_mut().zip(&self.windows) {
                window.iter().for_each(|&(other, share)| sum.add(&own[other], share));
                prices.squares += span * sum.stock * sum.stock.transpose();
                prices.products += span * sum.drift * sum.stock;
            }
            (own.iter().map(|own| own.drift).sum(), near, span)
        };
        let excesses: Vec<(f32, Vec<Ledger>, f32)> = states.iter().map(excess).collect();
        let inverse =
            (prices.squares + Matrix2::from_diagonal_element(0.01)).try_inverse().unwrap_or_default();
        let price = inverse * prices.products;
        let errors = |(whole, near, span): (f32, Vec<Ledger>, f32)| {
            let error = |near: &Ledger| {
                (1.0 - COMMON_SHARE) * (near.drift - price.dot(&near.stock)) + COMMON_SHARE * whole
            };
            Errors { whole: whole * span, near: near.iter().map(|near| error(near) * span).collect() }
        };
        excesses.into_iter().map(errors).collect()
    }
}
