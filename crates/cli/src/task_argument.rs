//! The `TASK…` that `done`, `drop` and `move` take.

use anyhow::Result;
use scratchpad_core::pad::known::scope_to_read;
use scratchpad_core::tasks::find::{self, Reach, Reader, Target};
use scratchpad_core::tasks::line::TaskId;
use scratchpad_core::{Caller, Day, Pad};

use crate::shield::unshield;

#[derive(clap::Args)]
pub struct TaskArguments {
    /// An id from `scratchpad open`, or some of a task's words. Single words in a row name one task
    #[arg(required = true, value_name = "TASK", value_parser = unshield)]
    tasks: Vec<String>,
    /// Where words are looked for: a project, `none` or `all` [default: this folder's project and the general part]
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
}

impl TaskArguments {
    pub fn find(&self, pad: &Pad, caller: &Caller, today: Day) -> Result<Vec<Target>> {
        // Taken one by one, the words of `done call bob` could close "call Ana" and "pay Bob".
        let is_word = |argument: &str| !argument.contains(char::is_whitespace) && TaskId::parse(argument).is_none();
        let queries: Vec<String> =
            self.tasks.chunk_by(|a, b| is_word(a) && is_word(b)).map(|words| words.join(" ")).collect();
        let own = caller.project.as_ref();
        let named = self.project.as_deref().filter(|name| !name.trim().is_empty());
        let reach = Reach::new(named.map(|name| scope_to_read(pad, own, name)).transpose()?, own);
        find::find(pad, &Vec::from_iter(queries.iter().map(String::as_str)), &reach, Reader::Person, today)
    }
}
