//! The textbook grid world, as an explicit MDP.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::error::require;
use crate::mdp::{Criterion, ExplicitMdp, Transitions, check_reward};
use crate::store::Document;
use crate::{Error, Result};

const OPEN: char = '.';
const WALL: char = '#';
const START: char = 'S';
/// Clockwise, each with its arrow and its step in rows and columns.
const MOVES: [(&str, char, (isize, isize)); 4] =
    [("up", '↑', (-1, 0)), ("right", '→', (0, 1)), ("down", '↓', (1, 0)), ("left", '←', (0, -1))];
/// Transitions are numbered in 32 bits, and a cell has up to 12.
const MOST_CELLS: usize = 100_000_000;

/// A walk on a slippery grid.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a scenario")]
#[schemars(title = "skyrelay grid scenario")]
pub(crate) struct GridFile {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The format's version.
    #[serde(rename = "version")]
    #[schemars(extend("const" = 1))]
    _version: f64,
    /// The kind of scenario.
    #[serde(rename = "kind")]
    #[schemars(extend("const" = "grid"))]
    _kind: String,
    /// A label for reports. By default, the file's name.
    name: Option<String>,
    /// From the top down: `.` is open, `#` a wall, `S` the start, and any other character an exit.
    rows: Vec<String>,
    /// What each exit pays, by its character.
    #[serde(default, deserialize_with = "distinct_exits")]
    exits: BTreeMap<char, f64>,
    /// What every other cell pays. By default, 0.
    step_reward: Option<f64>,
    /// The chance that a move goes sideways, half to each side. By default, 0.
    #[schemars(range(min = 0, max = 1))]
    slip: Option<f64>,
    /// Below 1 for discounted reward, 1 for total reward, or `average`.
    discount: Criterion,
    /// Whether an exit leads to the start instead of ending the episode. By default, false.
    restart: Option<bool>,
}

/// A grid world. Its cells are the states "1", "2" and so on, column by column from the bottom left.
///
/// An exit has the one action `exit`. Without `restart`, that leads to a last, terminal state, which is no cell.
#[derive(Debug, Clone)]
pub struct Grid {
    mdp: ExplicitMdp,
    map: GridMap,
}

/// Where a grid's states lie.
#[derive(Debug, Clone)]
pub struct GridMap {
    rows: Vec<Vec<Option<usize>>>,
    cells: usize,
}

impl Grid {
    /// Checks a document of kind `grid`. An error names the file, the place in it and the cause.
    pub fn new(document: &Document) -> Result<Self> {
        document.kind(&["grid"])?;
        document.parse::<GridFile>()?.build(document.stem()).map_err(|error| error.within(document.origin()))
    }

    /// The grid as an MDP.
    pub fn mdp(&self) -> &ExplicitMdp {
        &self.mdp
    }

    /// The MDP, and where its states lie.
    pub fn into_parts(self) -> (ExplicitMdp, GridMap) {
        (self.mdp, self.map)
    }
}

impl GridMap {
    /// From the top down, each cell's state, or `None` for a wall.
    pub fn rows(&self) -> &[Vec<Option<usize>>] {
        &self.rows
    }

    /// The number of cells that are not walls. They are the first states.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The arrow for an action's name, if it is a move.
    pub fn arrow(action: &str) -> Option<char> {
        MOVES.iter().find(|(name, ..)| *name == action).map(|&(_, arrow, _)| arrow)
    }

    /// The state that a move from a cell leads to, unless a wall or the edge is in the way.
    fn neighbour(&self, (row, column): (usize, usize), direction: usize) -> Option<usize> {
        let (.., (down, right)) = MOVES[direction % MOVES.len()];
        *self.rows.get(row.checked_add_signed(down)?)?.get(column.checked_add_signed(right)?)?
    }
}

impl GridFile {
    fn build(self, default_name: String) -> Result<Grid> {
        let symbols = self.symbols()?;
        let (slip, restart) = (self.slip.unwrap_or(0.0), self.restart.unwrap_or(false));
        require!((0.0..=1.0).contains(&slip), "slip", "must be from 0 to 1, not {slip}");
        let step_reward =
            check_reward(self.step_reward.unwrap_or(0.0)).map_err(|why| Error::at("step_reward", why))?;

        let (height, width) = (symbols.len(), symbols[0].len());
        let places = (0..width).flat_map(|column| (0..height).rev().map(move |row| (row, column)));
        let places: Vec<_> = places.filter(|&(row, column)| symbols[row][column] != WALL).collect();
        require!(!places.is_empty(), "rows", "must have a cell that is not a wall");
        let mut map = GridMap { rows: vec![vec![None; width]; height], cells: places.len() };
        for (state, &(row, column)) in places.iter().enumerate() {
            map.rows[row][column] = Some(state);
        }
        let mut starts = (0..map.cells).filter(|&state| symbols[places[state].0][places[state].1] == START);
        let start = starts.next().unwrap_or(0);
        require!(starts.next().is_none(), "rows", "must have at most one start `{START}`");

        let (mut transitions, mut action_labels) = (Transitions::default(), Vec::new());
        for (state, &place) in places.iter().enumerate() {
            if let Some(&reward) = self.exits.get(&symbols[place.0][place.1]) {
                transitions.add_outcome(if restart { start } else { map.cells }, 1.0);
                transitions.end_action(reward);
                action_labels.push(MOVES.len() as u32);
            } else {
                for direction in 0..MOVES.len() {
                    let mut outcomes = BTreeMap::new();
                    for (turns, chance) in [(0, 1.0 - slip), (1, slip / 2.0), (3, slip / 2.0)] {
                        let target = map.neighbour(place, direction + turns).unwrap_or(state);
                        *outcomes.entry(target).or_default() += chance;
                    }
                    outcomes.into_iter().for_each(|(target, chance)| transitions.add_outcome(target, chance));
                    transitions.end_action(step_reward);
                    action_labels.push(direction as u32);
                }
            }
            transitions.end_state();
        }
        let mut state_names: Vec<Box<str>> = (1..=map.cells).map(|cell| cell.to_string().into()).collect();
        if !restart && action_labels.contains(&(MOVES.len() as u32)) {
            transitions.end_state();
            state_names.push("end".into());
        }
        let labels = MOVES.iter().map(|&(name, ..)| name).chain(["exit"]).map(Box::from).collect();
        let (name, criterion) = (self.name.unwrap_or(default_name), self.discount);
        let mdp = ExplicitMdp { name, criterion, start, transitions, state_names, labels, action_labels };
        Ok(Grid { mdp, map })
    }

    /// The rows' characters, which form a rectangle and all have a meaning.
    fn symbols(&self) -> Result<Vec<Vec<char>>> {
        let has_meaning = |symbol: char| [OPEN, WALL, START].contains(&symbol);
        for (&symbol, &reward) in &self.exits {
            require!(!has_meaning(symbol), "exits", "`{symbol}` already has a meaning in `rows`");
            check_reward(reward).map_err(|why| Error::at(format_args!("exits.{symbol}"), why))?;
        }
        let symbols: Vec<Vec<char>> = self.rows.iter().map(|row| row.chars().collect()).collect();
        let width = symbols.first().ok_or_else(|| Error::at("rows", "must have at least one row"))?.len();
        require!(width * symbols.len() <= MOST_CELLS, "rows", "must have at most {MOST_CELLS} cells");
        for (index, row) in symbols.iter().enumerate() {
            let place = format!("rows[{index}]");
            require!(row.len() == width, place, "has {} cells, but the first row has {width}", row.len());
            for &symbol in row {
                require!(
                    has_meaning(symbol) || self.exits.contains_key(&symbol),
                    place,
                    "`{symbol}` is not `{OPEN}`, `{WALL}`, `{START}` or a key of `exits`"
                );
            }
        }
        Ok(symbols)
    }
}

/// A plain map would keep the last of a repeated key without a word.
fn distinct_exits<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<char, f64>, D::Error> {
    struct Exits;

    impl<'de> Visitor<'de> for Exits {
        type Value = BTreeMap<char, f64>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object with what each exit pays")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut exits = BTreeMap::new();
            while let Some((symbol, reward)) = entries.next_entry()? {
                if exits.insert(symbol, reward).is_some() {
                    return Err(A::Error::custom(format_args!("repeated exit `{symbol}`")));
                }
            }
            Ok(exits)
        }
    }

    input.deserialize_map(Exits)
}
