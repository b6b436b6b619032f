//! The robot's exact belief, and the rules by which it changes.

use serde::{Deserialize, Serialize};

use super::forecast::{Forecast, Origin};
use super::model::Pipeline;

/// What the robot does in a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Step to the segment below, or stay at the end.
    Left,
    /// Step to the segment above, or stay at the end.
    Right,
    /// Set this segment's level to 0.
    Fix,
}

impl Action {
    /// Every action. `action as usize` is its place here.
    pub const ALL: [Self; 3] = [Self::Left, Self::Right, Self::Fix];

    /// Where a robot at `position` stands afterwards.
    #[inline(always)]
    pub fn destination(self, position: usize, segments: usize) -> usize {
        (position + usize::from(self == Self::Right))
            .saturating_sub(usize::from(self == Self::Left))
            .min(segments - 1)
    }
}

/// Where the robot stands and, since segments are independent, all that there is to know of each: what was
/// last seen there, and when.
///
/// A stage is [`act`](Self::act) and then [`observe`](Self::observe). Each returns how it changes
/// [`neglect_cost`](Self::neglect_cost), so that a run's expected cost is the neglect cost at its start plus
/// those changes, discounted, and a stage takes no longer on a long pipeline.
#[derive(Debug, PartialEq, Eq)]
pub struct Belief {
    position: usize,
    now: i32,
    unseen: u32,
    /// The segments whose origin leaves a chance of damage.
    suspects: u32,
    sightings: Vec<Sighting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Sighting {
    origin: Origin,
    looks: u16,
    at: i32,
}

impl Clone for Belief {
    fn clone(&self) -> Self {
        Self { sightings: self.sightings.clone(), ..*self }
    }

    /// Keeps the allocation, as rollouts copy beliefs by the million.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.sightings.clone_from(&source.sightings);
        *self = Self { sightings: std::mem::take(&mut self.sightings), ..*source };
    }
}

impl Belief {
    /// The priors, with the robot at the start and yet to [`observe`](Self::observe) it.
    pub fn prior(pipeline: &Pipeline) -> Self {
        Self::new(pipeline, pipeline.start(), pipeline.priors().iter().map(|&origin| (origin, 0)))
    }

    /// From each segment's origin and age. For a policy to act, that at `position` must be a level just seen.
    pub fn new(
        pipeline: &Pipeline,
        position: usize,
        segments: impl IntoIterator<Item = (Origin, u32)>,
    ) -> Self {
        let sightings: Vec<_> = segments
            .into_iter()
            .map(|(origin, age)| Sighting { origin, looks: 0, at: -(age as i32) })
            .collect();
        assert!(sightings.len() == pipeline.segments() && position < sightings.len());
        let count = |holds: &dyn Fn(Origin) -> bool| {
            sightings.iter().filter(|sighting| holds(sighting.origin)).count() as u32
        };
        let (unseen, suspects) =
            (count(&|origin| origin.level().is_none()), count(&|origin| is_suspect(pipeline, origin)));
        Self { position, now: 0, unseen, suspects, sightings }
    }

    /// The robot's segment.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    /// The level that the robot sees where it stands.
    #[inline(always)]
    pub fn level_here(&self) -> usize {
        self.sightings[self.position].origin.level().expect("the robot has looked")
    }

    /// What was last known of `segment`.
    #[inline(always)]
    pub fn origin(&self, segment: usize) -> Origin {
        self.sightings[segment].origin
    }

    /// How many stages ago that was.
    #[inline(always)]
    pub fn age(&self, segment: usize) -> u32 {
        (self.now - self.sightings[segment].at) as u32
    }

    /// How often `segment` has been seen when its level was in doubt. It keys common random numbers.
    #[inline(always)]
    pub fn looks(&self, segment: usize) -> u16 {
        self.sightings[segment].looks
    }

    /// How many segments were never seen.
    #[inline(always)]
    pub fn unseen(&self) -> u32 {
        self.unseen
    }

    /// What to expect of `segment`.
    #[inline(always)]
    pub fn forecast<'a>(&self, pipeline: &'a Pipeline, segment: usize) -> Forecast<'a> {
        pipeline.forecast(self.origin(segment), self.age(segment))
    }

    /// What to expect of every segment, in order.
    #[inline]
    pub fn forecasts<'a>(&self, pipeline: &'a Pipeline) -> impl Iterator<Item = Forecast<'a>> {
        (0..self.sightings.len()).map(move |segment| self.forecast(pipeline, segment))
    }

    /// The expected cost of this stage.
    #[inline]
    pub fn stage_cost(&self, pipeline: &Pipeline) -> f64 {
        self.forecasts(pipeline).map(Forecast::stage_cost).sum()
    }

    /// The expected discounted cost from this stage on, if nothing is ever fixed.
    #[inline]
    pub fn neglect_cost(&self, pipeline: &Pipeline) -> f64 {
        self.forecasts(pipeline).map(Forecast::neglect_cost).sum()
    }

    /// Whether what was last known of `segment` leaves a chance of damage, not counting any that is new.
    #[inline(always)]
    pub fn may_be_damaged(&self, pipeline: &Pipeline, segment: usize) -> bool {
        is_suspect(pipeline, self.origin(segment))
    }

    /// Each level that the robot could now see where it stands, as its chance and the belief that follows.
    pub fn sights<'a>(&'a self, pipeline: &'a Pipeline) -> impl Iterator<Item = (f64, Self)> {
        let chances = self.forecast(pipeline, self.position).chances().iter().enumerate();
        chances.filter(|(_, chance)| **chance > 0.0).map(move |(level, &chance)| {
            let mut seen = self.clone();
            seen.observe(pipeline, level);
            (chance, seen)
        })
    }

    /// Whether every segment is sound for good, so that no action makes any difference.
    #[inline(always)]
    pub fn is_settled(&self, pipeline: &Pipeline) -> bool {
        self.suspects == 0 && pipeline.repairs_last()
    }

    /// Acts, and lets the damage worsen into the next stage. The change is in that stage's terms.
    #[inline(always)]
    pub fn act(&mut self, pipeline: &Pipeline, action: Action) -> f64 {
        self.now += 1;
        if action == Action::Fix {
            return self.replace(pipeline, Origin::seen(0), 1);
        }
        self.position = action.destination(self.position, self.sightings.len());
        0.0
    }

    /// Sees `level` where the robot stands.
    #[inline(always)]
    pub fn observe(&mut self, pipeline: &Pipeline, level: usize) -> f64 {
        let was_in_doubt = self.forecast(pipeline, self.position).chances()[level] < 1.0;
        let looks = &mut self.sightings[self.position].looks;
        *looks = looks.wrapping_add(was_in_doubt.into());
        self.replace(pipeline, Origin::seen(level), 0)
    }

    /// Sees the level at the quantile that `luck` gives for this segment and number of looks.
    #[inline(always)]
    pub fn observe_by(&mut self, pipeline: &Pipeline, luck: impl FnOnce(usize, u16) -> f64) -> f64 {
        let forecast = self.forecast(pipeline, self.position);
        if forecast.damaged() == 0.0 && self.origin(self.position) == Origin::seen(0) {
            self.sightings[self.position].at = self.now;
            return 0.0;
        }
        let level = forecast.level_at(luck(self.position, self.looks(self.position)));
        self.observe(pipeline, level)
    }

    #[inline(always)]
    fn replace(&mut self, pipeline: &Pipeline, origin: Origin, age: u32) -> f64 {
        let change = pipeline.forecast(origin, age).neglect_cost()
            - self.forecast(pipeline, self.position).neglect_cost();
        let sighting = &mut self.sightings[self.position];
        self.unseen -= u32::from(sighting.origin.level().is_none());
        self.suspects = self.suspects + u32::from(is_suspect(pipeline, origin))
            - u32::from(is_suspect(pipeline, sighting.origin));
        (sighting.origin, sighting.at) = (origin, self.now - age as i32);
        change
    }
}

#[inline(always)]
fn is_suspect(pipeline: &Pipeline, origin: Origin) -> bool {
    origin.level().map_or_else(|| pipeline.forecast(origin, 0).damaged() > 0.0, |level| level > 0)
}
