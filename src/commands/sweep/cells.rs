//! Runs one cell of a sweep, or finds it among those that were kept.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::commands::fingerprint::digest;
use crate::commands::host::Host;
use crate::commands::kind::Kind;
use crate::commands::options::{CompareOptions, Optimum};
use crate::commands::parcel::{BUILD, Parcel, Part};
use crate::commands::policy_source::{Origin, PolicySource};
use crate::commands::{fleet, pipeline};
use crate::error::require;
use crate::fleet::{Plan, RunOptions, Scenario};
use crate::progress::Progress;
use crate::report::Json;
use crate::store::{Document, PendingFile, VERSION};
use crate::study::{Goal, Measures};

/// A finished cell on disk.
#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    kind: String,
    /// All that the result depends on.
    settings: Value,
    /// Of the result as it is written here.
    checksum: u32,
    result: Measures,
}

/// A policy of a sweep.
pub(super) struct Entrant {
    pub source: PolicySource,
    /// As the user gave it.
    pub text: String,
    /// Without one, its cells are not kept.
    pub fingerprint: Option<String>,
}

impl Entrant {
    /// Solving takes all cores and may take most of the memory, and a guest may remember what it has met.
    pub fn runs_alone(&self) -> bool {
        matches!(self.source.origin, Origin::BuiltIn("mdp", _) | Origin::Guest(_))
    }
}

/// What all cells of a sweep share.
pub(super) struct Cells {
    pub kind: Kind,
    pub run: RunOptions,
    /// The plan of the scenario as it was given, whose customers every cell meets unless `run` says otherwise.
    pub common: Option<Plan>,
    pub goal: Option<Goal>,
    pub folder: Option<PathBuf>,
    pub host: Host,
}

impl Cells {
    pub fn measure(
        &self,
        document: &Document,
        entrant: &Entrant,
        progress: &dyn Progress,
    ) -> Result<Measures> {
        let options = self.options(document, &entrant.text)?;
        let RunOptions { seed, replications, horizon, warmup } = options.run;
        let settings = json!({
            "skyrelay": BUILD, "scenario": digest(document.text()), "policy": entrant.fingerprint,
            "seed": seed, "replications": replications, "horizon": horizon, "warmup": warmup,
            "wait_limit": options.wait_limit,
        });
        let path = self
            .folder
            .as_ref()
            .filter(|_| entrant.fingerprint.is_some())
            .map(|folder| folder.join(format!("{}.json", &digest(settings.to_string())[..32])));
        if let Some(result) = path.as_deref().and_then(|path| find(path, &settings)) {
            return Ok(result);
        }
        let file = path.map(PendingFile::create).transpose()?;
        let result = match &self.host.cluster {
            Some(cluster) => {
                Parcel::new(document, &options, &entrant.source, Part::Cell)?.send(&**cluster)?
            }
            None => measure(document, &options, progress)?,
        };
        let kept = Kept {
            version: VERSION,
            kind: "sweep-cell".into(),
            settings,
            checksum: checksum(&result),
            result,
        };
        file.map(|file| file.finish(|out| kept.write_json(out))).transpose()?;
        Ok(kept.result)
    }

    fn options(&self, document: &Document, policy: &str) -> Result<CompareOptions> {
        let mut options = CompareOptions {
            policies: vec![policy.into()],
            run: self.run,
            optimum: Optimum::Never,
            host: Host { guests: self.host.guests.clone(), ..Host::default() },
            ..Default::default()
        };
        if self.kind == Kind::Fleet {
            let scenario = Scenario::new(document)?;
            let unit = scenario.time_unit();
            options.run.horizon = self.run.horizon.or(self.common.map(|plan| plan.horizon));
            // A cell that is slower to settle than the scenario as given gets the warm-up that it needs.
            let plan = Plan::new(&scenario, options.run)?;
            require!(
                self.goal.is_none() || !plan.is_lopsided(&scenario),
                "--horizon",
                "must hold whole days, or whole logs under replay, for a goal to count every hour alike"
            );
            let warmup =
                self.run.warmup.unwrap_or(plan.warmup.max(self.common.map_or(0.0, |plan| plan.warmup)));
            options.run = RunOptions {
                seed: Some(plan.seed),
                replications: Some(plan.replications),
                horizon: Some(plan.horizon),
                warmup: Some(warmup),
            };
            options.wait_limit = self.goal.map(|goal| goal.wait_in(unit));
        }
        Ok(options)
    }
}

/// Measures the one policy of `options`.
pub(in crate::commands) fn measure(
    document: &Document,
    options: &CompareOptions,
    progress: &dyn Progress,
) -> Result<Measures> {
    Ok(match Kind::of(document)? {
        Kind::Fleet => {
            fleet::compare(document, options, None, progress)?.measures(options.wait_limit.is_some())
        }
        _ => pipeline::compare(document, options, progress)?.measures(),
    })
}

/// A cell that is damaged, or was made with other settings, is as good as none.
fn find(path: &Path, settings: &Value) -> Option<Measures> {
    let kept: Kept = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    (kept.version == VERSION && kept.settings == *settings && kept.checksum == checksum(&kept.result))
        .then_some(kept.result)
}

fn checksum(result: &Measures) -> u32 {
    crc32fast::hash(json!(result).to_string().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_of_format_1_opens_whole() {
        let path = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/sweep-cell.json"));
        let stored: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(json!(find(path, &stored["settings"]).unwrap()), stored["result"]);
    }
}
