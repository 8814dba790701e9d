//! Taking out of a week what was made from forgotten lines, without knowing their text.

use anyhow::Result;
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::week_file;
use scratchpad_core::formats::week_file::entry::Entry;
use scratchpad_core::formats::week_file::file::WeekFile;
use scratchpad_core::pad::forgotten::record::Forgetting;
use scratchpad_core::text::markdown::markers;
use scratchpad_core::{Day, Pad, Week};

use crate::episodes::Episodes;
use crate::source::Source;

/// Whether the forgetting could take anything from that day's entry.
pub fn bears_on(forgetting: &Forgetting, day: Day) -> bool {
    forgetting.touches(day) || forgetting.files.contains_key(&Week::of(day).to_string())
}

/// Whether the entry was made from the words that its day has now.
pub fn is_up_to_date(pad: &Pad, entry: &Entry) -> Result<bool> {
    let source = Source::read(pad, entry.day, Episodes::list(pad)?.on(entry.day))?;
    Ok(entry.intact().is_some_and(|record| source.differs_only_in_ticks(record.unticked)))
}

pub fn spare(forgetting: &mut Forgetting, entry: &Entry) {
    forgetting.spare(entry.day, &said(entry));
}

fn said(entry: &Entry) -> String {
    entry.said_lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Call once the days are rid of the lines. Git's conflicts are joined if either side had anything to erase.
pub fn week_without(pad: &Pad, week: Week, text: &str, forgetting: &Forgetting, with_preface: bool) -> Result<String> {
    let versions = markers::resolved(text);
    let erase = |version: &String| version_without(pad, week, version, forgetting, with_preface);
    let erased = versions.iter().map(erase).collect::<Result<Vec<_>>>()?;
    if erased == versions {
        return Ok(text.into());
    }
    let files: Option<Vec<WeekFile>> = erased.iter().map(|version| WeekFile::parse(week, version)).collect();
    let joined = files.filter(|files| files.len() > 1).and_then(WeekFile::joined);
    Ok(joined.map_or_else(|| erased.concat(), |file| file.to_string()))
}

fn version_without(pad: &Pad, week: Week, text: &str, forgetting: &Forgetting, with_preface: bool) -> Result<String> {
    let spans = week_file::entries(week, text);
    let preface = &text[..spans.first().map_or(text.len(), |first| first.start)];
    let mut rest = match forgetting.files.get(&week.to_string()) {
        Some(traces) if with_preface => traces.erase_from(preface),
        _ => preface.into(),
    };
    for span in &spans {
        let entry = Entry::parse(span, text);
        if may_paraphrase(pad, &entry, forgetting)? {
            continue;
        }
        let body = body_without(&entry, forgetting);
        if body == entry.body {
            rest += &text[span.start..span.body.end];
        } else {
            rest += &entry.reworded(&body).to_string();
            rest += if span.body.end < text.len() { "\n" } else { "" };
        }
    }
    Ok(rest)
}

/// Such an entry is out of date as well, so the next rollup would replace it anyway.
fn may_paraphrase(pad: &Pad, entry: &Entry, forgetting: &Forgetting) -> Result<bool> {
    if entry.intact().is_none() || !forgetting.touches(entry.day) || entry.is_made_after(&forgetting.id) {
        return Ok(false);
    }
    Ok(!forgetting.spares(entry.day, &said(entry)) && !is_up_to_date(pad, entry)?)
}

fn body_without(entry: &Entry, forgetting: &Forgetting) -> String {
    if entry.is_made_after(&forgetting.id) {
        return entry.body.clone();
    }
    let quotes_it = |line: &str| {
        let Some(cited) = Cited::parse(line) else { return false };
        // What an intact entry says of its own day was judged as a whole.
        let days = cited.citations.iter().map(|citation| citation.day);
        let mut traces = days.filter(|day| *day != entry.day || entry.intact().is_none());
        traces.any(|day| forgetting.days.get(&day).is_some_and(|traces| traces.is_quoted_by(&cited.text)))
    };
    let body = match forgetting.files.get(&Week::of(entry.day).to_string()) {
        Some(traces) => traces.erase_from(&entry.body),
        None => entry.body.clone(),
    };
    body.split_inclusive('\n').filter(|line| !quotes_it(line)).collect()
}
