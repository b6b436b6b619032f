//! The library's enums as values of options.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Takes a variant by its name in JSON. Its doc comment, which it must have, is its help.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static,
{
    let schema = schemars::schema_for!(T).to_value();
    let possible = |variant: &Value| {
        let text = |key| variant[key].as_str().expect("it is documented").trim_end_matches('.').to_owned();
        PossibleValue::new(text("const")).help(text("description"))
    };
    let variants = schema["oneOf"].as_array().expect("it is an enum");
    PossibleValuesParser::new(variants.iter().map(possible))
        .try_map(|name| serde_json::from_value(name.into()))
}
