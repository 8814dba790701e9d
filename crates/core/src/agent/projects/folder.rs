//! The folder that an agent works in, as its host tells the hook and the server.

use std::path::Path;

use crate::config::{Environment, Host};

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
