//! A solved MDP: the value of every state, and how to find a state's place.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::layout::{Layout, Shape};
use super::mdp::FleetMdp;
use super::size::MdpOutline;
use super::size::simplifications;
use super::solution::Solution;
use super::uav_states::Activity;
use crate::fleet::model::ids::StageId;
use crate::fleet::scenario::action::{Action, Position};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::uav::Uav;
use crate::mdp::{AverageSolution, Bounds, Values};
use crate::store::{PendingFile, Tensor, TensorFile, write_tensors};
use crate::{Error, Result};

/// The value of every state of a fleet, ready to act in one scenario.
#[derive(Debug, Clone)]
pub struct ValueTable {
    /// The scenario, with its fuel on the table's grid.
    grid: Scenario,
    layout: Layout,
    values: Values,
    /// The table's own numbers for this scenario's activities and stages.
    uav_numbers: FxHashMap<Activity, u32>,
    stage_numbers: Vec<u32>,
    made_for: Fingerprint,
    solution: Solution,
    /// How this scenario differs from the one that was solved.
    differences: Option<String>,
}

/// What a saved table holds beside its values.
#[derive(Serialize, Deserialize)]
struct Header {
    scenario: Fingerprint,
    gain: Bounds,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    discount: Option<f64>,
    sweeps: u32,
    /// The activities that make up each one-UAV state, in the table's order.
    uav_states: Vec<Vec<SavedActivity>>,
    /// The path of each stage, in the table's order.
    stages: Vec<Vec<String>>,
}

/// What the UAV does, the nodes on its way or its customer's, and its fuel afterwards.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct SavedActivity(String, Vec<String>, String);

const KIND: &str = "mdp";
const VALUES: &str = "values";

impl ValueTable {
    pub(super) fn new(mdp: &FleetMdp, values: Values, found: AverageSolution, discount: Option<f64>) -> Self {
        Self {
            grid: mdp.grid.clone(),
            layout: mdp.layout.clone(),
            values,
            uav_numbers: mdp.uav.numbers.clone(),
            stage_numbers: (0..mdp.layout.shape.stages as u32).collect(),
            made_for: Fingerprint::new(&mdp.grid),
            solution: Solution {
                states: mdp.layout.states,
                gain: found.gain,
                discount,
                sweeps: found.sweeps,
                simplifications: simplifications(&mdp.real),
            },
            differences: None,
        }
    }

    /// What the solver found.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// Bounds on the optimum of the scenario in which the table acts, if it is exactly the one solved,
    /// and for the long run.
    pub fn optimum(&self) -> Option<Bounds> {
        let Solution { gain, discount, simplifications, .. } = &self.solution;
        (self.differences.is_none() && discount.is_none() && simplifications.is_empty()).then_some(*gain)
    }

    /// What a report of the table's policy must say.
    pub fn notes(&self) -> Vec<String> {
        let Solution { gain, discount, simplifications, .. } = &self.solution;
        let simplified = (!simplifications.is_empty()).then(|| {
            let model = format!(
                "The table is that of a simplified model, in which {}.",
                simplifications.join(" and ")
            );
            match discount {
                Some(_) => model,
                None => format!(
                    "{model} Its optimum is {:.5}, which does not bound this scenario's.",
                    gain.middle()
                ),
            }
        });
        let discounted = discount.map(|discount| {
            format!("The table was solved with a discount of {discount}, so it need not earn the best long-run rate, and does not bound it.")
        });
        let differs =
            self.differences.iter().map(|list| format!("The table was solved for another scenario: {list}."));
        differs.chain(simplified).chain(discounted).collect()
    }

    /// Writes the table as safetensors.
    pub fn save(&self, file: PendingFile) -> Result<()> {
        let mut uav_states =
            vec![Vec::new(); self.layout.shape.escort_states + self.layout.shape.other_states];
        for (&activity, &number) in &self.uav_numbers {
            uav_states[number as usize].push(saved_activity(&self.grid, activity));
        }
        uav_states.iter_mut().for_each(|activities| activities.sort_unstable());
        let mut stages = vec![Vec::new(); self.stage_numbers.len()];
        for (index, &number) in self.stage_numbers.iter().enumerate() {
            stages[number as usize] = saved_stage(&self.grid, StageId::new(index));
        }
        let Solution { gain, discount, sweeps, states, .. } = self.solution;
        let values = match &self.values {
            Values::Single(values) => Tensor::new(VALUES, &[states], values),
            Values::Double(values) => Tensor::new(VALUES, &[states], values),
        };
        write_tensors(
            file,
            KIND,
            &Header { scenario: self.made_for.clone(), gain, discount, sweeps, uav_states, stages },
            &[values],
        )
    }

    /// Reads a table to act in `scenario`, which must have the same states and legal actions as the one that
    /// was solved. Its rates, times and rewards may differ.
    pub fn load(path: impl AsRef<Path>, scenario: &Scenario) -> Result<Self> {
        TensorFile::open_with(path.as_ref(), |file| Self::from_file(file, scenario))
    }

    pub(crate) fn is_in(file: &TensorFile) -> bool {
        file.kind() == KIND
    }

    pub(crate) fn from_file(file: &TensorFile, scenario: &Scenario) -> Result<Self> {
        if !Self::is_in(file) {
            return Err(Error::Input(format!(
                "holds a policy of kind `{}`, not a solved table",
                file.kind()
            )));
        }
        let header: Header = file.header()?;
        let on_grid = scenario.on_fuel_grid(scenario.fuel_step())?;
        let differences = header.scenario.check(&Fingerprint::new(&on_grid))?;
        let MdpOutline { grid, uav, shape, .. } = MdpOutline::new(scenario)?;

        let other_routes = || Error::Input("was made for other states: the routes' paths differ".into());
        let stages: FxHashMap<_, u32> = header.stages.iter().zip(0..).collect();
        let stage_number = |index| stages.get(&saved_stage(&grid, StageId::new(index))).copied();
        let stage_numbers: Option<Vec<u32>> = (0..shape.stages).map(stage_number).collect();
        let stage_numbers =
            stage_numbers.filter(|_| header.stages.len() == shape.stages).ok_or_else(other_routes)?;

        let numbered = header.uav_states.iter().zip(0..);
        let saved: FxHashMap<_, u32> =
            numbered.flat_map(|(alike, number)| alike.iter().map(move |one| (one, number))).collect();
        let number = |activity| Some((activity, *saved.get(&saved_activity(&grid, activity))?));
        let uav_numbers: Option<_> = uav.numbers.into_keys().map(number).collect();
        let uav_numbers = uav_numbers.ok_or_else(|| {
            Error::Input("was made for other states: a UAV here can have fuel that it does not cover".into())
        })?;

        let escorts =
            |alike: &Vec<SavedActivity>| alike.first().is_some_and(|activity| activity.0 == "escort");
        let escorting: Vec<bool> = header.uav_states.iter().map(escorts).collect();
        let shape = Shape::new(&escorting, shape.uavs, shape.customers, shape.stages);
        let states = shape.states().unwrap_or(usize::MAX);
        let values = if file.holds::<f32>(VALUES) {
            Values::Single(file.read(VALUES, &[states])?)
        } else {
            Values::Double(file.read(VALUES, &[states])?)
        };
        let solution = Solution {
            states,
            gain: header.gain,
            discount: header.discount,
            sweeps: header.sweeps,
            simplifications: simplifications(scenario),
        };
        let layout = Layout::new(escorting, shape);
        Ok(Self {
            grid,
            layout,
            values,
            uav_numbers,
            stage_numbers,
            made_for: header.scenario,
            solution,
            differences,
        })
    }

    /// The scenario whose rules say what the table takes to be legal.
    pub(crate) fn grid(&self) -> &Scenario {
        &self.grid
    }

    /// Where `uav` stands, or will, with its fuel rounded down to the grid.
    #[inline]
    pub(crate) fn position(&self, uav: &Uav) -> Position {
        Position { fuel: uav.position.fuel.rounded_down(self.grid.fuel_step()), ..uav.position }
    }

    pub(super) fn knows(&self, activity: Activity) -> bool {
        self.uav_numbers.contains_key(&activity)
    }

    /// The number of the one-UAV state in which `action` ends at `end`.
    #[inline]
    pub(crate) fn uav_number(&self, action: Action, end: Position) -> u32 {
        self.uav_numbers[&(action, end)]
    }

    #[inline]
    pub(crate) fn stage_number(&self, stage: StageId) -> u32 {
        self.stage_numbers[stage]
    }

    /// The value of the sorted `fleet`, with the UAV at `changed` put into `state`, and of these
    /// `(stage number, customers)` in order.
    #[inline]
    pub(crate) fn value(
        &self,
        fleet: &[u32],
        changed: usize,
        state: u32,
        queues: impl IntoIterator<Item = (u32, u32)>,
    ) -> f64 {
        self.values.get(self.layout.block_with(fleet, changed, state) + self.layout.queue_index(queues))
    }
}

fn saved_stage(scenario: &Scenario, stage: StageId) -> Vec<String> {
    scenario.demand().path(stage, scenario.network()).into_iter().map(str::to_owned).collect()
}

fn saved_activity(scenario: &Scenario, (action, end): Activity) -> SavedActivity {
    let name = |node| scenario.network().node(node).id.clone();
    let (verb, nodes) = match action {
        Action::Fly(job) => ("fly", vec![name(scenario.network().job(job).from), name(end.node)]),
        Action::Escort(stage) => ("escort", saved_stage(scenario, stage)),
        Action::Refuel => ("refuel", vec![name(end.node)]),
        _ => ("wait", vec![name(end.node)]),
    };
    SavedActivity(verb.to_owned(), nodes, end.fuel.to_string())
}
