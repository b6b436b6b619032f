//! Tables of Q values, and acting on them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What has been learned of one option.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Entry {
    /// Its Q value.
    pub value: f64,
    /// How often that was updated.
    pub visits: u32,
}

/// Q values by key.
pub trait QTable {
    /// The entry, which is all 0 if it was never updated.
    fn get(&self, key: u64) -> Entry;

    /// The entry, to be updated; `None` if the table has no room for it.
    fn get_mut(&mut self, key: u64) -> Option<&mut Entry>;

    /// How many entries have been updated.
    fn entries(&self) -> usize;
}

/// A table whose keys count up from 0.
#[derive(Debug, Clone)]
pub struct DenseTable(Vec<Entry>);

impl DenseTable {
    /// For the keys below `keys`.
    pub fn new(keys: usize) -> Self {
        Self(vec![Entry::default(); keys])
    }
}

impl QTable for DenseTable {
    #[inline]
    fn get(&self, key: u64) -> Entry {
        self.0[key as usize]
    }

    #[inline]
    fn get_mut(&mut self, key: u64) -> Option<&mut Entry> {
        Some(&mut self.0[key as usize])
    }

    fn entries(&self) -> usize {
        self.0.iter().filter(|entry| entry.visits > 0).count()
    }
}

/// A table that holds only the keys that it has met, up to a limit.
#[derive(Debug, Clone)]
pub struct SparseTable {
    entries: FxHashMap<u64, Entry>,
    most: usize,
}

impl SparseTable {
    /// An empty table that will take no more than `most` entries.
    pub fn new(most: usize) -> Self {
        Self { entries: FxHashMap::default(), most }
    }

    /// Whether new keys are being turned down.
    pub fn is_full(&self) -> bool {
        self.entries.len() >= self.most
    }

    /// The entries with at least so many visits, in order of key.
    pub fn sorted(&self, least_visits: u32) -> Vec<(u64, Entry)> {
        let kept = self.entries.iter().filter(|(_, entry)| entry.visits >= least_visits);
        let mut entries: Vec<_> = kept.map(|(&key, &entry)| (key, entry)).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        entries
    }
}

impl FromIterator<(u64, Entry)> for SparseTable {
    fn from_iter<I: IntoIterator<Item = (u64, Entry)>>(entries: I) -> Self {
        let entries: FxHashMap<_, _> = entries.into_iter().collect();
        Self { most: entries.len(), entries }
    }
}

impl QTable for SparseTable {
    #[inline]
    fn get(&self, key: u64) -> Entry {
        self.entries.get(&key).copied().unwrap_or_default()
    }

    #[inline]
    fn get_mut(&mut self, key: u64) -> Option<&mut Entry> {
        if self.is_full() { self.entries.get_mut(&key) } else { Some(self.entries.entry(key).or_default()) }
    }

    fn entries(&self) -> usize {
        self.entries.len()
    }
}

/// When to leave the guide's option for another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trust {
    /// Both entries must have this many visits.
    pub visits: u32,
    /// The other must be ahead by this times √(1/n + 1/m), where n and m are their visits.
    pub margin: f64,
}

impl Trust {
    /// The option to take, and its value.
    #[inline]
    pub fn best(self, table: &impl QTable, keys: &[u64], guide: usize) -> (usize, f64) {
        let guided = table.get(keys[guide]);
        let (mut best, mut highest) = ((guide, guided.value), guided.value);
        if guided.visits < self.visits {
            return best;
        }
        for (option, entry) in keys.iter().map(|&key| table.get(key)).enumerate() {
            let spread = || (1.0 / f64::from(entry.visits) + 1.0 / f64::from(guided.visits)).sqrt();
            let sure = if self.margin > 0.0 { entry.value - self.margin * spread() } else { entry.value };
            if (sure > highest) & (entry.visits >= self.visits) {
                (best, highest) = ((option, entry.value), sure);
            }
        }
        best
    }

    /// Whether there is a choice, and the table knows too little to make it.
    pub fn falls_back(self, table: &impl QTable, keys: &[u64], guide: usize) -> bool {
        let is_believed = |key: u64| table.get(key).visits >= self.visits;
        let mut others = keys.iter().copied().filter(|&key| key != keys[guide]).peekable();
        others.peek().is_some() && !(is_believed(keys[guide]) && others.any(is_believed))
    }
}
