//! Options that a program gives by name, such as Python's keywords.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::document::{Document, explain};
use super::suggest::unknown;
use crate::{Error, Result};

/// Values that are taken out one by one, each as the type of its option. An error names the keyword.
///
/// A count may be `4.0`, a number may be text, a list may stand for its items with commas between them, and an item
/// for a list of one.
#[derive(Debug)]
pub struct Keywords {
    given: Map<String, Value>,
    known: Vec<String>,
}

impl Keywords {
    /// From a JSON object.
    pub fn new(json: &str) -> Result<Self> {
        Ok(Self { given: Document::new("keywords", json).parse()?, known: Vec::new() })
    }

    /// The value of `key`, or the default if it was not given.
    pub fn take<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T> {
        Ok(self.read(key, serde_json::from_value)?.unwrap_or_default())
    }

    /// A struct whose every field is a keyword, and may be left out.
    pub fn take_fields<T: Serialize + DeserializeOwned + Default>(&mut self) -> Result<T> {
        let (mut filled, mut fields) = (T::default(), json!(T::default()));
        let keys: Vec<String> = fields.as_object().expect("it is a struct").keys().cloned().collect();
        for key in keys {
            let with = |value| {
                fields[&key] = value;
                T::deserialize(&fields)
            };
            filled = self.read(&key, with)?.unwrap_or(filled);
        }
        Ok(filled)
    }

    /// Refuses any keyword that was not taken.
    pub fn finish(self) -> Result<()> {
        let refusal =
            |key: &String| Error::Input(unknown("keyword", key, self.known.iter().map(String::as_str)));
        self.given.keys().next().map(refusal).map_or(Ok(()), Err)
    }

    fn read<T>(
        &mut self,
        key: &str,
        mut parse: impl FnMut(Value) -> serde_json::Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key.into());
        let Some(value) = self.given.shift_remove(key) else { return Ok(None) };
        let parsed = parse(value.clone()).or_else(|cause| {
            let text = typed(&value);
            let number = text.parse::<u64>().map(Value::from).or(text.parse::<f64>().map(Value::from));
            let text = (value.is_array() || value.is_number()).then(|| text.into());
            let spellings = [Some(json!([value])), text, number.ok().filter(Value::is_number)];
            spellings.into_iter().flatten().map(parse).find_map(Result::ok).ok_or(cause)
        });
        parsed.map(Some).map_err(|cause| {
            // Serde names a count by its type, as in `u32`.
            Error::at(
                key,
                explain(&cause.to_string())
                    .replace("expected u", "expected a whole number from 0 to below 2^"),
            )
        })
    }
}

/// A value as a person would type it.
fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join(","),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}
