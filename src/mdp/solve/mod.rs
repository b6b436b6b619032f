//! The exact solution of an explicit MDP, under each criterion.

mod components;
mod discounted;
mod equation;
mod gain;
mod krylov;
mod merged;
mod policy_rows;
mod routes;
mod solver;
mod sweeper;
mod total;

pub(super) use routes::Routes;
use solver::{Found, Solver};

use super::bounds::Bounds;
use super::criterion::Criterion;
use super::explicit::ExplicitMdp;
use super::method::{Method, Rounds};
use super::stopping::Stopping;
use crate::Result;
use crate::progress::{Progress, Task};

/// The default tolerance, which is absolute.
const TOLERANCE: f64 = 1e-6;

/// The optimum of an explicit MDP.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Optimal {
    /// Each state's value, to within the tolerance. Under average reward they are relative to the start's,
    /// and the tolerance holds only for the gain.
    pub values: Vec<f64>,
    /// Each state's action, unless it is terminal. The policy earns the optimum to within the tolerance.
    pub policy: Vec<Option<usize>>,
    /// Under average reward, proven bounds on the best gain.
    pub gain: Option<Bounds>,
    /// The tolerance that was met.
    pub tolerance: f64,
    /// The method that was used.
    pub method: Method,
    /// How many sweeps it took, with those that evaluated a policy.
    pub sweeps: u32,
}

impl ExplicitMdp {
    /// Finds the optimum under the model's criterion, by default by policy iteration and to within 1e-6.
    ///
    /// It fails, naming a state, if a total reward is unbounded or the average reward depends on the start.
    pub fn solve(
        &self,
        method: Option<Method>,
        stopping: Stopping,
        progress: &dyn Progress,
    ) -> Result<Optimal> {
        let (method, tolerance) =
            (method.unwrap_or(Method::PolicyIteration), stopping.tolerance_or(TOLERANCE));
        let (rounds, task) = (Rounds::new(method, stopping), Task::begin(progress, "Solving the MDP"));
        let mut solver = Solver { mdp: self, tolerance, rounds, task };
        let Found { values, policy, gain } = match self.criterion() {
            Criterion::Discounted(discount) => solver.discounted(discount),
            Criterion::Total => solver.total(),
            Criterion::Average => solver.average(),
        }?;
        Ok(Optimal { values, policy, gain, tolerance, method, sweeps: solver.rounds.sweeps() })
    }
}
