//! A note that an agent saves.

use anyhow::{Result, ensure};
use scratchpad_core::agent::tool_names::SAVE;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::pad::claims;
use scratchpad_core::{Pad, Project, refused};

use super::note::checked_text;
use super::{Actor, Evidence, Ledger, Note, Origin, Step, key};

pub enum Saved {
    New(Section, NoteId),
    /// A note already said it.
    Known(Section, NoteId),
}

/// Whether an agent that worked in `project` saved it.
pub(super) fn was_saved_in(note: &Note, project: &Project) -> bool {
    let tag = project_tag(project);
    note.evidence.iter().any(|evidence| matches!(&evidence.source, Origin::Call(call) if call.ends_with(&tag)))
}

/// A hash, so that the log holds no name that `forget` would have to find.
fn project_tag(project: &Project) -> String {
    format!(" (project {:08x})", claims::hash(project.key()) >> 32)
}

/// It only ever adds, so it cannot change a pinned note. Also gives what else the agent should know.
pub fn by_agent(
    pad: &Pad,
    project: Option<&Project>,
    section: Section,
    topic: &str,
    text: &str,
) -> Result<(Saved, Vec<String>)> {
    let text = checked_text(pad, text, topic)?;
    let mut ledger = Ledger::open_to_add(pad)?;
    let time = pad.config.clock.local(pad.config.clock.now()?).format("%F %R");
    let call = format!("{SAVE} call at {time}{}", project.map(project_tag).unwrap_or_default());
    let evidence = Evidence { date: ledger.today, source: Origin::Call(call), quote: text.clone() };
    let note = Note::new(section, if section.is_fact() { "" } else { topic }, text, Actor::Agent);
    let note = ledger.with_known_topic(note).with_evidence([evidence]);

    if let Some(known) = ledger.notes().into_iter().find(|known| known.repeats(&note) && (known.pinned || !known.stale))
    {
        return Ok((Saved::Known(known.section, known.id.clone()), Vec::new()));
    }
    let mut deleted = ledger.state.deleted.values().filter(|deleted| deleted.by == Actor::Person);
    ensure!(
        !deleted.any(|deleted| key(&deleted.note.text) == key(&note.text)),
        refused!("not saved: the user deleted this very note. They can add it again with `scratchpad facts add`")
    );
    let stale_twin = ledger.notes().into_iter().find(|known| known.repeats(&note));
    let step = match stale_twin {
        Some(twin) => Step::change(twin, Note { id: twin.id.clone(), order: twin.order.clone(), ..note }),
        None => Step::add(note),
    };
    let id = step.id().to_owned();
    ledger.commit(Actor::Agent, SAVE, vec![step])?;
    Ok((Saved::New(section, id), ledger.remarks))
}
