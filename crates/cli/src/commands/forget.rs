use std::collections::BTreeSet;
use std::io;

use anyhow::{Result, ensure};
use scratchpad_core::Pad;
use scratchpad_core::pad::forget::{Forget, Matches};
use scratchpad_core::text::phrase::{count, excerpt};

use crate::{WrongCall, output};

#[derive(clap::Args)]
pub struct Args {
    /// The exact text; case matters
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let pad = Pad::load()?;
    let forget = Forget::new(&pad, &args.text).map_err(WrongCall)?;
    let matches = scratchpad_memory::forget::find(&pad, &forget)?;
    if let Some(heading) = &pad.config.only_under {
        output::message(&format!("Of each day, only what is under \"{heading}\" is searched."));
    }
    let is_nowhere = matches.lines.is_empty() && matches.versions.is_empty();
    if is_nowhere && pad.config.memory.transcripts {
        output::message(
            "That text is in no day and not in history, but a transcript that is still to be imported may hold it.",
        );
    } else if is_nowhere {
        // An index may still hold a line that was deleted by hand.
        scratchpad_search::erase(&pad)?;
        output::message("That text is in no day and not in history.");
        return output::fail_on(&matches.errors);
    }
    show(&matches)?;
    ensure!(args.yes || is_confirmed()?, "nothing was erased");
    let errors = scratchpad_memory::forget::erase(&pad, &forget);
    // Last, or a search in between would index the text again.
    scratchpad_search::erase(&pad)?;
    output::fail_on(&errors?)?;
    output::message("Erased. Git, backups, other machines' history and agents' transcripts may still hold it.");
    Ok(())
}

fn show(matches: &Matches) -> Result<()> {
    for line in &matches.lines {
        output::data(&format!("{}:{}: {}", line.path.display(), line.number, excerpt(&line.text, 300)))?;
    }
    if !matches.versions.is_empty() {
        let days: Vec<String> = BTreeSet::from_iter(&matches.versions).iter().map(ToString::to_string).collect();
        output::data(&format!("history: {} of {}", count(matches.versions.len(), "version"), days.join(", ")))?;
    }
    Ok(())
}

fn is_confirmed() -> Result<bool> {
    eprint!("Erase it from all of these? This cannot be undone. [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
