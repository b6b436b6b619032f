//! Python's policies and executors, as the commands' guests and cluster.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyType};
use skyrelay::Error;
use skyrelay::commands::{Cluster, Guest, Host};
use skyrelay::engine::Stream;
use skyrelay::fleet::{self, Guide, JobId, Policy, Scenario, Scope, UavId, View};
use skyrelay::progress::Progress;

use crate::session::Session;
use crate::uav::{Action, Uav};

/// Each policy's name, and its function, class or callable object.
pub type Policies = Vec<(String, Py<PyAny>)>;

/// `send` takes a parcel and a function that says whether to give up, and returns the parcel's answer.
pub fn host(session: &Arc<Session>, policies: Policies, send: Option<Py<PyAny>>) -> Host {
    let guest = |(name, source)| Arc::new(Source { name, source, session: session.clone() }) as _;
    Host {
        guests: policies.into_iter().map(guest).collect(),
        cluster: send.map(|send| Arc::new(Executor { send, session: session.clone() }) as _),
        shows_pages: true,
    }
}

struct Source {
    name: String,
    source: Py<PyAny>,
    session: Arc<Session>,
}

impl Scope for Source {
    fn enter(&self, replication: &mut dyn FnMut()) {
        Python::attach(|_| replication());
    }
}

impl Guest for Source {
    fn name(&self) -> &str {
        &self.name
    }

    fn policy(&self, scenario: &Scenario, random: Stream) -> Box<dyn Policy + '_> {
        let mut redirects = false;
        let made = Python::attach(|py| {
            let source = self.source.bind(py);
            // A function is its own copy.
            let function = if source.is_instance_of::<PyType>() {
                source.call0()?
            } else {
                py.import("copy")?.call_method1("deepcopy", (source,))?
            };
            redirects = function.getattr_opt("redirects")?.map_or(Ok(false), |flag| flag.is_truthy())?;
            Ok((function.unbind(), Py::new(py, Uav::new(scenario, random))?))
        });
        let made = made.map_err(|exception| self.session.stop(exception)).ok();
        Box::new(PythonPolicy {
            source: self,
            made,
            guide: Guide::default(),
            redirects,
            next_busy: 0,
            is_advised: vec![false; scenario.uavs()],
        })
    }
}

struct PythonPolicy<'a> {
    source: &'a Source,
    /// The function, and its one argument.
    made: Option<(Py<PyAny>, Py<Uav>)>,
    guide: Guide,
    /// Whether it wants to be asked about busy UAVs too, and which of them comes next at this instant.
    redirects: bool,
    next_busy: usize,
    /// For each UAV, whether its order is that of `greedy`, which then goes on steering it.
    is_advised: Vec<bool>,
}

impl Policy for PythonPolicy<'_> {
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        self.next_busy = if last.is_none() { 0 } else { self.next_busy };
        self.guide.next_uav(view, last).or_else(|| {
            let mut fleet = (self.next_busy..view.uavs().len()).map(UavId::new);
            let uav = self.redirects.then(|| fleet.find(|&uav| view.can_order(uav)))??;
            self.next_busy = uav.index() + 1;
            Some(uav)
        })
    }

    fn decide(&mut self, view: &View, id: UavId) -> fleet::Action {
        // An action that is never legal ends the run, and the session then raises the exception.
        const FAILED: fleet::Action = fleet::Action::Fly(JobId::new(u32::MAX as usize));
        let Source { name, session, .. } = self.source;
        let Some((function, uav)) = self.made.as_ref().filter(|_| !session.cancelled()) else {
            return FAILED;
        };
        if !self.redirects && !view.uavs()[id].is_idle() {
            return if self.is_advised[id] { self.guide.advice() } else { fleet::Action::Wait };
        }
        let answer = Python::attach(|py| {
            let answer = uav.get().lend(view, id, self.guide.advice(), || function.bind(py).call1((uav,)))?;
            match answer.cast_exact::<Action>() {
                Ok(action) => {
                    self.is_advised[id] = action.get().is_advice;
                    Ok(action.get().action)
                }
                Err(_) if answer.is_none() => Ok(fleet::Action::Wait),
                Err(_) => Err(PyTypeError::new_err(format!(
                    "policy `{name}` must return an Action or None, not {answer:?}"
                ))),
            }
        });
        answer.map_err(|exception| session.stop(exception)).unwrap_or(FAILED)
    }
}

struct Executor {
    send: Py<PyAny>,
    session: Arc<Session>,
}

impl Cluster for Executor {
    fn run(&self, parcel: &str) -> skyrelay::Result<String> {
        let answer = (!self.session.cancelled()).then(|| {
            Python::attach(|py| {
                let session = self.session.clone();
                let is_stopped = PyCFunction::new_closure(py, None, None, move |_, _| session.cancelled())?;
                self.send.call1(py, (parcel, is_stopped))?.extract::<Option<String>>(py)
            })
        });
        answer
            .and_then(|answer| answer.map_err(|exception| self.session.stop(exception)).ok()?)
            .ok_or(Error::Cancelled)
    }
}
