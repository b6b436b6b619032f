//! What a Python policy is shown. The doc comments here are its docstrings.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use rand::RngExt;
use skyrelay::engine::Stream;
use skyrelay::environment::Encoding;
use skyrelay::fleet::{self, Activity, Fuel, NodeId, Scenario, StageId, UavId, View};

use crate::InputError;

/// The UAV that is being asked about. One object serves a whole replication.
#[pyclass(frozen, module = "skyrelay")]
pub struct Uav(Arc<Shared>);

struct Shared {
    scenario: Scenario,
    encoding: OnceLock<Encoding>,
    state: Mutex<State>,
}

struct State {
    question: Option<Question>,
    /// How many questions there have been.
    asked: u64,
    random: Stream,
    calls: Vec<fleet::Call>,
}

#[derive(Clone, Copy)]
struct Question {
    /// The address of a [`View`], which outlives the question.
    view: usize,
    uav: UavId,
    advice: fleet::Action,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// `read` must not call into Python, which could ask for the state again.
    #[inline]
    fn read<T>(&self, read: impl FnOnce(&View, Question, &mut State) -> T) -> PyResult<T> {
        let mut state = self.state();
        let question = state.question.ok_or_else(expired)?;
        // SAFETY: `lend` borrows the view while there is a question, and cannot withdraw that while we hold the lock.
        let view = unsafe { &*std::ptr::with_exposed_provenance::<View>(question.view) };
        Ok(read(view, question, &mut state))
    }

    fn name(&self, node: NodeId) -> &str {
        &self.scenario.network().node(node).id
    }

    fn path(&self, stage: StageId) -> Vec<&str> {
        self.scenario.demand().path(stage, self.scenario.network())
    }

    /// `None` if it is not legal.
    #[inline]
    fn offer(self: &Arc<Self>, view: &View, uav: UavId, action: fleet::Action) -> Option<Action> {
        let transition = view.check(uav, action).ok()?;
        Some(Action { shared: self.clone(), action, transition, is_advice: false })
    }
}

fn expired() -> PyErr {
    PyRuntimeError::new_err("a Uav and its calls can be read only during the decision that they belong to")
}

impl Uav {
    pub fn new(scenario: &Scenario, random: Stream) -> Self {
        let state = Mutex::new(State { question: None, asked: 0, random, calls: Vec::new() });
        Self(Arc::new(Shared { scenario: scenario.clone(), encoding: OnceLock::new(), state }))
    }

    /// Shows `view` for as long as `ask` runs.
    #[inline]
    pub fn lend<T>(&self, view: &View, uav: UavId, advice: fleet::Action, ask: impl FnOnce() -> T) -> T {
        struct Withdraw<'a>(&'a Shared);
        impl Drop for Withdraw<'_> {
            fn drop(&mut self) {
                self.0.state().question = None;
            }
        }
        let mut state = self.0.state();
        state.question = Some(Question { view: std::ptr::from_ref(view).expose_provenance(), uav, advice });
        state.asked += 1;
        drop(state);
        let _withdraw = Withdraw(&self.0);
        ask()
    }

    #[inline]
    fn offer(
        &self,
        choose: impl FnOnce(&View, Question) -> Option<fleet::Action>,
    ) -> PyResult<Option<Action>> {
        self.0.read(|view, question, _| self.0.offer(view, question.uav, choose(view, question)?))
    }

    fn find(&self, node: &str) -> PyResult<NodeId> {
        self.0.scenario.network().find(node).map_err(crate::raise)
    }

    fn encoding(&self) -> &Encoding {
        self.0.encoding.get_or_init(|| Encoding::new(&self.0.scenario))
    }
}

#[pymethods]
impl Uav {
    /// Its place in the fleet.
    #[getter]
    fn index(&self) -> PyResult<usize> {
        self.0.read(|_, question, _| question.uav.index())
    }

    /// The present time.
    #[getter]
    fn time(&self) -> PyResult<f64> {
        self.0.read(|view, _, _| view.scenario().time_unit().amount(view.now()))
    }

    /// The id of the node where it stands or, if it is busy, where its order ends.
    #[getter]
    fn node(&self) -> PyResult<&str> {
        Ok(self.0.name(self.0.read(|view, question, _| view.uavs()[question.uav].position.node)?))
    }

    /// The fuel with which it would begin an order.
    #[getter]
    fn fuel(&self) -> PyResult<f64> {
        self.0.read(|view, question, _| view.departure(question.uav).map_or(0.0, |from| from.fuel.amount()))
    }

    /// "resting" or "hovering"; or, for a policy that `redirects`, "flying", "queueing" or "refuelling".
    #[getter]
    fn activity(&self) -> PyResult<&'static str> {
        self.0.read(|view, question, _| match view.uavs()[question.uav].activity {
            Activity::Escorting => "escorting",
            Activity::Flying => "flying",
            Activity::Refuelling => "refuelling",
            Activity::Queueing => "queueing",
            Activity::Hovering => "hovering",
            Activity::Resting => "resting",
        })
    }

    /// The fuel in a full tank.
    #[getter]
    fn tank(&self) -> f64 {
        self.0.scenario.tank().amount()
    }

    /// Its legal jobs: escorts, then refuelling, then flights.
    #[getter]
    fn jobs(&self) -> PyResult<Vec<Action>> {
        self.0.read(|view, Question { uav, .. }, _| {
            let offer = |(action, transition)| Action {
                shared: self.0.clone(),
                action,
                transition,
                is_advice: false,
            };
            view.legal_jobs(uav).map(offer).collect()
        })
    }

    /// The waiting customers within a tank: any that it has just brought, and then the nearest first.
    #[getter]
    fn calls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let calls: Vec<Call> = self.0.read(|view, Question { uav, .. }, state| {
            view.find_calls(uav, &mut state.calls);
            let asked = state.asked;
            let own = |&call: &fleet::Call| Call {
                shared: self.0.clone(),
                call,
                waiting: view.queue(call.stage).len(),
                asked,
            };
            state.calls.iter().map(own).collect()
        })?;
        PyList::new(py, calls)
    }

    /// Every UAV, by index.
    #[getter]
    fn fleet(&self) -> PyResult<Vec<UavState>> {
        self.0.read(|view, _, _| {
            let state = |(index, uav): (usize, &fleet::Uav)| UavState {
                kind: kind(uav.action),
                node: self.0.name(uav.position.node).into(),
                fuel: uav.position.fuel.amount(),
                time_left: view.scenario().time_unit().amount(view.time_left(UavId::new(index))),
            };
            view.uavs().iter().enumerate().map(state).collect()
        })
    }

    /// How many customers wait at each node that has any.
    #[getter]
    fn queues<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let mut counts: Vec<_> = self.0.read(|view, _, _| {
            view.nodes_with_customers().iter().map(|&node| (node, view.waiting_at(node))).collect()
        })?;
        counts.sort_unstable();
        let queues = PyDict::new(py);
        counts.into_iter().try_for_each(|(node, count)| queues.set_item(self.0.name(node), count))?;
        Ok(queues)
    }

    /// What `greedy` would have it do. That policy may also change such an order on the way.
    #[getter]
    fn greedy(&self) -> PyResult<Option<Action>> {
        let advice =
            self.offer(|_, question| Some(question.advice).filter(|&advice| advice != fleet::Action::Wait))?;
        Ok(advice.map(|advice| Action { is_advice: true, ..advice }))
    }

    /// The next step to a full tank, unless it has one.
    #[getter]
    fn towards_refuelling(&self) -> PyResult<Option<Action>> {
        self.offer(|view, Question { uav, .. }| Some(view.first_step(uav, view.to_charger(uav)?)))
    }

    /// The next flight to a node, unless it is there or lacks the fuel.
    fn towards(&self, node: &str) -> PyResult<Option<Action>> {
        let goal = self.find(node)?;
        self.offer(|view, Question { uav, .. }| {
            let order = fleet::Action::FlyTo(goal, Fuel::ZERO);
            (view.uavs()[uav].position.node != goal && view.check(uav, order).is_ok())
                .then(|| view.first_step(uav, order))
        })
    }

    /// The whole flight to a node, unless it is there or lacks the fuel.
    fn fly_to(&self, node: &str) -> PyResult<Option<Action>> {
        let goal = self.find(node)?;
        self.offer(|_, _| Some(fleet::Action::FlyTo(goal, Fuel::ZERO)))
    }

    /// The flight to a station and the refuelling there, if that is legal. By default, wherever it is full soonest.
    #[pyo3(signature = (station = None))]
    fn refuel_at(&self, station: Option<&str>) -> PyResult<Option<Action>> {
        let station = station.map(|station| self.find(station)).transpose()?;
        self.offer(|view, question| {
            station.map(fleet::Action::RefuelAt).or_else(|| view.to_charger(question.uav))
        })
    }

    /// A wait until the next event, but for at most this long.
    fn wait(&self, time: f64) -> PyResult<Action> {
        if time.is_nan() || time <= 0.0 {
            return Err(InputError::new_err(format!("a wait must be above 0, not {time}")));
        }
        self.0.read(|view, question, _| {
            let deadline =
                view.now() + view.scenario().time_unit().time(time).max(skyrelay::engine::Time::TICK);
            self.0.offer(view, question.uav, fleet::Action::WaitUntil(deadline)).expect("it may wait")
        })
    }

    /// A number from 0 to 1, from the policy's own seeded stream.
    fn random(&self) -> f64 {
        self.0.state().random.random()
    }

    /// The observation and the action mask that Gymnasium's environment would give.
    #[allow(clippy::type_complexity)]
    fn observe<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<bool>>)> {
        let spaces = self.encoding().spaces();
        let (mut observation, mut legal) = (vec![0.0; spaces.observation], vec![false; spaces.actions]);
        self.0.read(|view, question, _| {
            self.encoding().observe(view, Some(question.uav), &mut observation, &mut legal)
        })?;
        Ok((observation.into_pyarray(py), legal.into_pyarray(py)))
    }

    /// The job of that number in Gymnasium's environment, if it is legal.
    fn action(&self, number: usize) -> PyResult<Option<Action>> {
        self.offer(|view, question| {
            self.encoding().action(view, question.uav, number).filter(|action| !action.is_wait())
        })
    }
}

fn kind(action: fleet::Action) -> &'static str {
    match action {
        fleet::Action::Fly(_) | fleet::Action::FlyTo(..) | fleet::Action::Land => "fly",
        fleet::Action::Escort(_) | fleet::Action::EscortFor(..) => "escort",
        fleet::Action::Refuel | fleet::Action::RefuelAt(_) => "refuel",
        _ => "wait",
    }
}

/// A legal action of the UAV that it was offered to.
#[pyclass(frozen, module = "skyrelay")]
pub struct Action {
    shared: Arc<Shared>,
    pub action: fleet::Action,
    transition: fleet::Transition,
    pub is_advice: bool,
}

#[pymethods]
impl Action {
    /// "escort", "fly", "refuel" or "wait".
    #[getter]
    fn kind(&self) -> &'static str {
        kind(self.action)
    }

    /// Where it ends.
    #[getter]
    fn node(&self) -> &str {
        self.shared.name(self.transition.end.node)
    }

    /// The fuel that is then left.
    #[getter]
    fn fuel(&self) -> f64 {
        self.transition.end.fuel.amount()
    }

    /// Its mean time.
    #[getter]
    fn time(&self) -> f64 {
        self.transition.cost.mean
    }

    /// What it earns.
    #[getter]
    fn reward(&self) -> f64 {
        let demand = self.shared.scenario.demand();
        self.action.escorted().map_or(0.0, |(first, _)| {
            demand
                .walk(first)
                .take(self.transition.legs as usize)
                .map(|stage| demand.stages()[stage].reward)
                .sum()
        })
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.action == other.action
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.shared.scenario.describe(self.action))
    }
}

/// The customers who wait with the same walk ahead of them.
#[pyclass(frozen, module = "skyrelay")]
pub struct Call {
    shared: Arc<Shared>,
    call: fleet::Call,
    /// How many they are.
    #[pyo3(get)]
    waiting: usize,
    asked: u64,
}

impl Call {
    fn read<T>(&self, read: impl FnOnce(&View, UavId) -> T) -> PyResult<T> {
        self.shared
            .read(|view, question, state| (state.asked == self.asked).then(|| read(view, question.uav)))?
            .ok_or_else(expired)
    }
}

#[pymethods]
impl Call {
    /// The escort along one section, or the first flight there; `None` if the UAV lacks the fuel or a pilot.
    #[getter]
    fn action(&self) -> PyResult<Option<Action>> {
        self.read(|view, uav| self.shared.offer(view, uav, view.first_step(uav, self.call.order?)))
    }

    /// The same as a whole order: the escort as far as the fuel allows, or the whole flight there.
    #[getter]
    fn order(&self) -> PyResult<Option<Action>> {
        self.read(|view, uav| self.shared.offer(view, uav, self.call.order?))
    }

    /// The escort up to a later node of `path`, or as far as the fuel allows; `None` unless the UAV can begin it now.
    fn escort_to(&self, node: &str) -> PyResult<Option<Action>> {
        let legs = self.path()[1..].iter().position(|&other| other == node);
        let legs = legs.ok_or_else(|| {
            InputError::new_err(format!("`{node}` is not ahead on the walk {}", self.path().join(" → ")))
        })?;
        self.read(|view, uav| {
            self.shared.offer(view, uav, fleet::Action::EscortFor(self.call.stage, legs as u32 + 1))
        })
    }

    /// Whether the UAV would get there with the fuel for the whole walk, unless the customer is unusually slow.
    #[getter]
    fn can_finish(&self) -> bool {
        self.call.can_finish
    }

    /// The nodes of the walk, from where they wait.
    #[getter]
    fn path(&self) -> Vec<&str> {
        self.shared.path(self.call.stage)
    }

    /// The mean time to launch and fly there.
    #[getter]
    fn time(&self) -> f64 {
        self.shared.scenario.time_unit().amount(self.call.time)
    }

    /// How long the first of them has waited in all.
    #[getter]
    fn waited(&self) -> PyResult<f64> {
        self.read(|view, _| {
            view.scenario().time_unit().amount(view.queue(self.call.stage)[0].waited(view.now()))
        })
    }

    /// How many UAVs that are idle or flying empty will stand nearer, with the fuel to answer.
    #[getter]
    fn rivals(&self) -> PyResult<usize> {
        self.read(|view, _| view.rivals(&self.call))
    }

    fn __repr__(&self) -> String {
        format!("<{} waiting for {}>", self.waiting, self.path().join(" → "))
    }
}

/// One UAV of the fleet: the `kind` of its order, the `node` and `fuel` at its end, and about the `time_left` of it.
#[pyclass(frozen, get_all, module = "skyrelay")]
pub struct UavState {
    kind: &'static str,
    node: String,
    fuel: f64,
    time_left: f64,
}
