//! `--project` and `--branch`, which narrow what a command shows.

use anyhow::{Result, bail, ensure};
use scratchpad_core::pad::known::scope_to_read;
use scratchpad_core::{Caller, Pad, Scope, Work, wrong_call};

/// What `project` names or, without it, `default`. A `branch` narrows that project, or else the caller's own.
pub fn resolve(
    pad: &Pad,
    caller: &Caller,
    project: Option<&str>,
    branch: Option<&str>,
    default: Scope,
) -> Result<Scope> {
    let named = match project.filter(|name| !name.trim().is_empty()) {
        Some(name) => Some(scope_to_read(pad, caller.project.as_ref(), name)?),
        None => None,
    };
    let Some(branch) = branch else { return Ok(named.unwrap_or(default)) };
    let caller = in_project(caller.clone(), named.as_ref(), branch)?;
    let work = Work::new(caller.filed_branch(pad, branch), None);
    let former = caller.former_works(pad, branch);
    Ok(caller.project.map_or(default, |project| Scope::Branch(project, work, former)))
}

/// The caller as an agent of the `named` project, or of its own, which `branch` must then have.
pub fn in_project(caller: Caller, named: Option<&Scope>, branch: &str) -> Result<Caller> {
    ensure!(!branch.trim().is_empty(), wrong_call!("--branch needs a name"));
    let caller = match named {
        Some(scope) => caller.in_scope(scope),
        None => caller,
    };
    if caller.project.is_none() {
        bail!(wrong_call!("--branch needs a project: run this in the project's folder, or add --project NAME"));
    }
    Ok(caller)
}
