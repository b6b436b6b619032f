//! Changes to a document, written `KEY=VALUE`.

use std::str::FromStr;

use serde_json::{Map, Value};

use super::spelling::deserialize_from_str;
use super::suggest::unknown;
use crate::{Error, Result};

/// One change to a document, such as `fleet.uavs=3` or `routes.*.rate=0.1`.
///
/// The key is dotted. Within a list a part is an item's `id`, an index from 0, or `*` for every item.
/// The value is JSON or a bare word, and `null` removes the key.
#[derive(Debug, Clone, PartialEq)]
pub struct Override {
    key: String,
    value: Value,
}

deserialize_from_str!(Override);

impl FromStr for Override {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, value) = text
            .split_once('=')
            .map(|(key, value)| (key.trim(), value.trim()))
            .filter(|(key, value)| !key.is_empty() && !value.is_empty())
            .ok_or_else(|| Error::Input("expected KEY=VALUE, as in fleet.uavs=3".into()))?;
        let value = match serde_json::from_str(value) {
            Ok(json) => json,
            Err(cause) if value.starts_with(['{', '[', '"']) => {
                return Err(Error::at("the value is not valid JSON", cause));
            }
            // JSON has no `.5` or `+2`, but people type them.
            Err(_) => match value.parse::<f64>() {
                Ok(number) if number.is_finite() => number.into(),
                _ => value.into(),
            },
        };
        // Errors write a place as `routes[0].rate`, so that is accepted back.
        Ok(Self { key: key.replace('[', ".").replace(']', ""), value })
    }
}

impl Override {
    /// Sets `key` to `value`.
    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        Self { key: key.to_owned(), value: value.into() }
    }

    /// The dotted key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The new value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The same change within the object at `parent`.
    pub(crate) fn below(&self, parent: &str) -> Self {
        Self { key: format!("{parent}.{}", self.key), value: self.value.clone() }
    }

    pub(crate) fn apply(&self, document: &mut Value) -> Result<()> {
        let parts: Vec<&str> = self.key.split('.').collect();
        self.set(document, &parts).map_err(|cause| Error::at(format_args!("--set {}", self.key), cause))
    }

    fn set(&self, target: &mut Value, parts: &[&str]) -> Result<(), String> {
        let Some((&part, rest)) = parts.split_first() else {
            *target = self.value.clone();
            return Ok(());
        };
        let removes = self.value.is_null();
        match target {
            Value::Array(items) => {
                for index in select(items, part)?.rev() {
                    if removes && rest.is_empty() {
                        items.remove(index);
                    } else {
                        self.set(&mut items[index], rest)?;
                    }
                }
                Ok(())
            }
            Value::Object(entries) if removes && !entries.contains_key(part) => {
                // Removing what is absent changes nothing, but a misspelt key must not pass for that.
                let close = |key: &String| strsim::damerau_levenshtein(key, part) <= 2 && key.len() > 3;
                if entries.keys().any(close) {
                    return Err(unknown("key", part, entries.keys().map(String::as_str)));
                }
                Ok(())
            }
            Value::Object(entries) if removes && rest.is_empty() => {
                entries.shift_remove(part);
                Ok(())
            }
            Value::Object(entries) => self.set(entries.entry(part).or_insert(Value::Null), rest),
            _ => {
                *target = match target.as_str() {
                    // A bare choice, as in `"timing": "exponential"`, stands for every key below it.
                    Some(_) => {
                        return Err(format!("`{part}` cannot be set inside {target}; set the whole value"));
                    }
                    None if target.is_null() => Value::Object(Map::new()),
                    None => return Err(format!("{target} has no key `{part}`")),
                };
                self.set(target, parts)
            }
        }
    }
}

/// The items of a list that one part of a key picks.
fn select(items: &[Value], part: &str) -> Result<std::ops::Range<usize>, String> {
    fn id(item: &Value) -> Option<&str> {
        item.get("id")?.as_str()
    }
    if part == "*" {
        return Ok(0..items.len());
    }
    let named = items.iter().position(|item| id(item) == Some(part));
    match named.or_else(|| part.parse().ok()) {
        Some(index) if index < items.len() => Ok(index..index + 1),
        Some(index) => Err(format!("there is no item {index} in a list of {}; the first is 0", items.len())),
        None if items.iter().any(|item| id(item).is_some()) => {
            Err(unknown("id", part, items.iter().filter_map(id)))
        }
        None => Err(format!("expected an index or `*` in this list, not `{part}`")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn changed(change: &str) -> Result<Value> {
        let mut document =
            json!({"list": [{"id": "a", "x": 1}, {"id": "b", "x": 2}], "limits": {"customers": 3}});
        change.parse::<Override>()?.apply(&mut document)?;
        Ok(document)
    }

    #[test]
    fn lists_take_an_index_an_id_or_a_star() {
        let xs = |change| changed(change).map(|d| json!([d["list"][0]["x"], d["list"][1]["x"]])).unwrap();
        assert_eq!(xs("list.1.x=5"), json!([1, 5]));
        assert_eq!(xs("list[1].x=.5"), json!([1, 0.5]));
        assert_eq!(xs("list.a.x=word"), json!(["word", 2]));
        assert_eq!(xs("list.*.x=[1]"), json!([[1], [1]]));
    }

    #[test]
    fn null_removes_and_missing_objects_appear() {
        assert_eq!(changed("limits.customers=null").unwrap()["limits"], json!({}));
        assert_eq!(changed("list.a=null").unwrap()["list"], json!([{"id": "b", "x": 2}]));
        assert_eq!(changed("new.key=1").unwrap()["new"], json!({"key": 1}));
    }

    #[test]
    fn a_key_that_picks_nothing_is_an_error() {
        for change in ["list.2.x=1", "list.c.x=1", "limits.customers.x=1", "limits.custmers=null", "x", "x={"]
        {
            assert!(changed(change).is_err(), "{change}");
        }
    }
}
