//! Something that went wrong without stopping the operation.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// One sentence, without a capital or a full stop. An adapter adds its own prefix, and no warning changes an exit code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Warning(String);

impl Warning {
    /// From a message, or from an error with all its causes.
    pub fn new(message: impl Display) -> Self {
        Self(format!("{message:#}"))
    }

    /// For a host that shows a single line. `None` if there are no warnings.
    pub fn joined(warnings: impl IntoIterator<Item = Self>) -> Option<Self> {
        warnings.into_iter().reduce(|first, next| Self(format!("{first} Also, {next}")))
    }

    /// The value of `outcome`. An error is added to `warnings` instead.
    pub fn on_error<T>(outcome: anyhow::Result<T>, warnings: &mut Vec<Self>) -> Option<T> {
        outcome.map_err(|error| warnings.push(Self::new(error))).ok()
    }
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
