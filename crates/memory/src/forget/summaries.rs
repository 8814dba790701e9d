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
pub fn affects(forgetting: &Forgetting, day: Day) -> bool {
    forgetting.touches(day) || forgetting.files.contains_key(&Week::of(day).to_string())
}

/// Whether the entry was made from the words that its day has now.
pub fn is_up_to_date(pad: &Pad, entry: &Entry) -> Result<bool> {
    let source = Source::read(pad, entry.day, Episodes::list(pad)?.on(entry.day))?;
    Ok(entry.intact().is_some_and(|record| source.differs_only_in_ticks(record.unticked)))
}

/// Call once the days are rid of the lines. Git's conflicts are joined if either side had anything to erase.
pub fn week_without(pad: &Pad, week: Week, text: &str, forgetting: &Forgetting) -> Result<String> {
    let versions = markers::resolved(text);
    let erase = |version: &String| version_without(pad, week, version, forgetting);
    let erased = versions.iter().map(erase).collect::<Result<Vec<_>>>()?;
    if erased == versions {
        return Ok(text.into());
    }
    let files: Option<Vec<WeekFile>> = erased.iter().map(|version| WeekFile::parse(week, version)).collect();
    let joined = files.filter(|files| files.len() > 1).and_then(WeekFile::joined);
    Ok(joined.map_or_else(|| erased.concat(), |file| file.to_string()))
}

fn version_without(pad: &Pad, week: Week, text: &str, forgetting: &Forgetting) -> Result<String> {
    let spans = week_file::entries(week, text);
    let preface = &text[..spans.first().map_or(text.len(), |first| first.start)];
    let mut rest = forgetting.file_without(&week.to_string(), preface);
    for span in &spans {
        let entry = Entry::parse(span, text);
        let left = entry_without(&entry, forgetting);
        // Such an entry is out of date as well, so the next rollup would replace it anyway.
        if left.may_paraphrase(forgetting) && !is_up_to_date(pad, &entry)? {
            continue;
        }
        if left.body == entry.body {
            rest += &text[span.start..span.body.end];
        } else {
            rest += &left.to_string();
            rest += if span.body.end < text.len() { "\n" } else { "" };
        }
    }
    Ok(rest)
}

pub fn entry_without(entry: &Entry, forgetting: &Forgetting) -> Entry {
    if entry.is_made_after(&forgetting.id) {
        return entry.clone();
    }
    let quotes_it = |line: &str| {
        let Some(cited) = Cited::parse(line) else { return false };
        // What an intact entry says of its own day was judged as a whole.
        let days = cited.citations.iter().map(|citation| citation.day);
        let mut traces = days.filter(|day| *day != entry.day || entry.intact().is_none());
        traces.any(|day| forgetting.days.get(&day).is_some_and(|traces| traces.is_quoted_by(&cited.text)))
    };
    let body = forgetting.file_without(&Week::of(entry.day).to_string(), &entry.body);
    entry.reworded(&body.split_inclusive('\n').filter(|line| !quotes_it(line)).collect::<String>())
}
