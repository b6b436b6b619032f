//! What `sweep` says.

mod finding;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::csv::{Row, write_rows};
use super::folder::Folder;
use super::forms::Report;
use super::html::WebPage;
use super::text::{Page, counted, estimates, percent};
use crate::engine::TimeUnit;
use crate::stats::Estimate;
use crate::study::{Cell, Contest, Pair, ServiceGoal, Sizing, Sweep, plain};
use crate::{Error, Result};

/// The measures that a terminal shows, with their titles.
const SHOWN: [(&str, &str); 7] = [
    ("cost", "Discounted cost"),
    ("reward_rate", "Reward rate"),
    ("wait", "Mean wait"),
    ("wait_p95", "p95"),
    ("turned_away_share", "Turned away"),
    ("abandoned_share", "Gave up"),
    ("within_goal", "Within the goal"),
];

/// Each policy on each scenario of a grid.
#[derive(Debug, Clone, Serialize)]
pub struct SweepReport {
    scenario: String,
    time_unit: Option<TimeUnit>,
    seed: u64,
    keys: Vec<String>,
    goal: Option<ServiceGoal>,
    finding: String,
    sizing: Vec<SizingRow>,
    cells: Vec<Cell>,
    differences: Vec<Pair>,
    verdicts: Vec<Contest>,
}

#[derive(Debug, Clone, Serialize)]
struct SizingRow {
    #[serde(flatten)]
    sizing: Sizing,
    remark: String,
}

impl SweepReport {
    pub(crate) fn new((scenario, time_unit): (String, Option<TimeUnit>), seed: u64, sweep: Sweep) -> Self {
        let Sweep { goal, sizing, cells, differences, verdicts } = sweep;
        let finding = match goal.zip(time_unit) {
            Some((goal, unit)) => finding::of_sizing(&sizing, goal, unit),
            None => finding::of_grid(&cells, &verdicts),
        };
        let row = |sizing: Sizing| SizingRow { remark: finding::remark(sizing.shortfall), sizing };
        let (keys, sizing) =
            (cells[0].values.keys().cloned().collect(), sizing.into_iter().map(row).collect());
        Self { scenario, time_unit, seed, keys, goal, finding, sizing, cells, differences, verdicts }
    }

    /// Every cell, in the order of the grid.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    fn measures(&self) -> Vec<&str> {
        let first = self.cells.iter().find_map(|cell| cell.found.as_ref());
        first.map(|found| found.measures.keys().map(String::as_str).collect()).unwrap_or_default()
    }

    /// The cells' notes and errors. One that holds in all of a policy's cells is given once.
    fn remarks(&self) -> Vec<String> {
        fn said(cell: &Cell) -> impl Iterator<Item = String> {
            let notes = cell.found.iter().flat_map(|found| found.notes.clone());
            notes.chain(cell.error.iter().map(|error| format!("FAILED: {error}")))
        }
        let mut counts = rustc_hash::FxHashMap::<_, usize>::default();
        for cell in &self.cells {
            said(cell)
                .map(Some)
                .chain([None])
                .for_each(|remark| *counts.entry((&cell.policy, remark)).or_default() += 1);
        }
        let lines = self.cells.iter().flat_map(|cell| said(cell).map(move |remark| (cell, remark))).map(
            |(cell, remark)| {
                let is_common =
                    counts[&(&cell.policy, Some(remark.clone()))] == counts[&(&cell.policy, None)];
                let place =
                    if is_common { String::new() } else { format!(" with {}", Cell::label(&cell.values)) };
                format!("{}{place}: {remark}", cell.policy)
            },
        );
        let mut seen = rustc_hash::FxHashSet::default();
        lines.filter(|line| seen.insert(line.clone())).collect()
    }

    fn add_sizing(&self, page: &mut Page) {
        let others: Vec<&str> = self.sizing[0].sizing.values.keys().map(String::as_str).collect();
        let rows = self.sizing.iter().map(|SizingRow { sizing, remark }| {
            let uavs = sizing.uavs.map_or("none".into(), |uavs| uavs.to_string());
            let own = [sizing.policy.clone(), uavs, share(sizing.within_goal), remark.clone()];
            sizing.values.values().map(plain).chain(own).collect()
        });
        let left: Vec<usize> = (0..=others.len()).chain([others.len() + 3]).collect();
        page.table(
            &[&others[..], &["Policy", "UAVs needed", "Within the goal", "Remark"]].concat(),
            &left,
            rows,
        );
    }
}

/// Near 100% the interval is lopsided, so both ends are given.
fn share(estimate: Option<Estimate>) -> String {
    let ends = estimate.and_then(|share| share.low.zip(share.high));
    let ends = ends.map(|(low, high)| format!(" ({:.1} to {:.1})", 100.0 * low, 100.0 * high));
    percent(estimate.map(|share| share.mean), 1) + &ends.unwrap_or_default()
}

/// Numbers stay numbers, and all else stays text.
fn with_values(values: &Map<String, Value>) -> Row {
    values.iter().fold(Row::default(), |row, (key, value)| match value {
        Value::Number(number) => row.value(key, Some(number)),
        other => row.text(key, &plain(other)),
    })
}

impl Report for SweepReport {
    fn text(&self) -> String {
        let mut page = Page::default();
        let unit = self.time_unit.map_or(String::new(), |unit| format!(" Times are in {unit}."));
        page.lines([self.scenario.clone(), format!("Seed {}. ± is a 95% interval.{unit}", self.seed)]);
        let measures = self.measures();
        let is_above_0 = |name: &str| {
            self.cells.iter().any(|cell| cell.measure(name).is_some_and(|found| found.mean > 0.0))
        };
        let tells = |name: &str| name != "abandoned_share" || is_above_0(name);
        let shown: Vec<_> =
            SHOWN.into_iter().filter(|(name, _)| measures.contains(name) && tells(name)).collect();
        let column = |&(name, _): &(&str, &str)| {
            let figures = self.cells.iter().map(|cell| cell.measure(name));
            match name {
                "turned_away_share" | "abandoned_share" => {
                    figures.map(|share| percent(share.map(|share| share.mean), 1)).collect()
                }
                "within_goal" => figures.map(share).collect(),
                // Cells can be far apart in size, so each is rounded by itself.
                _ => figures.flat_map(|figure| estimates([figure], false)).collect(),
            }
        };
        let columns: Vec<Vec<String>> = shown.iter().map(column).collect();
        let rows = self.cells.iter().enumerate().map(|(index, cell)| {
            let figures = columns.iter().map(|column| column[index].clone());
            cell.values.values().map(plain).chain([cell.policy.clone()]).chain(figures).collect()
        });
        let titles = shown.iter().map(|&(_, title)| title);
        let header: Vec<&str> =
            self.keys.iter().map(String::as_str).chain(["Policy"]).chain(titles).collect();
        page.table(&header, &(0..=self.keys.len()).collect::<Vec<_>>(), rows);
        page.lines(self.remarks());
        if !self.sizing.is_empty() {
            self.add_sizing(&mut page);
        }
        page.lines([self.finding.clone()]);
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        let measures = self.measures();
        let rows = self.cells.iter().map(|cell| {
            let row = with_values(&cell.values).text("policy", &cell.policy);
            (measures.iter().fold(row, |row, name| row.estimate(name, cell.measure(name))))
                .value("overloaded", cell.found.as_ref().map(|found| found.overloaded))
                .text("notes", &cell.found.as_ref().map(|found| found.notes.join(" ")).unwrap_or_default())
                .text("error", cell.error().unwrap_or_default())
        });
        folder.add("sweep.csv", |out| write_rows(out, rows))?;
        let rows = self.differences.iter().map(|pair| {
            let row = with_values(&pair.values).text("policy", &pair.policy).text("baseline", &pair.baseline);
            let paired = [("cost", pair.cost), ("reward_rate", pair.reward_rate), ("wait", pair.wait)];
            paired
                .into_iter()
                .filter(|(name, _)| measures.contains(name))
                .fold(row, |row, (name, difference)| row.estimate(name, difference))
        });
        if !self.differences.is_empty() {
            folder.add("differences.csv", |out| write_rows(out, rows))?;
        }
        let rows = self.sizing.iter().map(|SizingRow { sizing, remark }| {
            let row = with_values(&sizing.values).text("policy", &sizing.policy).value("uavs", sizing.uavs);
            row.estimate("within_goal", sizing.within_goal).text("remark", remark)
        });
        if self.sizing.is_empty() { Ok(()) } else { folder.add("sizing.csv", |out| write_rows(out, rows)) }
    }

    fn web_page(&self) -> WebPage {
        WebPage::new(
            "sweep",
            &self.scenario,
            self.finding.clone(),
            json!({"seed": self.seed, "sweep": self, "remarks": self.remarks()}),
        )
    }

    fn failure(&self) -> Option<Error> {
        let failed = self.cells.iter().filter(|cell| cell.error.is_some()).count();
        (failed > 0).then(|| {
            Error::Limit(format!(
                "{failed} of {} failed; the others are reported",
                counted(self.cells.len(), "cell")
            ))
        })
    }
}
