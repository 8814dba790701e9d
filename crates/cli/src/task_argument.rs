//! The `TASK…` that `done`, `drop` and `move` take.

use anyhow::Result;
use scratchpad_core::tasks::find::{self, Reach, Reader, Target};
use scratchpad_core::tasks::line::TaskId;
use scratchpad_core::{Caller, Day, Pad, Scope};

#[derive(clap::Args)]
pub struct TaskArguments {
    /// An id from `scratchpad open`, or some of a task's words. Single words in a row name one task
    #[arg(required = true, value_name = "TASK")]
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
        let reach = Reach::new(self.project.as_deref().and_then(Scope::parse), caller.project.as_ref());
        find::find(pad, &Vec::from_iter(queries.iter().map(String::as_str)), &reach, Reader::Person, today)
    }
}
