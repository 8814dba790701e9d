//! The text that a ref stands for. A ref is only ever compared with the names of listed files, never opened as a path.

use anyhow::{Context, Result, bail, ensure};
use scratchpad_core::agent::limits::ReadLimit;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::formats::{episode, week_file};
use scratchpad_core::text::cut::Room;
use scratchpad_core::text::lines;

use scratchpad_core::outline::title::Title;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Day, Outline, Pad, Warning, Week, missing, wrong_call};

use crate::document::{Document, Text};
use crate::{Source, history};

/// Kept free for warnings and the note on what was left out.
const NOTE_CHARS: usize = 1000;
/// How much of a file that does not fit is shown before the line that was asked for.
const LEAD: Room = Room { chars: 1000, units: 2000 };
/// More parts of one file would not fit into one read with anything under their headings.
const MOST_PARTS: usize = 100;

/// As long as what stands between a passage's name and its text.
const NAME_ROOM: &str = ", from line 16777216:\n\n\n";

struct Passage {
    /// A ref to its file.
    name: String,
    text: Text,
}

/// The ref of a line in the file at `path`. That of a day or an episode is its citation.
pub fn to_line(pad: &Pad, source: Source, day: Option<Day>, path: &str, line: usize) -> String {
    let is_beside_day = source == Source::Days && day.is_some_and(|day| pad.path(day) != pad.config.dir.join(path));
    match citation(source, day, path, line) {
        Some(citation) if !is_beside_day => citation.to_string(),
        _ => format!("{path}:{line}"),
    }
}

/// How a summary would cite that line.
pub fn citation(source: Source, day: Option<Day>, path: &str, line: usize) -> Option<Citation> {
    match source {
        Source::Days => Some(Citation::line(day?, line)),
        Source::Episodes => {
            let (day, machine) = episode::named(path.rsplit('/').next()?.strip_suffix(".md")?)?;
            Some(Citation { machine: Some(machine.into()), ..Citation::line(day, line) })
        }
        _ => None,
    }
}

/// What `reference` stands for, within the limit of one read.
pub fn get(pad: &Pad, reference: &str, limit: ReadLimit) -> Result<String> {
    // A hit has its heading after its ref, and agents paste both.
    let reference = reference.split(" [").next().filter(|name| numbered(name).is_some()).unwrap_or(reference).trim();
    ensure!(
        !reference.is_empty(),
        wrong_call!("give a ref: one from a search hit, a date, a week such as 2026-W19, or a topic")
    );
    let mut warnings = Vec::new();
    let memory = Document::in_memory(pad, &mut warnings);
    let (name, line) = numbered(reference).map_or((reference, None), |(name, line)| (name, Some(line)));
    let date = Day::parse_optional(name, pad.today()?).ok().flatten();
    let passages = if let Some(document) = beside_a_day(pad, name)? {
        vec![from_line(whole(pad, &document)?, line.unwrap_or(0), limit)]
    } else if let Some(citation) = Citation::parse(reference) {
        let document = match citation.machine {
            Some(_) => memory.iter().find(|document| document.path == citation.path(pad)).cloned(),
            None => Some(Document::of_day(pad, citation.day)),
        };
        match document {
            Some(document) if document.source == Source::Episodes => {
                return Ok(exchange(whole(pad, &document)?, &citation, limit));
            }
            Some(document) => vec![from_line(whole(pad, &document)?, citation.first, limit)],
            None => Vec::new(),
        }
    } else if let Some(text) = history::text_before(pad, name)? {
        vec![from_line(Passage { name: name.into(), text }, line.unwrap_or(0), limit)]
    } else if let (Some(day), None) = (date, line) {
        day_and_summary(pad, day, &memory, &mut warnings)?
    } else if let Some(document) = date.map(|day| Document::of_day(pad, day)).or(file(pad, name, &memory)?) {
        vec![from_line(whole(pad, &document)?, line.unwrap_or(0), limit)]
    } else {
        topics(pad, reference, &memory, &mut warnings)
    };
    let warnings: String =
        warnings.iter().take(3).map(|error| format!("\nWarning: {}", excerpt(&pad.describe(error), 200))).collect();
    if passages.is_empty() {
        ensure!(
            Week::from_iso(&name.to_uppercase()).is_none(),
            missing!("the week {name} has no summaries yet; get its days by date{warnings}")
        );
        bail!(missing!(
            "nothing has the ref \"{}\"; use one from a search hit, a date, a week such as 2026-W19, or a topic{warnings}",
            excerpt(reference, 80)
        ));
    }
    Ok(fitted(&passages, limit) + &warnings)
}

/// `name:12` as its name and line.
fn numbered(reference: &str) -> Option<(&str, usize)> {
    let (name, line) = reference.rsplit_once(':')?;
    Some((name, line.parse().ok()?))
}

fn whole(pad: &Pad, document: &Document) -> Result<Passage> {
    let name = match (document.source, document.day) {
        (Source::Days, Some(day)) if document.path != pad.path(day) => {
            document.ensure_inside(pad, "")?;
            document.relative_path(pad)
        }
        (Source::Days, Some(day)) => {
            document.ensure_inside(pad, "").with_context(|| format!("use scratchpad_read for {day}"))?;
            day.to_string()
        }
        _ => document.relative_path(pad),
    };
    Ok(Passage { name, text: document.read(pad)? })
}

/// The request and the answers that the cited lines are part of. A day's conversations would fill a read by themselves.
fn exchange(file: Passage, citation: &Citation, limit: ReadLimit) -> String {
    let body = &file.text.body;
    let messages = episode::messages(body);
    let (first, last) = (citation.first.saturating_sub(1), citation.last.saturating_sub(1));
    let mut shown = episode::exchange_at(&messages, first);
    if shown.is_empty() {
        return fitted(&[from_line(file, citation.first, limit)], limit);
    }
    let end = shown.last().map_or(0, |message| message.lines.end);
    shown.extend(messages.iter().filter(|message| (end..=last).contains(&message.lines.start)));

    let starts: Vec<usize> = lines::with_offsets(body).map(|(start, _)| start).chain([body.len()]).collect();
    let mut passages = Vec::new();
    for run in shown.chunk_by(|one, next| body[starts[one.lines.end]..starts[next.lines.start]].trim().is_empty()) {
        passages.push(slice(&file, starts[run[0].lines.start], starts[run[run.len() - 1].lines.end]));
    }
    let all: String =
        passages.iter().map(|passage| format!("{}{NAME_ROOM}{}", passage.name, passage.text.body)).collect();
    if !limit.less_note(NOTE_CHARS).holds(&all) {
        // What comes before the hit must not crowd it out.
        return fitted(&[from_line(file, citation.first, limit)], limit);
    }
    let (own, start, end) = (&shown[0].heading, shown[0].lines.start, shown[shown.len() - 1].lines.end);
    let mut conversation = messages.iter().filter(|message| message.heading.is_same_conversation(own));
    let before = conversation.clone().rfind(|message| message.lines.start < start);
    let after = conversation.find(|message| message.lines.start >= end);
    let mut text = fitted(&passages, limit);
    for (side, message) in [("before", before), ("after", after)] {
        if let Some(message) = message {
            let line = message.lines.start + 1;
            let citation = Citation { first: line, last: line, ..citation.clone() };
            text = format!("{}\n[Get {citation} for the exchange {side} this one.]", text.trim_end());
        }
    }
    text
}

fn day_and_summary(pad: &Pad, day: Day, memory: &[Document], warnings: &mut Vec<Warning>) -> Result<Vec<Passage>> {
    let week = Week::of(day);
    let files = readable(pad, memory.iter().filter(|document| document.week() == Some(week)), warnings);
    let summaries = files.iter().flat_map(|(_, file)| {
        let entries = week_file::entries(week, &file.text.body).into_iter().filter(|entry| entry.day == day);
        entries.take(MOST_PARTS).map(|entry| slice(file, entry.start, entry.body.end))
    });
    Ok(std::iter::once(whole(pad, &Document::of_day(pad, day))?).chain(summaries).collect())
}

fn beside_a_day(pad: &Pad, name: &str) -> Result<Option<Document>> {
    // Most refs are dates, for which the folder need not be listed.
    if !name.contains('.') {
        return Ok(None);
    }
    Ok(Document::beside_days(pad, &pad.list()?).find(|document| document.relative_path(pad) == name))
}

/// The file at a path such as `memory/weeks/2026-W19.md`, of which `memory/`, `.md` and a week's folder may be left out.
fn file(pad: &Pad, name: &str, memory: &[Document]) -> Result<Option<Document>> {
    let short = |name: &str| {
        name.trim_start_matches("memory/").trim_start_matches("weeks/").trim_end_matches(".md").to_lowercase()
    };
    let sought = short(name);
    let days = pad.list()?.days.into_iter().map(|day| Document::of_day(pad, day));
    Ok(memory.iter().cloned().chain(days).find(|document| short(&document.relative_path(pad)) == sought))
}

/// The knowledge topics and the playbook's patterns with that title, or the file of that name among them.
fn topics(pad: &Pad, title: &str, memory: &[Document], warnings: &mut Vec<Warning>) -> Vec<Passage> {
    let titled = memory.iter().filter(|document| matches!(document.source, Source::Knowledge | Source::Playbook));
    let mut found = Vec::new();
    for (document, passage) in readable(pad, titled, warnings) {
        let is_named = document.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(title));
        let outline = Outline::parse(&passage.text.body);
        let first_heading = outline.headings().first().map(|heading| outline.title(heading).to_lowercase());
        if is_named || (document.source == Source::Playbook && first_heading == Some(title.to_lowercase())) {
            found.push(passage);
        } else {
            found.extend(under(&passage, title));
        }
    }
    found
}

fn readable<'a>(
    pad: &Pad,
    documents: impl Iterator<Item = &'a Document>,
    warnings: &mut Vec<Warning>,
) -> Vec<(&'a Document, Passage)> {
    documents.filter_map(|document| Some((document, Warning::on_error(whole(pad, document), warnings)?))).collect()
}

/// Each part of `passage` under a heading with that title, the heading included.
fn under(passage: &Passage, title: &str) -> Vec<Passage> {
    let body = &passage.text.body;
    let parts = Title::parse(title).map(|title| title.find(&Outline::parse(body))).unwrap_or_default();
    let heading_start = |end: usize| body[..end].trim_end().rfind('\n').map_or(0, |newline| newline + 1);
    parts
        .iter()
        .take(MOST_PARTS)
        .map(|part| slice(passage, heading_start(part.extent.start), part.extent.end))
        .collect()
}

/// All of `passage` if it fits, or else from a little before `line`.
fn from_line(passage: Passage, line: usize, limit: ReadLimit) -> Passage {
    let body = &passage.text.body;
    if limit.less_note(NOTE_CHARS).less(&passage.name).less(":\n").holds(body) {
        return passage;
    }
    let Some((start, _)) = lines::with_offsets(body).nth(line.saturating_sub(passage.text.first_line)) else {
        return passage;
    };
    let earlier = body[..start].split_inclusive('\n').rev().scan(start, |at, line| {
        *at -= line.len();
        Some(*at)
    });
    slice(&passage, earlier.take(5).take_while(|&at| LEAD.holds(&body[at..start])).last().unwrap_or(start), body.len())
}

fn slice(passage: &Passage, start: usize, end: usize) -> Passage {
    let Text { body, first_line } = &passage.text;
    let text = Text { body: body[start..end].into(), first_line: first_line + body[..start].matches('\n').count() };
    Passage { name: passage.name.clone(), text }
}

fn fitted(passages: &[Passage], limit: ReadLimit) -> String {
    let mut shown = String::new();
    for Passage { name, text } in passages {
        if !shown.is_empty() {
            shown += "\n\n";
        }
        shown += &match text.first_line {
            _ if text.body.trim().is_empty() => format!("{name} is empty."),
            1 => format!("{name}:\n"),
            line => format!("{name}, from line {line}:\n"),
        };
        let cut = limit.less_note(NOTE_CHARS).less(&shown).cut(&text.body);
        shown += cut.head;
        if cut.left_out > 0 {
            let next = text.first_line + cut.head.lines().count();
            return format!("{shown}\n[One read is limited to {limit}. Get {name}:{next} for more.]");
        }
    }
    shown
}
