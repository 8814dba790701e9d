//! Noticing that a stale copy gives the index something forgotten. A sync may take the copy away before any merge sees it.

use scratchpad_core::Pad;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile};
use scratchpad_core::formats::notes::file::{self, NoteLine};
use scratchpad_core::formats::week_file::file::entries_in;
use scratchpad_core::pad::forgotten::record::Forgetting;

use crate::segment::Segment;

/// `segments` are those of one file.
pub fn is_in(pad: &Pad, segments: &[Segment], forgettings: &[Forgetting]) -> bool {
    if forgettings.iter().any(|forgetting| segments.iter().any(|segment| has_line(segment, forgetting))) {
        return true;
    }
    let Some(segment) = segments.first() else { return false };
    let path = pad.config.dir.join(&segment.path);
    let Some(file) = Area::ALL.into_iter().find_map(|area| area.current_file(pad, &path)) else { return false };
    if forgettings.is_empty() || file.area == Area::Episodes {
        return false;
    }
    // Segments lack the comments, which have the ids.
    let Ok(Some(text)) = TextFile::read(&path) else { return false };
    is_in_memory(&file, text.text(), forgettings)
}

/// A summary's quote of a forgotten line counts too.
fn has_line(segment: &Segment, forgetting: &Forgetting) -> bool {
    let Some(day) = segment.day else { return false };
    forgetting.days.get(&day).into_iter().chain(forgetting.episodes.get(&day)).any(|traces| {
        let is_quote = |line: &str| Cited::parse(line).is_some_and(|cited| traces.is_quoted_by(&cited.text));
        segment.lines.iter().any(|line| traces.has(&line.text) || is_quote(&line.text))
    })
}

fn is_in_memory(file: &MemoryFile, text: &str, forgettings: &[Forgetting]) -> bool {
    if forgettings.iter().any(|forgetting| forgetting.file_without(&file.place(), text) != text) {
        return true;
    }
    match file.content {
        Content::Week(week) => {
            entries_in(week, text).iter().any(|entry| forgettings.iter().any(|it| entry.may_paraphrase(it)))
        }
        Content::Notes(kind) => {
            file::parse(kind, text).entries.iter().any(|note| forgettings.iter().any(|it| is_in_note(note, it)))
        }
        Content::Episode(..) | Content::Own => false,
    }
}

fn is_in_note(note: &NoteLine, forgetting: &Forgetting) -> bool {
    if forgetting.topics.get(&note.section.to_string()).is_some_and(|traces| traces.has(&note.topic)) {
        return true;
    }
    let Some(id) = &note.id else { return false };
    forgetting.erased_notes.contains(&**id)
        || forgetting.notes.get(&**id).is_some_and(|traces| note.text.lines().any(|line| traces.has(line)))
}
