//! A JSON file on its way to becoming a model.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeOwned, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::number::whole;
use super::overrides::Override;
use super::suggest::unknown;
use super::text::read_text;
use crate::error::require;
use crate::{Error, Result};

/// The format version that this release writes. It reads every one up to that.
pub(crate) const VERSION: u32 = 1;

/// The text of a scenario or of a policy's settings, with the name by which errors refer to it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Document {
    origin: String,
    text: String,
    /// Overrides rewrite the text, after which its line numbers mean nothing to the user.
    rewritten: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `kind`")]
struct Header {
    #[serde(deserialize_with = "whole")]
    version: u32,
    kind: String,
}

impl Document {
    /// Reads a file of at most 1 GiB, in UTF-8 or with a byte-order mark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let origin = path.as_ref().display();
        let (text, malformed) = read_text(path.as_ref())?;
        require!(!malformed, &origin, "is not UTF-8 text; save it as UTF-8");
        Ok(Self::new(origin.to_string(), text))
    }

    /// A document from JSON text. Errors will call it `origin`.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into(), rewritten: false }
    }

    /// The name by which errors refer to the document.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The JSON, with any changes made.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file's name without folder or ending.
    pub fn stem(&self) -> String {
        Path::new(&self.origin).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The document with these changes made, in order.
    pub fn with(self, overrides: &[Override]) -> Result<Self> {
        if overrides.is_empty() {
            return Ok(self);
        }
        self.parse::<DistinctKeys>()?;
        let mut value: Value = self.parse()?;
        for change in overrides {
            change.apply(&mut value).map_err(|error| error.within(&self.origin))?;
        }
        Ok(Self { text: value.to_string(), rewritten: true, ..self })
    }

    /// Which of `kinds` the document says that it is. Its format version must be one that is known.
    pub fn kind<'a>(&self, kinds: &[&'a str]) -> Result<&'a str> {
        let Header { version, kind } = self.parse()?;
        check_version(version).map_err(|error| error.within(&self.origin))?;
        kinds.iter().copied().find(|&known| known == kind).ok_or_else(|| {
            Error::at("kind", unknown("kind", &kind, kinds.iter().copied())).within(&self.origin)
        })
    }

    /// The document as a `T`. An error names the file, the path to the value, and the cause.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| {
            // Tracking the path slows parsing down, so it waits until there is something to report.
            let mut input = serde_json::Deserializer::from_str(&self.text);
            let traced = serde_path_to_error::deserialize::<_, T>(&mut input).err();
            let path = traced.filter(|traced| traced.path().iter().len() > 0 && error.is_data());
            let position = format!("line {} column {}", error.line(), error.column());
            let message = error.to_string();
            let cause = explain(message.strip_suffix(&format!(" at {position}")).unwrap_or(&message));
            let cause = if error.is_data() { cause } else { format!("not valid JSON: {cause}") };
            let error = match (path, self.rewritten) {
                (Some(traced), true) => Error::at(traced.path(), cause),
                (Some(traced), false) => Error::at(format_args!("{} ({position})", traced.path()), cause),
                (None, true) => Error::Input(cause),
                (None, false) => Error::at(position, cause),
            };
            error.within(&self.origin)
        })
    }
}

pub(super) fn check_version(version: u32) -> Result<()> {
    require!(
        (1..=VERSION).contains(&version),
        "version",
        "is {version}, but the latest that this release reads is {VERSION}"
    );
    Ok(())
}

/// Serde's message in a user's words, with a suggestion for a misspelt key or choice.
pub(super) fn explain(message: &str) -> String {
    for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "choice")] {
        if let Some((name, known)) =
            message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected"))
        {
            return unknown(what, name, known.split('`').skip(1).step_by(2));
        }
    }
    [
        ("missing field", "missing key"),
        ("duplicate field", "repeated key"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
        ("type: sequence", "type: a list"),
        ("type: map", "type: an object"),
        ("unit variant", "a bare name"),
        ("struct variant", "an object with its settings"),
        ("EOF", "the file ends"),
    ]
    .iter()
    .fold(message.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours))
}

/// Any JSON in which no object repeats a key. A [`Value`] would keep the last one without a word.
struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some((key, Self)) = entries.next_entry::<String, Self>()? {
            if let Some(key) = seen.replace(key) {
                return Err(A::Error::custom(format_args!("repeated key `{key}`")));
            }
        }
        Ok(self)
    }
}
