//! What memory adds to the block, read from its markdown files alone.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Error, Result};

use super::{knowledge, outdated};
use crate::calendar::day::Day;
use crate::calendar::week::Week;
use crate::files::text_file::TextFile;
use crate::formats::memory_files::{Area, Content, MemoryFile};
use crate::formats::notes::file::{NoteLine, UNCONFIRMED};
use crate::formats::notes::given;
use crate::formats::week_file::entry::Entry;
use crate::formats::week_file::{self, summary};
use crate::pad::folder::Pad;
use crate::pad::masks;
use crate::pad::page::Page;
use crate::text::cut::{Oversize, Room};
use crate::text::markdown::projects::{self, Project};
use crate::text::markdown::{item, markers};
use crate::text::phrase::{count, framed};
use crate::text::secrets;

/// Kept free for the line that says what was left out.
pub const LEFT_OUT_UNITS: usize = 160;

/// However large `facts_cap` is, the day keeps some room.
const FACTS_UNITS: usize = 6_500;
const SUMMARIES: usize = 3;

/// The facts that agents are given: not stale ones, and no rule that a person has neither written nor confirmed.
pub fn facts(all: &[NoteLine], units: usize) -> Option<String> {
    let mut entries: Vec<&NoteLine> = all.iter().filter(|entry| !entry.is_withheld()).collect();
    entries.sort_by_key(|entry| entry.section);
    let mut text = String::new();
    for section in entries.chunk_by(|a, b| a.section == b.section) {
        text.extend([section[0].section.title(), ":\n"]);
        for entry in section {
            let topic = if entry.topic.is_empty() { "" } else { ": " };
            let mark = if entry.has_mark(UNCONFIRMED) { " (saved by an agent, unconfirmed)" } else { "" };
            text.extend(["- ", &entry.topic, topic, &entry.text, mark, "\n"]);
        }
    }
    let text = secrets::mask(&text);
    let cut = Room { chars: usize::MAX, units: units.min(FACTS_UNITS) }.cut(&text, Oversize::Head);
    (!text.is_empty()).then(|| match cut.left_out {
        0 => framed("facts", cut.head),
        left_out => framed("facts", &format!("{}\n[{} left out]", cut.head, count(left_out, "character"))),
    })
}

/// Counts the facts that are left out and need the person. Their words stay out, or they would be orders after all.
pub fn withheld(all: &[NoteLine], today: Day) -> Option<String> {
    let counts = [
        (given::overdue_commitments(all, today), "overdue commitment"),
        (given::unconfirmed_rules(all), "unconfirmed rule"),
    ];
    let counted = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    let list = counted.reduce(|first, next| format!("{first} and {next}"))?;
    Some(format!("Not shown: {list}. The user can review them with `scratchpad facts`."))
}

/// A part of the block that follows the day, and is left out whole if it does not fit.
pub struct Extra {
    /// The tag of its frame, and the line before that.
    tag: &'static str,
    label: String,
    text: String,
}

/// In order of priority: the project's knowledge, the map, the days since the newest summary, the last summaries.
/// `earlier` are the written days before today, oldest first. What `is_carried` is in the block already.
pub fn extras(
    pad: &Pad,
    earlier: &[Page],
    today: Day,
    project: Option<&Project>,
    is_carried: impl Fn(Day, Option<&Project>) -> bool,
    errors: &mut Vec<Error>,
) -> Vec<Extra> {
    let topic_files = knowledge::topic_files(pad, errors);
    let known = project.and_then(|project| knowledge::about(&topic_files, project));
    let known = known.map(|text| Extra { tag: "knowledge", label: "Known about this project:".into(), text });
    let map = knowledge::map(pad, &topic_files).map(|text| Extra {
        tag: "map",
        label: "Memory map, for memory_get:".into(),
        text,
    });

    let is_shown = |day: Day, part: Option<&Project>| {
        (project.is_none() || part.is_none() || part == project) && !is_carried(day, part)
    };
    let mut summaries = summaries(pad, today).map_err(|error| errors.push(error)).unwrap_or_default();
    outdated::remove_closed_tasks(pad, &mut summaries, earlier, today);
    let newest = summaries.first().map(|(day, _)| *day);
    let days = earlier.iter().rev().filter(|page| Some(page.day) > newest).map(|page| Extra {
        tag: "day",
        label: format!("{}:", page.day.with_weekday()),
        text: shown_of_day(pad, page, project, |part| is_shown(page.day, part)),
    });
    let summaries = summaries.into_iter().map(|(day, text)| Extra {
        tag: "summary",
        label: format!("Summary of {}:", day.with_weekday()),
        text: shown_of_summary(&text, |part| is_shown(day, part)),
    });
    let says_something = |extra: &Extra| !extra.text.is_empty();
    known
        .into_iter()
        .chain(map)
        .chain(days.filter(says_something))
        .chain(summaries.filter(says_something).take(SUMMARIES))
        .map(|extra| Extra { text: masks::mask(pad, &extra.text).into(), ..extra })
        .collect()
}

fn shown_of_day(
    pad: &Pad,
    page: &Page,
    project: Option<&Project>,
    is_shown: impl Fn(Option<&Project>) -> bool,
) -> String {
    if project.is_none() {
        return if is_shown(None) { page.text().into() } else { String::new() };
    }
    let mut text = String::new();
    for (part, lines) in projects::parts(page.text()) {
        if is_shown(part.as_ref()) && pad.is_written_in(part.as_ref(), &lines) {
            text.extend(part.map(|project| format!("## {}\n", project.title())));
            text += &lines;
        }
    }
    text
}

fn shown_of_summary(body: &str, is_shown: impl Fn(Option<&Project>) -> bool) -> String {
    let is_kept = |(line, part): &(&str, Option<Project>)| {
        summary::is_label(line) || (is_shown(part.as_ref()) && !summary::is_bookkeeping(line))
    };
    let lines = summary::with_projects(body).into_iter().filter(is_kept).map(|(line, _)| line).collect();
    without_bare_labels(lines).into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// A label such as "Decided" stands only above a line that is shown.
fn without_bare_labels(lines: Vec<&str>) -> Vec<&str> {
    let is_bare = |at: usize| lines[at..].iter().take(2).all(|line| summary::is_label(line));
    (0..lines.len()).filter(|&at| !is_bare(at)).map(|at| lines[at]).collect()
}

/// Adds extras until one does not fit, and then says what was left out. No item stands twice.
pub fn append(block: &mut String, extras: &[Extra], limit: usize) {
    let mut shown: HashSet<String> = block.lines().filter_map(item_words).map(Into::into).collect();
    let mut room = Room { chars: usize::MAX, units: limit - LEFT_OUT_UNITS }.less(block);
    for (index, Extra { tag, label, text }) in extras.iter().enumerate() {
        let is_new = |line: &&str| item_words(line).is_none_or(|words| shown.insert(words.into()));
        let new_lines = || {
            let lines = text.lines().filter(|line| *line != ">").filter(is_new).collect();
            if *tag == "summary" { without_bare_labels(lines) } else { lines }.join("\n")
        };
        match room
            .holds(text)
            .then(new_lines)
            .map(|text| (text.trim().is_empty(), format!("\n{label}\n{}", framed(tag, &text))))
        {
            Some((true, _)) => {}
            Some((false, part)) if room.holds(&part) => {
                room = room.less(&part);
                block.push_str(&part);
            }
            _ => return block.push_str(&left_out(&extras[index..])),
        }
    }
}

fn left_out(extras: &[Extra]) -> String {
    let kinds = extras.chunk_by(|a, b| a.tag == b.tag).map(|kind| match (kind[0].tag, kind.len()) {
        ("knowledge", _) => "the project's knowledge".into(),
        ("map", _) => "the memory map".into(),
        ("day", days) => count(days, "earlier day"),
        (_, 1) => "1 summary".into(),
        (_, summaries) => format!("{summaries} summaries"),
    });
    format!("\nLeft out for room: {}. memory_search and memory_get reach them.", kinds.collect::<Vec<_>>().join(", "))
}

/// What a top-level item says, without the date or citation that a list or a summary puts after it.
fn item_words(line: &str) -> Option<&str> {
    let words = item::item_words(line).filter(|_| item::indent(line) == 0)?;
    let is_dated = |note: &str| note.get(..10).and_then(Day::from_iso).is_some();
    Some(words.rsplit_once(" (").filter(|(_, note)| is_dated(note)).map_or(words, |(words, _)| words))
}

/// The newest entries before today, newest first: one more than are shown, because one may be the carry-over's.
fn summaries(pad: &Pad, today: Day) -> Result<Vec<(Day, String)>> {
    let mut found = Vec::new();
    for MemoryFile { path, content, .. } in Area::Weeks.current_files(pad)?.rev() {
        let Content::Week(week) = content else { continue };
        let file = TextFile::read(&path)?.unwrap_or_default();
        found.extend(summaries_in(week, file.text()).into_iter().rev().filter(|(day, _)| *day < today));
        if found.len() > SUMMARIES {
            break;
        }
    }
    Ok(found)
}

/// Of a day's versions in a git conflict, the first will do until the rollup or `merge` joins them.
fn summaries_in(week: Week, text: &str) -> BTreeMap<Day, String> {
    let mut summaries = BTreeMap::new();
    for version in markers::resolved(text) {
        for span in week_file::entries(week, &version) {
            let entry = Entry::parse(&span, &version);
            summaries.entry(entry.day).or_insert_with(|| entry.said_lines().flat_map(|line| [line, "\n"]).collect());
        }
    }
    summaries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_goes_if_the_block_already_has_all_its_lines() {
        let text = "**Decided**\n- use tabs (2026-05-03:1)\n**Worked on**\n- the parser (2026-05-03:2)\n";
        let mut block = "- use tabs".to_owned();
        append(&mut block, &[Extra { tag: "summary", label: "Summary:".into(), text: text.into() }], 1000);
        assert!(block.contains("**Worked on**\n- the parser") && !block.contains("Decided"), "{block}");
    }

    #[test]
    fn a_week_in_conflict_gives_each_day_once_and_no_markers() {
        let text = "## Compaction for 2026-05-04\n<<<<<<< a\n- ours\n=======\n- theirs\n\
                    ## Compaction for 2026-05-05\n- more\n>>>>>>> b\n";
        let summaries = summaries_in(Week::from_iso("2026-W19").unwrap(), text);
        assert_eq!(summaries.into_values().collect::<Vec<_>>(), ["- ours\n", "- more\n"]);
    }
}
