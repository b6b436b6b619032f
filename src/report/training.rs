//! What `train` says.

use serde::Serialize;
use serde_json::json;

use super::csv::{Row, write_rows};
use super::explicit::StateTable;
use super::folder::Folder;
use super::forms::Report;
use super::html::WebPage;
use super::text::{Page, counted, estimates, figure, percent};
use crate::Result;
use crate::engine::TimeUnit;
use crate::fleet::{Learned, Reduction, Scenario, Training};
use crate::mdp::Criterion;
use crate::mdp::learning::CurvePoint;
use crate::store::grouped;

/// A policy learned for a fleet.
#[derive(Debug, Clone, Serialize)]
pub struct FleetTraining {
    scenario: String,
    time_unit: TimeUnit,
    #[serde(flatten)]
    training: Training,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<TableSize>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    weights: Vec<(&'static str, f64)>,
    notes: Vec<String>,
    curve: Vec<CurvePoint>,
}

#[derive(Debug, Clone, Serialize)]
struct TableSize {
    entries_met: usize,
    entries_believed: usize,
    reduction: Reduction,
}

fn as_object<S: serde::Serializer>(pairs: &[(&str, f64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().copied())
}

impl FleetTraining {
    /// The report on a policy that has just been trained.
    pub fn new(scenario: &Scenario, learned: &Learned) -> Self {
        let entries_met = learned.curve().last().map_or(0, |point| point.entries);
        Self {
            scenario: scenario.name().to_owned(),
            time_unit: scenario.time_unit(),
            training: learned.training().clone(),
            table: learned.table().map(|(entries_believed, reduction)| TableSize {
                entries_met,
                entries_believed,
                reduction,
            }),
            weights: learned.weights().unwrap_or_default(),
            notes: learned.notes(),
            curve: learned.curve().to_vec(),
        }
    }
}

impl Report for FleetTraining {
    fn web_page(&self) -> WebPage {
        let Training { method, check, .. } = &self.training;
        let (rate, lead) = (estimates([Some(check.reward_rate)], false), estimates([Some(check.lead)], true));
        let verdict = if check.passed {
            "beats greedy"
        } else {
            "did not learn to beat greedy, so it acts as greedy does"
        };
        let finding = format!(
            "{method} {verdict}. On fresh customers what it learned earns {} per {}, a difference of {}.",
            rate[0], self.time_unit, lead[0]
        );
        WebPage::new("training", &self.scenario, finding, json!(self))
    }

    fn text(&self) -> String {
        let Training { method, seed, check, .. } = &self.training;
        let mut page = Page::default();
        let table = self.table.as_ref().map(|table| {
            format!(
                "The table met {} entries and believes {}{}. {} of decisions fall back on greedy.",
                grouped(table.entries_met as u64),
                grouped(table.entries_believed as u64),
                if table.reduction.merges() { ", with states merged" } else { "" },
                percent(check.fallback_share, 2)
            )
        });
        page.lines(
            [self.scenario.clone(), format!("{method}, seed {seed}. {}", self.notes.join(" "))]
                .into_iter()
                .chain(table),
        );
        let rates = estimates([check.reward_rate, check.greedy_reward_rate, check.lead].map(Some), false);
        let rows = [method.as_str(), "greedy", "Paired difference"]
            .into_iter()
            .zip(rates)
            .map(|(name, rate)| vec![name.into(), rate]);
        page.table(&["On fresh customers", &format!("Reward per {}", self.time_unit)], &[0], rows);
        page.lines(check.wait_difference.map(|wait| {
            format!("Mean wait, less greedy's: {} {}", estimates([Some(wait)], false)[0], self.time_unit)
        }));
        if !self.weights.is_empty() {
            let rows =
                self.weights.iter().map(|(name, weight)| vec![(*name).to_owned(), format!("{weight:+.2}")]);
            page.table(&["Feature", "Weight"], &[0], rows);
        }
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        if !self.weights.is_empty() {
            let rows = self
                .weights
                .iter()
                .map(|&(name, weight)| Row::default().text("feature", name).value("weight", Some(weight)));
            folder.add("weights.csv", |out| write_rows(out, rows))?;
        }
        add_curve(&self.curve, folder)
    }
}

/// Values learned for a grid or a general MDP.
#[derive(Debug, Clone, Serialize)]
pub struct ExplicitTraining {
    /// The scenario's name.
    pub scenario: String,
    /// What was learned.
    pub discount: Criterion,
    /// The learner's name.
    pub method: &'static str,
    /// The steps that it learned from.
    pub steps: u64,
    /// The root of its random streams.
    pub seed: u64,
    /// The estimate of the average reward, under that criterion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain_estimate: Option<f64>,
    /// The largest distance of a learned value from the optimal one, where the model is small enough to solve.
    pub largest_error: Option<f64>,
    /// How many states were never visited, and so have no value.
    pub unvisited: usize,
    /// The values and the policy.
    #[serde(flatten)]
    pub table: StateTable,
    /// The learning curve.
    pub curve: Vec<CurvePoint>,
}

impl Report for ExplicitTraining {
    fn web_page(&self) -> WebPage {
        let error = self.largest_error.map_or(String::new(), |error| {
            format!(" None is more than {} from the optimal value.", figure(Some(error), 2))
        });
        let finding = format!(
            "{} estimated each state's {} in {} steps.{error}",
            self.method,
            self.discount,
            grouped(self.steps)
        );
        let data = json!({"seed": self.seed, "states": self.table.for_page(), "curve": self.curve});
        WebPage::new("values", &self.scenario, finding, data)
    }

    fn text(&self) -> String {
        let Self { method, seed, discount, .. } = self;
        let mut page = Page::default();
        page.lines([
            self.scenario.clone(),
            format!("{method} for {} steps, seed {seed}: estimates of {discount}", grouped(self.steps)),
        ]);
        self.table.add_to(&mut page, 3);
        let gain = self.gain_estimate.map(|gain| {
            format!(
                "Average reward: about {} per step. Values are relative to the start's.",
                figure(Some(gain), 3)
            )
        });
        let error = self
            .largest_error
            .map(|error| format!("Largest distance from the optimal values: {}", figure(Some(error), 2)));
        let unvisited =
            (self.unvisited > 0).then(|| format!("Never visited: {}", counted(self.unvisited, "state")));
        page.lines(gain.into_iter().chain(error).chain(unvisited));
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        self.table.add_files(folder)?;
        add_curve(&self.curve, folder)
    }
}

fn add_curve(curve: &[CurvePoint], folder: &mut Folder) -> Result<()> {
    let row = |point: &CurvePoint| {
        Row::default()
            .value("steps", Some(point.steps))
            .value("reward_rate", point.reward_rate)
            .value("entries", Some(point.entries))
    };
    folder.add("curve.csv", |out| write_rows(out, curve.iter().map(row)))
}
