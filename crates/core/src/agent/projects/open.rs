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
            let branch = repository.branch.clone().or_else(|| repository.worktree_name());
            let is_default = branch == repository.default_branch(&self.config);
            work = Work::new(if is_default { None } else { branch.as_deref() }, self.package.as_deref());
        }
        let mut caller = Caller {
            project,
            work,
            repository: self.repository,
            is_off: self.is_off || environment.is_off(),
            is_off_by_config: self.is_off,
            is_unrecorded: self.is_unrecorded && (is_filed || !self.tables.is_empty()),
            warning: self.warning,
            ..Caller::new(environment, host)
        };
        let pad = Pad::open(self.config)?;
        caller.todays_name = todays_name(&pad, &caller);
        Ok((pad, caller))
    }
}

/// A branch that is renamed during the day keeps one part of that day, so that a replace or undo finds its lines.
fn todays_name(pad: &Pad, caller: &Caller) -> Option<Work> {
    let former = caller.former_works(pad, caller.work.branch()?);
    if former.is_empty() {
        return None;
    }
    let page = pad.page(pad.today().ok()?).ok()?;
    let outline = page.outline();
    let own = outline.sections().iter().filter(|section| section.part.project == caller.project);
    own.map(|section| &section.part.work).rfind(|work| former.contains(work) || **work == caller.work).cloned()
}
