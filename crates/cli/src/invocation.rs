//! One run of the command line, and who asks for it.

use anyhow::Result;
use scratchpad_core::{Environment, Pad};

pub struct Invocation {
    pub environment: Environment,
}

impl Invocation {
    pub fn new() -> Self {
        Self { environment: Environment::of_this_process() }
    }

    pub fn pad(&self) -> Result<Pad> {
        Pad::load(&self.environment)
    }
}
