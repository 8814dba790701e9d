//! The errors that a program may want to tell from the rest. Each holds its message.

use std::fmt;

#[derive(Debug)]
pub enum Refusal {
    /// It would be refused whatever the files held.
    Invalid(String),
    /// It names something that is not there.
    Missing(String),
    /// It was made from a view that is out of date.
    Outdated(String),
    /// The same call may succeed in a moment.
    Busy(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Invalid(message) | Self::Missing(message) | Self::Outdated(message) | Self::Busy(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Refusal {}
