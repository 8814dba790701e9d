//! Whether the rollup has been running, and reaching its model.

use scratchpad_core::formats::nights;
use scratchpad_core::{Config, Environment, Pad};

use super::finding::Finding;

/// A config or a pad that cannot be opened is reported by the checks of the pad.
pub fn check(environment: &Environment) -> Vec<Finding> {
    let Ok(config) = Config::load(environment) else { return Vec::new() };
    let pads = config.of_every_pad().into_iter().filter_map(|config| Pad::open(config).ok());
    let fault = |pad: Pad| {
        let problem = format!("{}: {}", pad.config.dir.display(), nights::warning(&pad)?);
        Some(Finding::fault("rollup", problem, "`scratchpad status` shows the last run"))
    };
    pads.filter_map(fault).collect()
}
