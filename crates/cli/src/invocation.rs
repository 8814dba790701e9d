//! One run of the command line, and who asks for it.

use anyhow::Result;
use scratchpad_core::pad::notices::{self, Audience};
use scratchpad_core::{Caller, Environment, Pad, Place};

use crate::output;

pub struct Invocation {
    pub environment: Environment,
}

impl Invocation {
    pub fn new() -> Self {
        Self { environment: Environment::of_this_process() }
    }

    /// The pad of the working folder, and the person there.
    pub fn open(&self) -> Result<(Pad, Caller)> {
        let (pad, caller) = Place::find(&self.environment)?.for_typed_command().open(&self.environment, None)?;
        if let Some(warning) = &caller.warning {
            output::warn(warning);
        }
        for notice in notices::take(&pad, Audience::Person, usize::MAX) {
            output::message(&format!("scratchpad: {notice}"));
        }
        Ok((pad, caller))
    }

    pub fn pad(&self) -> Result<Pad> {
        Ok(self.open()?.0)
    }
}
