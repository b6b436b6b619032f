//! A value and an action for each state, whether solved or learned.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Result;
use crate::grid::GridMap;
use crate::mdp::ExplicitMdp;
use crate::report::csv::{Row, write_rows};
use crate::report::folder::Folder;
use crate::report::text::{Page, counted};

/// A terminal is shown no more states than this, unless they form a grid that is no wider than this.
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 40;

/// Values and a policy. As JSON it is `values` and `policy` by state, each without the states that have none.
#[derive(Debug, Clone)]
pub struct StateTable {
    mdp: ExplicitMdp,
    map: Option<GridMap>,
    values: Vec<Option<f64>>,
    policy: Vec<Option<usize>>,
}

impl StateTable {
    /// `values` and `policy` have an entry for each state, and the policy holds the MDP's numbers of actions.
    pub fn new(
        mdp: ExplicitMdp,
        map: Option<GridMap>,
        values: Vec<Option<f64>>,
        policy: Vec<Option<usize>>,
    ) -> Self {
        Self { mdp, map, values, policy }
    }

    /// How many states are reported: of a grid, only the cells.
    pub fn states(&self) -> usize {
        self.map.as_ref().map_or(self.mdp.states(), GridMap::cells)
    }

    fn action(&self, state: usize) -> Option<&str> {
        self.policy[state].map(|action| self.mdp.action_name(action))
    }

    /// Adds the table to a page, with values to so many decimals.
    pub(in crate::report) fn add_to(&self, page: &mut Page, decimals: usize) {
        let scale = 10_f64.powi(decimals as i32);
        // Rounding first keeps a minus sign off a zero.
        let figure = |value: f64| format!("{:.decimals$}", (value * scale).round() / scale + 0.0);
        let value = |state: usize| self.values[state].map_or("-".into(), figure);
        if let Some(map) = self.map.as_ref().filter(|map| map.rows()[0].len() <= MOST_COLUMNS) {
            let arrow = |state| self.action(state).and_then(GridMap::arrow).unwrap_or(' ');
            let cell = |cell: &Option<usize>| {
                cell.map_or("#  ".into(), |state| format!("{} {}", value(state), arrow(state)))
            };
            return page
                .grid(&map.rows().iter().map(|row| row.iter().map(cell).collect()).collect::<Vec<_>>());
        }
        let rows = (0..self.states().min(MOST_ROWS)).map(|state| {
            vec![self.mdp.state_name(state).into(), value(state), self.action(state).unwrap_or("-").into()]
        });
        page.table(&["State", "Value", "Action"], &[0, 2], rows);
        let rest = self.states().saturating_sub(MOST_ROWS);
        page.lines(
            (rest > 0).then(|| format!("--json and --out also give {}.", counted(rest, "other state"))),
        );
    }

    /// For a page: the first states' names, values and actions, and a grid's rows if it is shown whole.
    pub(in crate::report) fn for_page(&self) -> serde_json::Value {
        const MOST_CELLS: usize = 250_000;
        let map = self.map.as_ref().filter(|map| map.cells() <= MOST_CELLS);
        let state = |state| {
            let action = self.action(state);
            (self.mdp.state_name(state), self.values[state], action, action.and_then(GridMap::arrow))
        };
        let shown = if map.is_some() { self.states() } else { self.states().min(MOST_ROWS) };
        serde_json::json!({"count": self.states(), "shown": (0..shown).map(state).collect::<Vec<_>>(), "rows": map.map(GridMap::rows)})
    }

    /// Adds `values.csv`.
    pub fn add_files(&self, folder: &mut Folder) -> Result<()> {
        let rows = (0..self.states()).map(|state| {
            Row::default()
                .text("state", self.mdp.state_name(state))
                .value("value", self.values[state])
                .text("action", self.action(state).unwrap_or_default())
        });
        folder.add("values.csv", |out| write_rows(out, rows))
    }
}

impl Serialize for StateTable {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("StateTable", 2)?;
        fields.serialize_field("values", &ByState(self, |state| self.values[state]))?;
        fields.serialize_field("policy", &ByState(self, |state| self.action(state)))?;
        fields.end()
    }
}

/// An object with each state's entry, if it has one, under the state's name.
struct ByState<'a, F>(&'a StateTable, F);

impl<T: Serialize, F: Fn(usize) -> Option<T>> Serialize for ByState<'_, F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(table, entry) = self;
        out.collect_map(
            (0..table.states()).filter_map(|state| Some((table.mdp.state_name(state), entry(state)?))),
        )
    }
}
