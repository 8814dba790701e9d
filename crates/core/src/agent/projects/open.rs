//! From a place to the pad and the caller that an operation is handed.

use anyhow::Result;

use super::place::Place;
use crate::agent::caller::Caller;
use crate::config::{Environment, Host};
use crate::pad::folder::Pad;
use crate::scope::Work;

impl Place {
    /// The pad that is used here, and who asks for it.
    pub fn open(self, environment: &Environment, host: Option<Host>) -> Result<(Pad, Caller)> {
        // What a person adds in a folder that is off must not bring its name into the pad.
        let is_filed = self.config.by_project && !self.is_off;
        let project = if is_filed { self.project.map(|(project, _)| project) } else { None };
        let mut work = Work::default();
        if let (Some(_), Some(repository)) = (&project, &self.repository) {
            let is_default = repository.branch == repository.default_branch(&self.config);
            work = Work::new(if is_default { None } else { repository.branch.as_deref() }, self.package.as_deref());
        }
        let caller = Caller {
            project,
            work,
            repository: self.repository,
            is_off: self.is_off || environment.is_off(),
            is_off_by_config: self.is_off,
            is_unrecorded: self.is_unrecorded && (is_filed || !self.tables.is_empty()),
            warning: self.warning,
            ..Caller::new(environment, host)
        };
        Ok((Pad::open(self.config)?, caller))
    }
}
