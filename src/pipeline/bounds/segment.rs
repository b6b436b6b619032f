//! One segment's problem, with a robot of its own that pays a price for each action at each time and place.
//!
//! Away from the segment the robot learns nothing, so it may as well settle when to come back as it leaves.
//! The cheapest way back at each time is found for all those times at once, eight to a vector. Every minimum
//! is a soft one, which is never above the true one and has a gradient.

use wide::f32x8;

use super::alone::Alone;
use crate::pipeline::belief::Action;
use crate::pipeline::forecast::Origin;
use crate::pipeline::model::Pipeline;

const LANES: usize = 8;
/// The price of a way that does not exist.
const NO_WAY: f32 = 1e30;

/// The working space for one segment after another. Prices are by time, then place, then action.
pub(super) struct SegmentProblem<'a> {
    pipeline: &'a Pipeline,
    alone: &'a Alone,
    /// Prices end here, and the robot is then taken to be wherever it is wanted.
    horizon: usize,
    vectors: usize,
    /// By time, place and time of return: the price of the way back, and later the chance of being on it.
    ways: Vec<f32x8>,
    /// The same, for the share that each action takes.
    shares: Vec<[f32x8; 3]>,
    /// By time and level seen: the best prices plus change from the cost of neglect, and the chance of that.
    values: Vec<f64>,
    visits: Vec<f64>,
    /// For each time and level and then for the start, the share of each action and time of return.
    plans: Vec<Vec<(Option<Action>, usize, f64)>>,
}

impl<'a> SegmentProblem<'a> {
    pub fn new(pipeline: &'a Pipeline, alone: &'a Alone, horizon: usize) -> Self {
        let (vectors, levels) = ((horizon + 1).div_ceil(LANES), pipeline.levels());
        let cells = (horizon + 1) * pipeline.segments() * vectors;
        Self {
            pipeline,
            alone,
            horizon,
            vectors,
            ways: vec![f32x8::ZERO; cells],
            shares: vec![[f32x8::ZERO; 3]; cells],
            values: vec![0.0; (horizon + 1) * levels],
            visits: vec![0.0; (horizon + 1) * levels],
            plans: vec![Vec::new(); horizon * levels + 1],
        }
    }

    /// The segment's soft best cost, prices included. `uses` gets the chance that each price is paid.
    pub fn solve(&mut self, segment: usize, prices: &[f32], softness: f64, uses: &mut [f32]) -> f64 {
        self.find_ways(segment, prices, softness as f32);
        let (pipeline, levels) = (self.pipeline, self.pipeline.levels());
        let tail = pipeline.discount().powi(self.horizon as i32);
        for (value, change) in self.values[self.horizon * levels..].iter_mut().zip(&self.alone.changes) {
            *value = tail * change;
        }
        for (time, level) in
            (0..self.horizon).rev().flat_map(|time| (0..levels).map(move |level| (time, level)))
        {
            let mut plan = std::mem::take(&mut self.plans[time * levels + level]);
            plan.clear();
            let neglect = |level| pipeline.forecast(Origin::seen(level), 1).neglect_cost();
            for action in Action::ALL {
                let after = if action == Action::Fix { 0 } else { level };
                let price = f64::from(prices[self.price(time, segment, action)]);
                let paid =
                    price + pipeline.discount().powi(time as i32 + 1) * (neglect(after) - neglect(level));
                let returns = self.returns(
                    time + 1,
                    action.destination(segment, pipeline.segments()),
                    Origin::seen(after),
                    time,
                );
                plan.extend(returns.map(|(back, cost)| (Some(action), back, paid + cost)));
            }
            self.values[time * levels + level] = soften(&mut plan, softness);
            self.plans[time * levels + level] = plan;
        }
        let prior = pipeline.priors()[segment];
        let mut first: Vec<_> =
            self.returns(0, pipeline.start(), prior, 0).map(|(back, cost)| (None, back, cost)).collect();
        let best = soften(&mut first, softness);
        self.plans[self.horizon * levels] = first;
        self.count_uses(segment, uses);
        pipeline.forecast(prior, 0).neglect_cost() + best
    }

    fn cell(&self, time: usize, place: usize) -> usize {
        (time * self.pipeline.segments() + place) * self.vectors
    }

    fn price(&self, time: usize, place: usize, action: Action) -> usize {
        (time * self.pipeline.segments() + place) * 3 + action as usize
    }

    /// The places other than `segment` at which the robot can be at `time`, each with its first vector that
    /// holds a time at which it can be back.
    fn away(&self, segment: usize, time: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (start, horizon) = (self.pipeline.start(), self.horizon);
        let places = start.saturating_sub(time)..self.pipeline.segments().min(start + time + 1);
        places
            .filter(move |&place| place != segment)
            .map(move |place| (place, (time + place.abs_diff(segment)).min(horizon) / LANES))
    }

    fn find_ways(&mut self, segment: usize, prices: &[f32], softness: f32) {
        let (segments, sharpness) = (self.pipeline.segments(), f32x8::splat(softness.recip()));
        self.ways.fill(f32x8::splat(NO_WAY));
        for (time, place) in (0..self.horizon)
            .map(|time| (time, segment))
            .chain((0..segments).map(|place| (self.horizon, place)))
        {
            let cell = self.cell(time, place);
            bytemuck::cast_slice_mut::<_, f32>(&mut self.ways[cell..])[time] = 0.0;
        }
        for time in (0..self.horizon).rev() {
            for (place, first) in self.away(segment, time) {
                let cell = self.cell(time, place);
                let next = Action::ALL.map(|action| self.cell(time + 1, action.destination(place, segments)));
                let paid = Action::ALL.map(|action| f32x8::splat(prices[self.price(time, place, action)]));
                for vector in first..self.vectors {
                    let costs = [0, 1, 2].map(|action| paid[action] + self.ways[next[action] + vector]);
                    let least = costs[0].fast_min(costs[1]).fast_min(costs[2]);
                    // Weights are floored, since numbers near underflow are slow.
                    let weights =
                        costs.map(|cost| ((least - cost) * sharpness).fast_max(f32x8::splat(-25.0)).exp());
                    let sum = weights[0] + weights[1] + weights[2];
                    self.ways[cell + vector] = least - f32x8::splat(softness) * sum.ln();
                    let scale = f32x8::ONE / sum;
                    self.shares[cell + vector] = weights.map(|weight| weight * scale);
                }
            }
        }
    }

    /// Each time at which a robot at `place` at `time` can be back, with the price of the way and the value of
    /// what it then sees, if it last knew `origin` at the time `known`.
    fn returns(
        &self,
        time: usize,
        place: usize,
        origin: Origin,
        known: usize,
    ) -> impl Iterator<Item = (usize, f64)> {
        let (ways, levels): (&[f32], _) =
            (bytemuck::cast_slice(&self.ways[self.cell(time, place)..]), self.pipeline.levels());
        (time..=self.horizon).filter(|&back| ways[back] < NO_WAY / 2.0).map(move |back| {
            let seen = self.pipeline.forecast(origin, (back - known) as u32);
            (back, f64::from(ways[back]) + seen.mean(&self.values[back * levels..]))
        })
    }

    /// Follows the shares forwards in time.
    fn count_uses(&mut self, segment: usize, uses: &mut [f32]) {
        let (segments, levels) = (self.pipeline.segments(), self.pipeline.levels());
        uses.fill(0.0);
        self.ways.fill(f32x8::ZERO);
        self.visits.fill(0.0);
        self.set_out(segment, self.horizon * levels, 1.0, uses);
        for time in 0..self.horizon {
            for plan in time * levels..(time + 1) * levels {
                self.set_out(segment, plan, self.visits[plan], uses);
            }
            for (place, first) in self.away(segment, time) {
                let cell = self.cell(time, place);
                for action in Action::ALL {
                    let (next, mut sum) =
                        (self.cell(time + 1, action.destination(place, segments)), f32x8::ZERO);
                    for vector in first..self.vectors {
                        let flow = (self.ways[cell + vector] * self.shares[cell + vector][action as usize])
                            .fast_max(f32x8::splat(1e-20));
                        self.ways[next + vector] += flow;
                        sum += flow;
                    }
                    uses[self.price(time, place, action)] = sum.reduce_add();
                }
            }
        }
    }

    /// Sends the `chance` of coming to a plan on its ways.
    fn set_out(&mut self, segment: usize, plan: usize, chance: f64, uses: &mut [f32]) {
        let (pipeline, levels) = (self.pipeline, self.pipeline.levels());
        let (time, level) = (plan / levels, plan % levels);
        for index in 0..self.plans[plan].len() {
            let (action, back, share) = self.plans[plan][index];
            let flow = chance * share;
            if flow < 1e-12 {
                continue;
            }
            let (cell, seen) = match action {
                None => (
                    self.cell(0, pipeline.start()),
                    pipeline.forecast(pipeline.priors()[segment], back as u32),
                ),
                Some(action) => {
                    uses[self.price(time, segment, action)] += flow as f32;
                    let origin = Origin::seen(if action == Action::Fix { 0 } else { level });
                    (
                        self.cell(time + 1, action.destination(segment, pipeline.segments())),
                        pipeline.forecast(origin, (back - time) as u32),
                    )
                }
            };
            bytemuck::cast_slice_mut::<_, f32>(&mut self.ways[cell..])[back] += flow as f32;
            self.visits[back * levels..]
                .iter_mut()
                .zip(seen.chances())
                .for_each(|(visits, chance)| *visits += flow * chance);
        }
    }
}

/// The soft minimum of the costs, which are replaced by their shares in it.
fn soften(plan: &mut Vec<(Option<Action>, usize, f64)>, softness: f64) -> f64 {
    const NO_SHARE: f64 = 25.0;
    let least = plan.iter().map(|&(.., cost)| cost).fold(f64::INFINITY, f64::min);
    plan.retain(|&(.., cost)| cost - least < NO_SHARE * softness);
    plan.iter_mut().for_each(|(.., cost)| *cost = ((least - *cost) / softness).exp());
    let sum: f64 = plan.iter().map(|&(.., weight)| weight).sum();
    plan.iter_mut().for_each(|(.., weight)| *weight /= sum);
    least - softness * sum.ln()
}
