//! Who made a change to the notes.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Actor {
    Person,
    Agent,
    /// The night pass.
    Model,
    /// The rollup, by rule alone.
    Rollup,
    /// A rendered line whose own change has not reached this machine.
    Sync,
}

impl fmt::Display for Actor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
