//! Reading a tool call's JSON arguments.

use anyhow::Result;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::failure::wrong_call;
use crate::text::phrase::excerpt;
use crate::text::secrets;

pub type Arguments = Map<String, Value>;

/// Models leave an optional argument out by sending null or, for a choice, an empty string.
pub fn parse_arguments<T: DeserializeOwned>(mut arguments: Arguments) -> Result<T> {
    // Gemini CLI adds `wait_for_previous` to every call.
    arguments
        .retain(|name, value| !(value.is_null() || (name == "mode" && value == "") || name == "wait_for_previous"));
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let message = error.to_string();
        if secrets::find_all(&message).is_empty() {
            wrong_call!("bad arguments: {}", excerpt(&message, 300))
        } else {
            wrong_call!("bad arguments: check their names and types")
        }
    })
}

/// A date argument as text: models also send the offset -3 as a number.
pub fn date_text<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    match Value::deserialize(value)? {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(Error::custom("expected a string such as \"today\", \"-1\" or \"YYYY-MM-DD\"")),
    }
}
