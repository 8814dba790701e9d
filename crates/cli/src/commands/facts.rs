use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_memory::notes::actions::{self, Action, Done};
use scratchpad_memory::notes::{self, Change, Ledger, Made, Note, Step, undo};
use serde_json::json;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print a list as one JSON array, and a note or a change as one object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add a note, and pin it so that no model changes it
    Add {
        #[command(flatten)]
        place: Place,
        /// What it is to say, on one line
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Show a note with the words it came from, and its versions
    Show(Id),
    /// Mark notes as correct: agents then get a rule, and a stale mark or reminder is cleared. This does not pin
    Confirm {
        /// As `scratchpad facts` lists them
        #[arg(required = true)]
        id: Vec<String>,
    },
    /// Let the rollup's model change a note again
    Unpin(Id),
    /// Delete a note; the rollup will not make it again from the same lines
    Delete(Id),
    /// Reword a note, and pin it
    Edit {
        #[command(flatten)]
        id: Id,
        /// What it is to say. Further lines stay under the first
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Move a note to another section, and pin it
    Move {
        #[command(flatten)]
        id: Id,
        #[command(flatten)]
        place: Place,
    },
    /// List the changes, newest first
    Log,
    /// Revert a change, or a whole night, as a new version
    Undo {
        /// A version or a night, as `log` lists them
        version: String,
    },
    /// Set aside the damaged files of the change log, so that the notes open without them
    Repair,
}

#[derive(clap::Args)]
struct Id {
    /// As `scratchpad facts` lists it
    id: String,
}

#[derive(clap::Args)]
struct Place {
    /// about, preferences, people, working-on, rules, commitments, or knowledge/projects, /people, /preferences,
    /// /technical, /decisions
    section: Section,
    /// In a knowledge file: the person, project or subject
    #[arg(long, default_value = "", hide_default_value = true)]
    topic: String,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let act = |Id { id }: &Id, action| actions::act(&pad, id, &action, None);
    let Done { id, what, made } = match &args.command {
        None => return list(&pad, args.json),
        Some(Command::Show(id)) => return show(&pad, &id.id, args.json),
        Some(Command::Log) => return log(&pad, args.json),
        Some(Command::Repair) => return repair(&pad, args.json),
        Some(Command::Undo { version }) => return report(None, "Undone", undo::undo(&pad, version)?, args.json),
        Some(Command::Add { place, text }) => actions::add(&pad, place.section, &place.topic, text)?,
        Some(Command::Confirm { id }) => return confirm(&pad, id, args.json),
        Some(Command::Unpin(id)) => act(id, Action::Unpin)?,
        Some(Command::Delete(id)) => act(id, Action::Delete)?,
        Some(Command::Edit { id, text }) => act(id, Action::Edit(text))?,
        Some(Command::Move { id, place }) => act(id, Action::Move(place.section, &place.topic))?,
    };
    report(Some(id), what, made, args.json)
}

fn report(id: Option<NoteId>, what: &str, made: Made, json: bool) -> Result<()> {
    if json {
        output::json(&json!({"id": id, "version": made.version}))?;
    } else if let Some(id) = id {
        output::data(&id)?;
    }
    output::change_to_notes(what, &made)
}

fn confirm(pad: &Pad, ids: &[String], json: bool) -> Result<()> {
    let (ids, made) = actions::confirm_all(pad, ids)?;
    if let [id] = ids.as_slice() {
        return report(Some(id.clone()), "Confirmed", made, json);
    }
    let lines = || ids.iter().map(|id| format!("{id}\n")).collect();
    output::data(&if json { json!({"ids": ids, "version": made.version}).to_string() } else { lines() })?;
    output::change_to_notes("Confirmed", &made)
}

fn repair(pad: &Pad, json: bool) -> Result<()> {
    let set_aside = notes::set_aside_damaged(pad)?;
    output::list(&set_aside, json, |path| path.display().to_string())?;
    if set_aside.is_empty() {
        output::message("No file of the change log is damaged.");
    } else {
        output::message(
            "These files were set aside. A note that was only in them is read back from its markdown file; an edit \
             that was only in them is lost.",
        );
    }
    Ok(())
}

/// A file that cannot be written is no reason to show nothing.
fn read_ledger(pad: &Pad) -> Result<Ledger<'_>> {
    Ledger::settled(pad).or_else(|error| {
        let ledger = Ledger::peek(pad)?;
        output::message(&format!("The notes' files are not up to date, so agents may see older notes: {error:#}"));
        Ok(ledger)
    })
}

fn list(pad: &Pad, json: bool) -> Result<()> {
    let ledger = read_ledger(pad)?;
    output::messages(notes::originals(pad));
    let notes = ledger.notes();
    if json {
        return output::json(&notes);
    }
    if notes.is_empty() {
        output::message("No notes yet. Add one: scratchpad facts add preferences \"Prefers short answers\"");
    }
    notes.chunk_by(|a, b| a.section == b.section).try_for_each(|section| {
        let lines: String = section.iter().map(|note| format!("  {}\n", describe(note))).collect();
        output::data(&format!("{}\n{lines}", section[0].section))
    })
}

fn describe(note: &Note) -> String {
    let mut marks = note.marks();
    if note.pinned {
        marks.insert(0, "pinned".into());
    }
    let marks = if marks.is_empty() { String::new() } else { format!("  ({})", marks.join(", ")) };
    let has_topic = !note.topic.is_empty() && note.section != Section::Playbook;
    let topic = if has_topic { format!("{}: ", note.topic) } else { String::new() };
    format!("{}  {topic}{}{marks}", note.id, note.text)
}

fn show(pad: &Pad, id: &str, json: bool) -> Result<()> {
    let ledger = read_ledger(pad)?;
    let note = ledger.note(id)?;
    let mut text = format!("{}\nIn {}, written by: {}\n", describe(note), note.section, note.by);
    text.extend(note.reminder.iter().map(|reminder| format!("Reminder: {reminder}\n")));
    text.extend(
        note.evidence.iter().map(|evidence| format!("Evidence, {}: \"{}\"\n", evidence.source, evidence.quote)),
    );
    for change in ledger.changes().iter().rev() {
        let own: Vec<Step> = change.steps.iter().filter(|step| *step.id() == note.id).cloned().collect();
        if !own.is_empty() {
            text += &describe_change(&Change { steps: own, ..change.clone() });
        }
    }
    output::data(&if json { serde_json::to_string(note)? } else { text })
}

fn log(pad: &Pad, json: bool) -> Result<()> {
    let changes: Vec<Change> = read_ledger(pad)?.changes().iter().rev().cloned().collect();
    if changes.is_empty() && !json {
        output::message("No note has been added or changed yet.");
    }
    output::list(&changes, json, describe_change)
}

fn describe_change(Change { version, by, why, night, steps, .. }: &Change) -> String {
    let night = night.as_ref().map(|night| format!(" ({night})")).unwrap_or_default();
    let sides = steps.iter().flat_map(|step| [('-', &step.before), ('+', &step.after)]);
    let line = |(sign, note): (char, &Option<Note>)| {
        note.as_ref().map(|note| format!("  {sign} {}  {}\n", note.section, excerpt(&describe(note), 200)))
    };
    format!("{version}  {by}: {why}{night}\n{}", sides.filter_map(line).collect::<String>())
}
