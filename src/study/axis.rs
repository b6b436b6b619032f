//! `--vary KEY=VALUES`: one scenario key, and the values that it takes.

use std::str::FromStr;

use serde_json::Value;

use crate::store::{Override, deserialize_from_str, significant};
use crate::{Error, Result};

pub(super) const MOST_CELLS: usize = 100_000;

/// A key with its values, as in `fleet.uavs=2..8`, `demand_scale=0.2..1:0.2` or `fleet.refuel=2,6`.
///
/// A range includes both ends. Any other value is written as for [`Override`].
#[derive(Debug, Clone, PartialEq)]
pub struct Axis(pub(super) Vec<Override>);

impl Axis {
    pub(crate) fn key(&self) -> &str {
        self.0[0].key()
    }
}

deserialize_from_str!(Axis);

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let expected =
            || Error::Input("expected KEY=VALUES, as in fleet.uavs=2..8 or fleet.refuel=2,6".into());
        let (key, values) = text.split_once('=').ok_or_else(expected)?;
        let mut changes: Vec<Override> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for item in items(values) {
            if item.is_empty() || key.trim().is_empty() {
                return Err(expected());
            }
            for value in range(item).transpose()?.unwrap_or_else(|| vec![item.to_owned()]) {
                let change: Override = format!("{key}={value}").parse()?;
                if !seen.insert(
                    change.value().as_f64().map_or(change.value().to_string(), |number| number.to_string()),
                ) {
                    return Err(Error::Input(format!("{value} is given twice")));
                }
                changes.push(change);
            }
        }
        Ok(Self(changes))
    }
}

/// The parts between commas, other than those inside a JSON value.
fn items(mut text: &str) -> Vec<&str> {
    let mut items = Vec::new();
    loop {
        text = text.trim_start();
        let mut json = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let json_end = match text.starts_with(['{', '[', '"']).then(|| json.next()) {
            Some(Some(Ok(_))) => json.byte_offset(),
            Some(_) => text.len(),
            None => 0,
        };
        let end = text[json_end..].find(',').map(|comma| json_end + comma);
        items.push(text[..end.unwrap_or(text.len())].trim());
        let Some(end) = end else { return items };
        text = &text[end + 1..];
    }
}

/// The values of `FIRST..LAST` or `FIRST..LAST:STEP`; `None` if it is no range.
fn range(item: &str) -> Option<Result<Vec<String>>> {
    let (first, rest) = item.split_once("..")?;
    let first: f64 = first.trim().parse().ok()?;
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    let refuse = |cause: &str| Some(Err(Error::at(item, cause)));
    let (Ok(last), Ok(step)) =
        (last.trim().parse::<f64>(), step.map(|step| step.trim().parse::<f64>()).transpose())
    else {
        return refuse("expected FIRST..LAST or FIRST..LAST:STEP");
    };
    if step.is_none() && (first.fract() != 0.0 || last.fract() != 0.0) {
        return refuse("needs a step, as in 0.2..1:0.2");
    }
    let step = step.unwrap_or(1.0);
    let steps = ((last - first) / step + 1e-9).floor();
    if !(step > 0.0 && step.is_finite() && steps >= 0.0) {
        return refuse("must rise, by a step above 0");
    }
    if steps >= MOST_CELLS as f64 {
        return refuse("has over 100,000 values, the limit");
    }
    // Twelve digits leave out the rounding error of the sum, as in 0.1 + 0.2.
    let value = |nth: u32| significant(first + f64::from(nth) * step, 12).to_string();
    Some(Ok((0..=steps as u32).map(value).collect()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ranges_lists_and_json_mix() {
        let values = |text: &str| {
            json!(text.parse::<Axis>().unwrap().0.iter().map(Override::value).collect::<Vec<_>>())
        };
        assert_eq!(values("k=2..4, 8"), json!([2, 3, 4, 8]));
        assert_eq!(values("k=0.1..0.3:0.1"), json!([0.1, 0.2, 0.3]));
        assert_eq!(
            values(r#"k=word,{"a":1,"b":[2,3]},null,"x,y""#),
            json!(["word", {"a": 1, "b": [2, 3]}, null, "x,y"])
        );
    }

    #[test]
    fn what_is_no_list_of_values_is_refused() {
        for text in [
            "k", "k=", "=1", "k=1,,2", "k=4..2", "k=0.2..1", "k=1..2:0", "k=1..x", "k=1,1.0", "k=1..1e9",
            "k={",
        ] {
            assert!(text.parse::<Axis>().is_err(), "{text}");
        }
    }
}
