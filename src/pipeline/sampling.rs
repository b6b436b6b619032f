//! Random beliefs.

use rand::RngExt;

use super::belief::Belief;
use super::forecast::Origin;
use super::model::Pipeline;
use crate::engine::Stream;

/// A belief of the kind that a robot comes to: it stands in a stretch that it has seen, and has mended some
/// share of that.
pub fn random_belief(pipeline: &Pipeline, random: &mut Stream) -> Belief {
    let segments = pipeline.segments();
    let [a, b] =
        [(); 2].map(|()| random.random_range(0..2 * segments).saturating_sub(segments / 2).min(segments - 1));
    let seen = a.min(b).min(pipeline.start())..=a.max(b).max(pipeline.start());
    let position = if random.random() { *seen.end() } else { random.random_range(seen.clone()) };
    let (mended, pace): (f64, f64) = (random.random(), random.random_range(1.0..2.5));
    let now = (pace * (2 * seen.end() - seen.start() - position) as f64) as u32;
    let of_segment = |(segment, &prior): (usize, &Origin)| {
        if !seen.contains(&segment) {
            return (prior, now);
        }
        let is_sound = random.random_bool(mended) && (segment != position || random.random());
        let level = if is_sound { 0 } else { pipeline.forecast(prior, now / 2).level_at(random.random()) };
        (Origin::seen(level), (pace * segment.abs_diff(position) as f64) as u32)
    };
    Belief::new(pipeline, position, pipeline.priors().iter().enumerate().map(of_segment))
}
