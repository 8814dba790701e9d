use std::path::PathBuf;

use anyhow::Result;
use scratchpad_memory::lessons::{self, Lesson};

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Put a pattern in the playbook, or a rule in a rules file such as AGENTS.md
    Promote {
        /// As `scratchpad lessons` lists it
        id: String,
        /// The file for a rule, such as AGENTS.md [default: memory.rules_file]
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
    },
    /// Take a lesson off the queue for good
    Dismiss {
        /// As `scratchpad lessons` lists it
        id: String,
    },
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    match &args.command {
        Some(Command::Promote { id, to }) => {
            let to = to.as_deref().map(|file| invocation.environment.absolute(file)).transpose()?;
            let (path, made) = lessons::promote(&pad, id, to.as_deref())?;
            output::change_to_notes(&format!("Promoted to {}", path.display()), &made)
        }
        Some(Command::Dismiss { id }) => output::change_to_notes("Dismissed", &lessons::dismiss(&pad, id)?),
        None => {
            let (queue, errors) = lessons::queue(&pad, None)?;
            if queue.is_empty() && !args.json {
                output::message(
                    "No lesson is waiting. A line such as `- [PATTERN] Bisect first` in any day makes one.",
                );
            }
            output::list(&queue, args.json, describe)?;
            output::fail_on(&errors)
        }
    }
}

fn describe(lesson: &Lesson) -> String {
    let severity = lesson.severity.map(|severity| format!(" (severity: {severity})")).unwrap_or_default();
    let dates: Vec<String> = lesson.dates.iter().map(ToString::to_string).collect();
    format!("{}  [{}] {}{severity}\n        seen {}", lesson.id, lesson.tag, lesson.text, dates.join(", "))
}
