//! `memory_save`, apart from any protocol.

use anyhow::{Result, ensure};
use scratchpad_core::Pad;
use scratchpad_core::agent::tools::{Arguments, Definition, parse_arguments};
use scratchpad_core::formats::notes::Section;
use serde::Deserialize;
use serde_json::json;

use super::note::checked_text;
use super::{Actor, Evidence, Ledger, Note, Step, key};

pub const SAVE: &str = "memory_save";

/// Every conversation pays for each word here.
pub fn definition() -> Definition {
    Definition {
        name: SAVE,
        description: "Save one short thing that will stay true. Facts sections are given to every conversation, so keep \
            them for the user's essentials; details go in knowledge, under a topic.",
        input_schema: json!({
            "type": "object",
            "properties": {
                "text": {"type": "string", "description": "One sentence; a commitment needs its YYYY-MM-DD"},
                "section": {"type": "string", "enum": Section::names()},
                "topic": {"type": "string", "description": "For knowledge: the person, project or subject"}
            },
            "required": ["text", "section"],
            "additionalProperties": false
        }),
        is_read_only: false,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveArguments {
    text: String,
    section: String,
    #[serde(default)]
    topic: String,
}

/// It only ever adds, so it cannot change a pinned note.
pub fn call(pad: &Pad, arguments: Arguments) -> Result<String> {
    let SaveArguments { text, section, topic } = parse_arguments(arguments)?;
    let section: Section = section.parse()?;
    let text = checked_text(pad, &text, &topic)?;
    let mut ledger = Ledger::open_to_add(pad)?;
    let time = pad.config.clock.local(pad.config.clock.now()?).format("%F %R");
    let evidence = Evidence { date: ledger.today, source: format!("{SAVE} call at {time}"), quote: text.clone() };
    let note = Note::new(section, if section.is_fact() { "" } else { &topic }, text, Actor::Agent);
    let note = ledger.with_known_topic(note).with_evidence([evidence]);

    if let Some(known) = ledger.notes().into_iter().find(|known| known.repeats(&note) && (known.pinned || !known.stale))
    {
        return Ok(format!("Already in {}, as note {}.", known.section, known.id));
    }
    let mut deleted = ledger.state.deleted.values().filter(|deleted| deleted.by == Actor::Person);
    ensure!(
        !deleted.any(|deleted| key(&deleted.note.text) == key(&note.text)),
        "not saved: the user deleted this very note. They can add it again with `scratchpad facts add`"
    );
    let stale_twin = ledger.notes().into_iter().find(|known| known.repeats(&note));
    let step = match stale_twin {
        Some(twin) => Step::change(twin, Note { id: twin.id.clone(), order: twin.order.clone(), ..note }),
        None => Step::add(note),
    };
    let id = step.id().to_owned();
    ledger.commit(Actor::Agent, SAVE, vec![step])?;
    Ok(match section {
        Section::Rules => {
            format!("Saved as note {id}. Agents get a rule only after the user runs `scratchpad facts confirm {id}`.")
        }
        _ => format!("Saved to {section} as note {id}, unconfirmed."),
    })
}
