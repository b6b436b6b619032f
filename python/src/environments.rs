//! Batches of episodes, which `skyrelay.gym` dresses as Gymnasium's environments.

use std::path::PathBuf;

use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::ThreadPool;
use skyrelay::commands;
use skyrelay::environment::{self, Environment, Sheets, Spaces, Turn};
use skyrelay::experiment::{evaluation_seeds, thread_pool, training_seeds};
use skyrelay::store::Override;

use crate::raise;
use crate::request;

type Lanes<'a> = Option<environment::Batch<'a>>;

self_cell::self_cell!(
    struct Played {
        owner: Box<dyn Environment>,
        #[not_covariant]
        dependent: Lanes,
    }
);

#[pyclass(module = "skyrelay._core")]
pub struct Batch {
    played: Played,
    lanes: usize,
    spaces: Spaces,
    /// Its own, since the global pool would not survive a fork.
    threads: Option<ThreadPool>,
}

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// Observations, legal actions and advice.
type Shown<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<bool>>, Vector<'py, i64>);
/// Rewards, elapsed times, and whether each lane terminated, was truncated, and was given an illegal action.
type Brought<'py> =
    (Vector<'py, f64>, Vector<'py, f64>, Vector<'py, bool>, Vector<'py, bool>, Vector<'py, bool>);

#[pymethods]
impl Batch {
    #[new]
    fn new(
        name: PathBuf,
        scenario: Option<String>,
        changes: Vec<String>,
        horizon: Option<f64>,
        lanes: usize,
    ) -> PyResult<Self> {
        let open = || {
            let changes =
                changes.iter().map(|change| change.parse()).collect::<skyrelay::Result<Vec<Override>>>()?;
            let document = request::open((name, scenario))?;
            let environment = commands::environment(&document.with(&changes)?, horizon)?;
            environment::Batch::check_size(environment.spaces(), lanes)?;
            let is_large = lanes >= 2 * environment::Batch::LANES_TO_A_THREAD;
            let threads = is_large.then(|| thread_pool(0)).transpose()?;
            Ok(Self {
                spaces: environment.spaces(),
                played: Played::new(environment, |_| None),
                lanes,
                threads,
            })
        };
        open().map_err(raise)
    }

    /// The size of an observation, the number of states if it is one of those, the actions, and the discount.
    fn spaces(&self) -> (usize, Option<usize>, usize, f64) {
        (self.spaces.observation, self.spaces.states, self.spaces.actions, self.spaces.discount)
    }

    /// Without a seed, each lane goes on to its next episode.
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>, evaluation: bool) -> PyResult<Shown<'py>> {
        let seeds = seed.map(|seed| {
            if evaluation { evaluation_seeds(seed) } else { training_seeds(seed).named("episodes") }
        });
        let lanes = self.lanes;
        self.show(py, |played, sheets| {
            played.with_dependent_mut(|environment, batch| {
                match seeds {
                    Some(seeds) => {
                        *batch = Some(environment::Batch::new(&**environment, lanes, seeds, sheets))
                    }
                    None => batch.as_mut().ok_or_else(unready)?.restart(sheets),
                }
                Ok(())
            })
        })
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Shown<'py>, Brought<'py>)> {
        let actions = actions.to_vec()?;
        let shown = self.show(py, |played, sheets| {
            played.with_dependent_mut(|_, batch| batch.as_mut().ok_or_else(unready)?.step(&actions, sheets))
        })?;
        let brought = (
            self.column(py, |turn| turn.outcome.reward),
            self.column(py, |turn| turn.outcome.elapsed),
            self.column(py, |turn| turn.outcome.terminated),
            self.column(py, |turn| turn.outcome.truncated),
            self.column(py, |turn| turn.was_illegal),
        );
        Ok((shown, brought))
    }
}

fn unready() -> skyrelay::Error {
    skyrelay::Error::Input("call reset before step".into())
}

impl Batch {
    fn show<'py>(
        &mut self,
        py: Python<'py>,
        play: impl FnOnce(&mut Played, Sheets) -> skyrelay::Result<()> + Send,
    ) -> PyResult<Shown<'py>> {
        let observations = PyArray2::zeros(py, [self.lanes, self.spaces.observation], false);
        let legal = PyArray2::zeros(py, [self.lanes, self.spaces.actions], false);
        // SAFETY: the arrays are new, so nothing else refers to them.
        let sheets =
            unsafe { Sheets { observations: observations.as_slice_mut()?, legal: legal.as_slice_mut()? } };
        let played = &mut self.played;
        match &self.threads {
            Some(threads) => py.detach(|| threads.install(|| play(played, sheets))),
            None => play(played, sheets),
        }
        .map_err(raise)?;
        Ok((observations, legal, self.column(py, |turn| turn.advice as i64)))
    }

    fn column<'py, T: Element>(&self, py: Python<'py>, of: impl Fn(&Turn) -> T) -> Vector<'py, T> {
        self.played.with_dependent(|_, batch| {
            batch.as_ref().map_or(Vec::new(), |batch| batch.turns().map(of).collect()).into_pyarray(py)
        })
    }
}
