//! Runs one cell of a sweep, or finds it among those that were kept.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Goal;
use crate::commands::kind::Kind;
use crate::commands::{CompareOptions, Optimum, fleet, pipeline};
use crate::fleet::{Plan, RunOptions, Scenario};
use crate::progress::Progress;
use crate::report::{Json, Measures};
use crate::store::{Document, PendingFile, VERSION};
use crate::{Error, Result};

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

/// What all cells of a sweep share.
pub(super) struct Cells {
    pub kind: Kind,
    pub run: RunOptions,
    /// The plan of the scenario as it was given, whose customers every cell meets unless `run` says otherwise.
    pub common: Option<Plan>,
    pub goal: Option<Goal>,
    pub folder: Option<PathBuf>,
}

impl Cells {
    /// `policy` comes with its [`fingerprint`].
    pub fn measure(
        &self,
        document: &Document,
        policy: &(String, String),
        progress: &dyn Progress,
    ) -> Result<Measures> {
        let options = self.options(document, &policy.0)?;
        let RunOptions { seed, replications, horizon, warmup } = options.run;
        let settings = json!({
            "skyrelay": [env!("CARGO_PKG_VERSION"), env!("SKYRELAY_SOURCE")], "scenario": digest(document.text()), "policy": policy.1,
            "seed": seed, "replications": replications, "horizon": horizon, "warmup": warmup,
            "wait_limit": options.wait_limit,
        });
        let path = self
            .folder
            .as_ref()
            .map(|folder| folder.join(format!("{}.json", &digest(settings.to_string())[..32])));
        if let Some(result) = path.as_deref().and_then(|path| find(path, &settings)) {
            return Ok(result);
        }
        let file = path.map(PendingFile::create).transpose()?;
        let result = match self.kind {
            Kind::Fleet => fleet::compare(document, &options, None, progress)?.measures(self.goal.is_some()),
            _ => pipeline::compare(document, &options, progress)?.measures(),
        };
        let kept = Kept {
            version: VERSION,
            kind: "sweep-cell".into(),
            settings,
            checksum: checksum(&result),
            result,
        };
        if let Some(mut file) = file {
            file.append(|out| kept.write_json(out))?;
            file.commit()?;
        }
        Ok(kept.result)
    }

    fn options(&self, document: &Document, policy: &str) -> Result<CompareOptions> {
        let mut options = CompareOptions {
            policies: vec![policy.into()],
            run: self.run,
            optimum: Optimum::Never,
            ..Default::default()
        };
        if self.kind == Kind::Fleet {
            let scenario = Scenario::new(document)?;
            let unit = scenario.time_unit();
            options.run.horizon = self.run.horizon.or(self.common.map(|plan| plan.horizon));
            // A cell that is slower to settle than the scenario as given gets the warm-up that it needs.
            let plan = Plan::new(&scenario, options.run)?;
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

/// A cell that is damaged, or was made with other settings, is as good as none.
fn find(path: &Path, settings: &Value) -> Option<Measures> {
    let kept: Kept = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    (kept.version == VERSION && kept.settings == *settings && kept.checksum == checksum(&kept.result))
        .then_some(kept.result)
}

fn checksum(result: &Measures) -> u32 {
    crc32fast::hash(json!(result).to_string().as_bytes())
}

fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What a policy is made from: a built-in name, or the contents of its file and of the files that that names.
pub(super) fn fingerprint(policy: &str, is_built_in: bool) -> Result<String> {
    if is_built_in {
        return Ok(policy.to_owned());
    }
    let (mut hasher, mut files) = (Sha256::new(), vec![PathBuf::from(policy)]);
    let mut read = 0;
    while let Some(path) = files.get(read).cloned() {
        read += 1;
        let unreadable = |cause| Error::at(path.display(), format_args!("cannot be read: {cause}"));
        let mut file =
            std::io::BufReader::with_capacity(1 << 16, std::fs::File::open(&path).map_err(unreadable)?);
        while let chunk @ [_, ..] = std::io::BufRead::fill_buf(&mut file).map_err(unreadable)? {
            hasher.update(chunk);
            let length = chunk.len();
            std::io::BufRead::consume(&mut file, length);
        }
        if crate::store::TensorFile::recognises(&path) {
            continue;
        }
        let mut values =
            vec![Document::read(&path).and_then(|document| document.parse()).unwrap_or(Value::Null)];
        while let Some(value) = values.pop() {
            match value {
                Value::Object(entries) => values.extend(entries.into_iter().map(|(_, value)| value)),
                Value::String(name) => {
                    let named = path.with_file_name("").join(name).canonicalize().ok();
                    let named = named.filter(|named| named.is_file() && !files.contains(named));
                    files.extend(named);
                }
                _ => {}
            }
        }
    }
    Ok(hex(&hasher.finalize()))
}
