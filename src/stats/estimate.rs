//! Means and ratios over independent replications, with 95% intervals.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A mean with its 95% Student-t interval. One replication gives no interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The point estimate.
    pub mean: f64,
    /// The interval's lower end.
    pub low: Option<f64>,
    /// The interval's upper end.
    pub high: Option<f64>,
}

impl Estimate {
    /// The mean of independent samples, or `None` if there are none.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        samples.into_iter().map(|sample| (sample, 1.0)).collect::<Ratio>().estimate()
    }

    /// The paired difference of two ratios, `first - second`, from each replication's
    /// (numerator, denominator). `None` if either has no denominator at all.
    pub fn difference(first: &[(f64, f64)], second: &[(f64, f64)]) -> Option<Self> {
        let (first, second) = (linearised(first)?, linearised(second)?);
        Self::of(first.zip(second).map(|(a, b)| a - b))
    }

    /// Half the interval's width.
    pub fn margin(&self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
    }

    /// Whether the interval leaves out 0.
    pub fn is_significant(&self) -> bool {
        self.margin().is_some_and(|margin| self.mean.abs() > margin)
    }
}

/// One sample for each replication, whose mean is the pooled ratio and whose spread is its error.
fn linearised(pairs: &[(f64, f64)]) -> Option<impl Iterator<Item = f64>> {
    let pooled: Ratio = pairs.iter().copied().collect();
    let ratio = pooled.value()?;
    Some(pairs.iter().map(move |&(top, bottom)| ratio + (top - ratio * bottom) / pooled.bottom))
}

/// A ratio of totals, such as waiting time over customers, gathered one replication at a time.
///
/// Pooling the totals avoids the bias of averaging each replication's own ratio. The interval comes from
/// the delta method, and is the plain t interval when all denominators are equal.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ratio {
    count: u64,
    top: f64,
    bottom: f64,
    top_squares: f64,
    bottom_squares: f64,
    products: f64,
}

impl Ratio {
    /// Adds a replication's numerator and denominator, by Welford's update.
    pub fn add(&mut self, top: f64, bottom: f64) {
        self.count += 1;
        let (top_step, bottom_step) = (top - self.top, bottom - self.bottom);
        self.top += top_step / self.count as f64;
        self.bottom += bottom_step / self.count as f64;
        self.top_squares += top_step * (top - self.top);
        self.bottom_squares += bottom_step * (bottom - self.bottom);
        self.products += top_step * (bottom - self.bottom);
    }

    /// The ratio, or `None` if every denominator was 0.
    pub fn value(&self) -> Option<f64> {
        (self.bottom > 0.0).then(|| self.top / self.bottom)
    }

    /// The ratio with its interval.
    pub fn estimate(&self) -> Option<Estimate> {
        let mean = self.value()?;
        let margin = (self.count > 1).then(|| {
            let count = self.count as f64;
            let squares = self.top_squares - 2.0 * mean * self.products + mean * mean * self.bottom_squares;
            t_quantile(self.count - 1) * (squares.max(0.0) / (count - 1.0) / count).sqrt() / self.bottom
        });
        Some(Estimate { mean, low: margin.map(|m| mean - m), high: margin.map(|m| mean + m) })
    }
}

impl FromIterator<(f64, f64)> for Ratio {
    fn from_iter<I: IntoIterator<Item = (f64, f64)>>(pairs: I) -> Self {
        let mut ratio = Self::default();
        pairs.into_iter().for_each(|(top, bottom)| ratio.add(top, bottom));
        ratio
    }
}

/// The 97.5% point of Student's t. A report asks for the same one thousands of times.
fn t_quantile(freedom: u64) -> f64 {
    thread_local!(static LAST: std::cell::Cell<(u64, f64)> = const { std::cell::Cell::new((0, 0.0)) });
    if LAST.get().0 != freedom {
        let student = StudentsT::new(0.0, 1.0, freedom as f64).expect("freedom is positive");
        LAST.set((freedom, student.inverse_cdf(0.975)));
    }
    LAST.get().1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_the_t_table() {
        let estimate = Estimate::of([1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert_eq!(estimate.mean, 3.0);
        assert!((estimate.margin().unwrap() - 2.776_445 * 0.5_f64.sqrt()).abs() < 1e-5);
        assert!((t_quantile(999_999) - 1.959_966).abs() < 1e-4);
    }

    #[test]
    fn too_few_samples_give_no_interval_or_no_mean() {
        assert_eq!(Estimate::of([2.0]), Some(Estimate { mean: 2.0, low: None, high: None }));
        assert_eq!(Estimate::of([]), None);
    }

    #[test]
    fn a_difference_of_ratios_is_the_difference_of_the_pooled_ratios() {
        let difference = Estimate::difference(&[(1.0, 1.0), (9.0, 3.0)], &[(2.0, 2.0), (4.0, 2.0)]).unwrap();
        assert!((difference.mean - (10.0 / 4.0 - 6.0 / 4.0)).abs() < 1e-12);
    }
}
