//! The folder that an agent works in, as its host tells the hook and the server.

use std::path::Path;

use crate::agent::repository::Repository;
use crate::config::{Config, Environment, Host};
use crate::files::real_path::real_path;

/// `environment` with the agent's folder as its working folder. `given` is what the host's event or call names.
pub fn in_agents_folder(environment: &Environment, host: Option<Host>, given: Option<&Path>) -> Environment {
    // Only its own variable counts: a host that was started from another inherits that one's.
    let variable = host.and_then(|host| host.profile().start_folder_variable);
    let start_folder = variable.and_then(|name| environment.variable(name)).map(Path::new);
    let told = start_folder.or(given).filter(|folder| folder.is_absolute());
    // A client that knows no project, such as a desktop app, starts its servers at the root or at HOME.
    let is_home = |folder: &Path| environment.home().is_ok_and(|home| home == folder);
    let is_stand_in = |folder: &Path| folder.parent().is_none() || (host.is_none() && is_home(folder));
    let own = environment.working_dir.as_deref().filter(|folder| !is_stand_in(folder));
    let mut moved = environment.clone();
    moved.working_dir = told.or(own).map(Path::to_owned);
    moved
}

/// The agent's folder, if its host has taken it to another worktree of the repository since it started: the same place
/// in the checkout that holds `root`.
pub fn in_entered_worktree(environment: &Environment, root: &Path) -> Option<Environment> {
    let (start, root) = (real_path(environment.working_dir.as_deref()?), real_path(root));
    if start == root {
        return None;
    }
    let config = Config::load(environment).ok()?;
    let [started_in, entered] = [&start, &root]
        .map(|folder| Repository::enclosing(&config, folder).flatten().find(|found| !found.is_submodule));
    let (started_in, entered) = (started_in?, entered?);
    if started_in.common_dir != entered.common_dir || started_in.top == entered.top {
        return None;
    }
    let mut moved = environment.clone();
    moved.working_dir = Some(entered.top.join(started_in.within(&start)));
    Some(moved)
}
