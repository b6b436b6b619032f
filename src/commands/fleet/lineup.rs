//! From the policies that a user names to policies that are ready to run.

use serde::Deserialize;

use crate::commands::policy_source::{NoSettings, Origin, PolicySource};
use crate::commands::{CompareOptions, Optimum};
use crate::fleet::{Contender, FleetMdp, Greedy, MdpOutline, RollingHorizon, Scenario, ValueTable};
use crate::mdp::{Bounds, Stopping};
use crate::progress::Progress;
use crate::{Error, Result};

/// In the order of a default comparison.
const BUILT_IN: [&str; 3] = ["mdp", "rolling-horizon", "greedy"];

/// An MDP is solved without being asked for only if it has at most 10 to this power of states. The limit is a
/// count, so that a command does the same on every machine.
const QUICK_LOG10_STATES: f64 = 8.0;

/// The policies of one comparison, and what preparing them found out.
pub(super) struct Lineup {
    policies: Vec<(String, Ready)>,
    pub optimum: Option<Bounds>,
    pub notes: Vec<String>,
}

/// A policy whose settings are known to be good. All are checked before any long work begins.
enum Checked {
    Ready(Ready),
    ToSolve(Box<FleetMdp>, Stopping),
}

enum Ready {
    Greedy,
    RollingHorizon(Box<RollingHorizon>),
    Table(Box<ValueTable>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MdpSettings {
    tolerance: Option<f64>,
}

impl Lineup {
    pub fn prepare(
        scenario: &Scenario,
        origin: &str,
        options: &CompareOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let compile = || FleetMdp::new(scenario).map_err(|error| error.within(origin));
        let mut notes = Vec::new();
        let mut named = options.policies.clone();
        if named.is_empty() {
            named = BUILT_IN.map(String::from).into();
            if let Err(why) = quick_outline(scenario) {
                named.retain(|name| name != "mdp");
                notes.push(format!("Left out mdp: {why}."));
            }
        }
        let check = |source: PolicySource| Ok((source.name, check(source.origin, scenario, compile)?));
        let checked = PolicySource::resolve_all(&named, &BUILT_IN)?
            .into_iter()
            .map(check)
            .collect::<Result<Vec<_>>>()?;
        let mut policies = Vec::new();
        for (name, policy) in checked {
            let ready = match policy {
                Checked::Ready(ready) => ready,
                Checked::ToSolve(mdp, stopping) => Ready::Table(mdp.solve(stopping, progress)?.into()),
            };
            policies.push((name, ready));
        }

        let of_tables = policies
            .iter()
            .filter_map(|(_, ready)| if let Ready::Table(table) = ready { table.optimum() } else { None });
        let mut optimum = of_tables.min_by(|a, b| a.width().total_cmp(&b.width()));
        let is_exact = |outline: &MdpOutline| outline.simplifications().is_empty();
        let solves = match options.optimum {
            _ if optimum.is_some() => false,
            Optimum::Always => {
                let simplified =
                    MdpOutline::new(scenario).map_err(|error| error.within(origin))?.simplifications();
                crate::error::require!(
                    simplified.is_empty(),
                    "--optimum",
                    "cannot be known, since in the MDP {}",
                    simplified.join(" and ")
                );
                true
            }
            Optimum::Auto => quick_outline(scenario).as_ref().is_ok_and(is_exact),
            Optimum::Never => false,
        };
        if solves {
            optimum = compile()?.solve(Stopping::default(), progress)?.optimum();
        }
        Ok(Self { policies, optimum, notes })
    }

    pub fn contenders(&self) -> Vec<Contender<'_>> {
        self.policies.iter().map(|(name, ready)| ready.contender(name)).collect()
    }
}

impl Ready {
    fn contender(&self, name: &str) -> Contender<'_> {
        match self {
            Self::Greedy => Contender::new(name, |_| Greedy::default()),
            Self::RollingHorizon(planner) => Contender::new(name, |_| planner.policy()),
            Self::Table(table) => Contender::new(name, |_| table.policy()).with_notes(table.notes()),
        }
    }
}

fn check(origin: Origin, scenario: &Scenario, compile: impl Fn() -> Result<FleetMdp>) -> Result<Checked> {
    Ok(Checked::Ready(match origin {
        Origin::Saved(path) => Ready::Table(ValueTable::load(path, scenario)?.into()),
        Origin::BuiltIn("mdp", settings) => {
            let stopping = settings.read(|MdpSettings { tolerance }| Stopping::new(tolerance, None))?;
            return Ok(Checked::ToSolve(compile()?.into(), stopping));
        }
        Origin::BuiltIn("rolling-horizon", settings) => {
            Ready::RollingHorizon(settings.read(|settings| RollingHorizon::new(scenario, &settings))?.into())
        }
        Origin::BuiltIn(_, settings) => settings.read(|NoSettings {}| Ok(Ready::Greedy))?,
    }))
}

fn quick_outline(scenario: &Scenario) -> Result<MdpOutline> {
    let outline = MdpOutline::new(scenario)?;
    if outline.size().log10_states <= QUICK_LOG10_STATES {
        return outline.check_fit().map(|()| outline);
    }
    let advice = if outline.fits() { "; ask for it with --policy mdp" } else { "" };
    Err(Error::Input(format!("the MDP has {}{advice}", outline.size())))
}
