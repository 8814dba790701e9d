//! From a place to the pad and the caller that an operation is handed.

use anyhow::Result;

use super::place::Place;
use crate::agent::caller::Caller;
use crate::config::{Environment, Host};
use crate::pad::folder::Pad;

impl Place {
    /// The pad that is used here, and who asks for it.
    pub fn open(self, environment: &Environment, host: Option<Host>) -> Result<(Pad, Caller)> {
        // What a person adds in a folder that is off must not bring its name into the pad.
        let is_filed = self.config.by_project && !self.is_off;
        let caller = Caller {
            project: self.project.filter(|_| is_filed).map(|(project, _)| project),
            repository: self.repository,
            is_off: self.is_off || environment.is_off(),
            is_off_by_config: self.is_off,
            is_unrecorded: self.is_unrecorded,
            warning: self.warning,
            ..Caller::new(environment, host)
        };
        Ok((Pad::open(self.config)?, caller))
    }
}
