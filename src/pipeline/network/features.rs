//! A belief as a network's input: the pipeline as the robot sees it, with itself in the middle.

use ndarray::Array2;

use crate::pipeline::belief::Belief;
use crate::pipeline::model::Pipeline;

/// Segments further off than this are summed into the furthest input.
const SIGHT: usize = 24;

fn reach(pipeline: &Pipeline) -> usize {
    SIGHT.min(pipeline.segments())
}

/// Each damaged level's chance at each offset, and its total and total distance on either side; then the
/// robot's distance from either end.
pub(super) fn width(pipeline: &Pipeline) -> usize {
    (2 * reach(pipeline) + 5) * (pipeline.levels() - 1) + 2
}

pub(super) fn rows<'a>(
    pipeline: &Pipeline,
    beliefs: impl ExactSizeIterator<Item = &'a Belief>,
) -> Array2<f32> {
    let (segments, levels, reach) = (pipeline.segments(), pipeline.levels() - 1, reach(pipeline));
    let scale = 4.0 / segments.max(4) as f32;
    let mut rows = Array2::zeros((beliefs.len(), width(pipeline)));
    for (mut row, belief) in rows.rows_mut().into_iter().zip(beliefs) {
        let (row, here) = (row.as_slice_mut().expect("rows are contiguous"), belief.position());
        for (segment, forecast) in
            belief.forecasts(pipeline).enumerate().filter(|(_, forecast)| forecast.damaged() > 0.0)
        {
            let mut add = |slot: usize, weight: f32| {
                let inputs = row[slot * levels..].iter_mut().zip(&forecast.chances()[1..]);
                // Rounding first keeps out numbers near underflow, which are slow.
                inputs.for_each(|(input, &chance)| *input += weight * ((chance as f32 + 1.0) - 1.0));
            };
            let distance = segment.abs_diff(here);
            add(
                (segment + reach).saturating_sub(here).min(2 * reach),
                if distance >= reach { scale } else { 1.0 },
            );
            if distance > 0 {
                let side = 2 * reach + if segment < here { 1 } else { 3 };
                add(side, scale);
                add(side + 1, scale * scale * distance as f32 / 2.0);
            }
        }
        let ends = row.last_chunk_mut().expect("a row has room for them");
        *ends = [here, segments - 1 - here].map(|distance| scale * distance as f32 / 2.0);
    }
    rows
}
