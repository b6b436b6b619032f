//! Discounted reward. For any values h with residuals D, the optimum lies within h + D / (1 − discount).

use super::solver::{Found, Solver};
use super::sweeper::Sweeper;
use crate::Result;
use crate::mdp::bounds::Bounds;
use crate::mdp::criterion::Criterion;
use crate::mdp::settling::{ResidualGoal, Settled, settle};

impl Solver<'_> {
    pub(super) fn discounted(&mut self, discount: f64) -> Result<Found> {
        let (mdp, decay) = (self.mdp, 1.0 - discount);
        let mut sweeper = Sweeper::new(&mdp.transitions, Criterion::Discounted(discount));
        let goal = ResidualGoal::Narrow { width: self.tolerance * decay, decay };
        let Settled { residual, meets_goal } = settle(&mut sweeper, goal, &mut self.rounds, &self.task)?;
        let offset = residual.middle() / decay;
        let value = |(state, relative)| if mdp.actions(state).is_empty() { 0.0 } else { relative + offset };
        let values: Vec<f64> = sweeper.table().iter().copied().enumerate().map(value).collect();

        let largest = values.iter().fold(offset.abs(), |largest, value| largest.max(value.abs()));
        let error = residual.width() / decay / 2.0 + 2.0 * f64::EPSILON * largest;
        if !meets_goal || error > self.tolerance {
            let start = values[mdp.start()];
            let known = self.describe_start(Bounds { low: start - error, high: start + error });
            return Err(self.rounds.failure(format_args!("{known}, and every value to within {error:.1e}")));
        }
        Ok(Found { values, policy: sweeper.into_policy(), gain: None })
    }
}
