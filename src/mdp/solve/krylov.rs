//! The fixed point of an affine map, by BiCGSTAB, with plain iteration to fall back on.

/// A map x ↦ Gx + c whose plain iteration is safe, if slow.
pub(super) trait AffineMap {
    fn dimension(&self) -> usize;

    /// Writes G `point` + `constant_share` c.
    fn apply(&mut self, point: &[f64], constant_share: f64, image: &mut [f64]);
}

/// The recurrence starts afresh when the residual is this near to a right angle with its shadow.
const BREAKDOWN: f64 = 1e-10;
/// A residual that has grown by this factor has lost too many digits to be trusted.
const DIVERGENCE: f64 = 1e8;

/// The working vectors, kept from one solution to the next.
#[derive(Default)]
pub(super) struct Krylov {
    point: Vec<f64>,
    residual: Vec<f64>,
    shadow: Vec<f64>,
    direction: Vec<f64>,
    /// I − G times the direction, and times the residual.
    along: Vec<f64>,
    across: Vec<f64>,
}

impl Krylov {
    /// A point that the map moves by at most `accuracy` in any entry, or else the result of plain iteration
    /// from 0. Also gives how often the map was applied, which is at most `budget`.
    pub fn fixed_point(&mut self, map: &mut impl AffineMap, accuracy: f64, budget: u32) -> (&[f64], u32) {
        let Self { point, residual, shadow, direction, along, across } = self;
        for vector in [point, residual, shadow, direction, along, across] {
            vector.resize(map.dimension(), 0.0);
        }
        let mut passes = 0;
        if !self.accelerate(map, accuracy, budget / 2, &mut passes) {
            self.point.fill(0.0);
            while passes < budget {
                map.apply(&self.point, 1.0, &mut self.along);
                std::mem::swap(&mut self.point, &mut self.along);
                passes += 1;
                if self.point.iter().zip(&self.along).all(|(new, old)| (new - old).abs() <= accuracy) {
                    break;
                }
            }
        }
        (&self.point, passes)
    }

    /// Says whether the accuracy was reached.
    fn accelerate(&mut self, map: &mut impl AffineMap, accuracy: f64, budget: u32, passes: &mut u32) -> bool {
        let Self { point, residual, shadow, direction, along, across } = self;
        if budget == 0 {
            return false;
        }
        point.fill(0.0);
        map.apply(point, 1.0, residual);
        *passes += 1;
        let mut multiply = |vector: &[f64], product: &mut [f64], passes: &mut u32| {
            map.apply(vector, 0.0, product);
            product.iter_mut().zip(vector).for_each(|(image, entry)| *image = entry - *image);
            *passes += 1;
        };
        let first_length = dot(residual, residual).sqrt();
        let (mut overlap, mut shadow_length) = (0.0_f64, 0.0);
        while !is_within(residual, accuracy) {
            let length = dot(residual, residual).sqrt();
            if *passes + 2 > budget || !(0.0..DIVERGENCE * first_length).contains(&length) {
                return false;
            }
            if overlap.abs() <= BREAKDOWN * length * shadow_length {
                shadow.copy_from_slice(residual);
                direction.copy_from_slice(residual);
                (overlap, shadow_length) = (length * length, length);
            }
            multiply(direction, along, passes);
            let step = overlap / dot(shadow, along);
            add(point, step, direction);
            add(residual, -step, along);
            if is_within(residual, accuracy) {
                break;
            }
            multiply(residual, across, passes);
            let smoothing = dot(across, residual) / dot(across, across);
            add(point, smoothing, residual);
            add(residual, -smoothing, across);
            let last_overlap = std::mem::replace(&mut overlap, dot(shadow, residual));
            let kept = overlap / last_overlap * step / smoothing;
            for ((direction, residual), along) in direction.iter_mut().zip(&*residual).zip(&*along) {
                *direction = residual + kept * (*direction - smoothing * along);
            }
        }
        // Beyond this the equations are singular but for rounding, and the point is an artefact of it.
        if !is_within(point, first_length / (1e3 * f64::EPSILON)) {
            return false;
        }
        // The residual is what one more pass would add, so that pass is free.
        add(point, 1.0, residual);
        true
    }
}

fn is_within(vector: &[f64], size: f64) -> bool {
    vector.iter().all(|entry| entry.abs() <= size)
}

fn add(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += factor * entry);
}

/// Sums in several lanes, so that the additions need not wait for each other.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    const LANES: usize = 8;
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_runs.iter().zip(b_runs) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}
