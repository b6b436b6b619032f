//! What `explain` says.

use serde::Serialize;

use crate::Result;
use crate::engine::TimeUnit;
use crate::fleet::{Contender, Decision, Losses, Plan, Scenario, Situation};
use crate::mdp::Bounds;
use crate::report::csv::{Row, write_rows};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::text::{Page, decimals, estimates, figure, percent, shell_word};

const MOST_KINDS: usize = 8;
const EXAMPLES: usize = 3;

/// A policy's decisions in one state.
#[derive(Debug, Clone, Serialize)]
pub struct FleetChoices {
    scenario: String,
    policy: String,
    state: Situation,
    decisions: Vec<Decision>,
    notes: Vec<String>,
}

impl FleetChoices {
    /// `decisions` are those of `contender` in `state`.
    pub fn new(
        scenario: &Scenario,
        contender: &Contender,
        state: Situation,
        decisions: Vec<Decision>,
        note: Option<String>,
    ) -> Self {
        let mut notes = contender.notes().to_vec();
        notes.extend(note);
        if state.uavs.len() < scenario.uavs() {
            notes.push("UAVs that were not described stand full at their first stations.".into());
        }
        Self { scenario: scenario.name().into(), policy: contender.name().into(), state, decisions, notes }
    }
}

impl Report for FleetChoices {
    fn text(&self) -> String {
        let mut page = Page::default();
        page.lines([self.scenario.clone()]);
        for Decision { uav, node, fuel, action, alternatives } in &self.decisions {
            page.lines([format!("UAV {uav}, at {node} with {fuel} fuel: {} says {action}.", self.policy)]);
            let values =
                alternatives.iter().flat_map(|choice| [choice.value, choice.optimal_value]).flatten();
            let places = decimals(values.fold(0.0, f64::min), 3).max(3);
            let cell = |value: Option<f64>| match value {
                None => "-".into(),
                Some(0.0) => "best".into(),
                Some(value) => format!("{value:.places$}"),
            };
            let rows = alternatives.iter().map(|choice| {
                let mark = if choice.action == *action { "taken" } else { "" };
                vec![choice.action.clone(), cell(choice.value), cell(choice.optimal_value), mark.into()]
            });
            page.table(&["Action", "Its own value", "Optimal value", ""], &[0, 3], rows);
        }
        let key =
            "Each value is less the best action's. Optimal values are reward in the long run; - is unknown."
                .to_owned();
        page.lines([key].into_iter().chain(self.notes.iter().cloned()));
        page.finish()
    }
}

/// Where a policy loses against the optimum.
#[derive(Debug, Clone, Serialize)]
pub struct FleetLosses {
    scenario: String,
    time_unit: TimeUnit,
    policy: String,
    #[serde(flatten)]
    plan: Plan,
    optimum: Bounds,
    losses: Losses,
    notes: Vec<String>,
}

impl FleetLosses {
    /// `losses` are those of `contender` on the plan.
    pub fn new(
        scenario: &Scenario,
        contender: &Contender,
        plan: Plan,
        optimum: Bounds,
        losses: Losses,
    ) -> Self {
        let (policy, notes) = (contender.name().into(), contender.notes().into());
        Self {
            scenario: scenario.name().into(),
            time_unit: scenario.time_unit(),
            policy,
            plan,
            optimum,
            losses,
            notes,
        }
    }
}

fn as_options(state: &Situation) -> String {
    let uavs = state.uavs.iter().map(|uav| format!("--uav {}", shell_word(uav)));
    let customers = state.customers.iter().map(|walk| format!("--customer {}", shell_word(walk)));
    uavs.chain(customers).collect::<Vec<_>>().join(" ")
}

impl Report for FleetLosses {
    fn text(&self) -> String {
        let (Losses { total, kinds }, unit) = (&self.losses, self.time_unit);
        let share = self.optimum.shortfall(self.optimum.middle() - total.mean);
        let share =
            share.map_or(String::new(), |share| format!(", {} of the optimum", percent(Some(share), 2)));
        let mut page = Page::default();
        let loss = &estimates([Some(*total)], false)[0];
        page.lines([
            self.scenario.clone(),
            format!("{} loses {loss} reward per {unit}{share}.", self.policy),
        ]);
        let rows = kinds.iter().take(MOST_KINDS).zip(1..).map(|(kind, rank): (_, u32)| {
            let figures = [
                percent(Some(kind.loss / total.mean), 1),
                figure(Some(kind.rate), 2),
                figure(Some(kind.loss / kind.rate), 2),
            ];
            [rank.to_string(), kind.when.into(), kind.does.into(), kind.should.into()]
                .into_iter()
                .chain(figures)
                .collect()
        });
        if !kinds.is_empty() {
            let times = format!("Times per {unit}");
            page.table(
                &["", "When", "A UAV", "but should", "Of the loss", &times, "Loss each"],
                &[0, 1, 2, 3],
                rows,
            );
            page.lines(["To see the costliest case of a kind, add:".into()]);
            page.verbatim(
                kinds
                    .iter()
                    .take(EXAMPLES)
                    .zip(1..)
                    .map(|(kind, rank): (_, u32)| format!("{rank}  {}", as_options(&kind.costliest))),
            );
        }
        page.lines(self.notes.iter().cloned());
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        let rows = self.losses.kinds.iter().map(|kind| {
            let row =
                Row::default().text("when", kind.when).text("does", kind.does).text("should", kind.should);
            row.value("rate", Some(kind.rate)).value("loss", Some(kind.loss))
        });
        folder.add("losses.csv", |out| write_rows(out, rows))
    }
}
