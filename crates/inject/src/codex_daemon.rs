//! Codex's background server runs the hook with the variables of the launch that started it, for every later launch too.

use scratchpad_core::{Environment, Host, config};

use crate::answer::Answer;

/// The server puts a folder of its own package on the PATH.
const PACKAGE: &str = "app-server-daemon";

/// `answer`, with a word for the person if a variable that is meant for one conversation holds for all.
pub fn with_warning(answer: Option<Answer>, environment: &Environment, host: Host) -> Option<Answer> {
    let is_daemon = environment.variable("PATH").is_some_and(|path| path.to_string_lossy().contains(PACKAGE));
    let variable = if host != Host::Codex || !is_daemon {
        return answer;
    } else if environment.is_off() {
        config::OFF
    } else if environment.variable(config::PROJECT).is_some() {
        config::PROJECT
    } else {
        return answer;
    };
    let warning = format!(
        "daily-scratchpad: Codex's background server was started with {variable}, so that holds for every conversation \
         until you run `codex app-server daemon stop`. To set it for one conversation, start Codex with --no-daemon."
    );
    let mut answer = answer.unwrap_or(Answer { host, ..Answer::default() });
    answer.warning = Some(answer.warning.map_or(warning.clone(), |earlier| format!("{warning} {earlier}")));
    Some(answer)
}
