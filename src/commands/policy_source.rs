//! What `--policy` can name: a built-in policy, a file of settings, or a saved table.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use super::fingerprint::of_files;
use super::host::Guest;
use crate::error::require;
use crate::store::{Document, Override, TensorFile, unknown};
use crate::{Error, Result};

/// A policy as the user named it, before any kind of scenario has made sense of it.
pub(super) struct PolicySource {
    /// Its name in reports.
    pub name: String,
    pub origin: Origin,
}

pub(super) enum Origin {
    BuiltIn(&'static str, Settings),
    Saved(PathBuf),
    Guest(Arc<dyn Guest>),
}

/// A file of settings, if there is one.
pub(super) struct Settings(Option<Document>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile<T> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    policy: String,
    name: Option<String>,
    settings: Option<T>,
}

/// The settings of a policy that has none.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NoSettings {}

impl PolicySource {
    /// Resolves each of `named`, which may use the names of `guests` and in `built_in`. No two get the same name.
    pub fn resolve_all(
        named: &[String],
        built_in: &[&'static str],
        guests: &[Arc<dyn Guest>],
    ) -> Result<Vec<Self>> {
        let resolve = |text: &String| match guests.iter().find(|guest| guest.name() == text) {
            Some(guest) => Ok(Self { name: text.clone(), origin: Origin::Guest(guest.clone()) }),
            None => Self::resolve("--policy", text, built_in),
        };
        let mut sources = named.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let names: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
        for (index, source) in sources.iter_mut().enumerate() {
            require!(
                !named[..index].contains(&named[index]),
                "--policy",
                "`{}` is given twice",
                named[index]
            );
            if names.iter().filter(|&name| *name == source.name).count() > 1 {
                source.name.clone_from(&named[index]);
            }
        }
        Ok(sources)
    }

    /// The file that it was named by.
    pub fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Saved(path) => Some(path),
            Origin::BuiltIn(_, Settings(document)) => document.as_ref().map(|file| Path::new(file.origin())),
            Origin::Guest(_) => None,
        }
    }

    /// What it is made from: a built-in name, or the contents of its files. Of a guest, that cannot be known.
    pub fn fingerprint(&self) -> Result<Option<String>> {
        match (self.file(), &self.origin) {
            (Some(path), _) => of_files(path).map(Some),
            (None, Origin::BuiltIn(name, _)) => Ok(Some((*name).into())),
            (None, _) => Ok(None),
        }
    }

    /// Resolves the `--method` of training, and makes these changes to its settings.
    pub fn resolve_method(
        text: &str,
        learners: &[&'static str],
        changes: &[Override],
    ) -> Result<(&'static str, Settings)> {
        let Origin::BuiltIn(name, Settings(document)) = Self::resolve("--method", text, learners)?.origin
        else {
            return Err(Error::at(
                "--method",
                format_args!("{text} is already trained; use it as a --policy"),
            ));
        };
        let blank =
            || Document::new(name, json!({"version": 1, "kind": "policy", "policy": name}).to_string());
        let changes: Vec<_> = changes.iter().map(|change| change.below("settings")).collect();
        Ok((name, Settings(Some(document.unwrap_or_else(blank).with(&changes)?))))
    }

    fn resolve(option: &'static str, text: &str, built_in: &[&'static str]) -> Result<Self> {
        let find = |name: &str| built_in.iter().copied().find(|&known| known == name);
        let not_found =
            |place, name: &str| Error::at(place, unknown("policy", name, built_in.iter().copied()));
        let path = Path::new(text);
        if let Some(policy) = find(text) {
            return Ok(Self { name: policy.into(), origin: Origin::BuiltIn(policy, Settings(None)) });
        }
        if !path.is_file() && !text.contains(['.', '/', '\\']) {
            return Err(not_found(option, text));
        }
        if TensorFile::recognises(path) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Self { name, origin: Origin::Saved(path.into()) });
        }
        let document = Document::read(path)?;
        document.kind(&["policy"])?;
        let file: SettingsFile<IgnoredAny> = document.parse()?;
        let policy = find(&file.policy).ok_or_else(|| not_found("policy", &file.policy).within(text))?;
        let name = file.name.unwrap_or_else(|| document.stem());
        Ok(Self { name, origin: Origin::BuiltIn(policy, Settings(Some(document))) })
    }
}

impl Settings {
    /// The folder from which files that the settings name are found.
    pub fn folder(&self) -> &Path {
        self.0.as_ref().and_then(|document| Path::new(document.origin()).parent()).unwrap_or(Path::new(""))
    }

    /// Hands the settings, or the defaults, to `check`, whose errors name a key of them.
    pub fn read<T: DeserializeOwned + Default, U>(&self, check: impl FnOnce(T) -> Result<U>) -> Result<U> {
        let Some(document) = &self.0 else { return check(T::default()) };
        let file: SettingsFile<T> = document.parse()?;
        check(file.settings.unwrap_or_default())
            .map_err(|error| error.within("settings").within(document.origin()))
    }
}
