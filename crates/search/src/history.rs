//! The source `history`: the lines that a replace or an edit took out of a day, and that it has not got back.
//!
//! They have an index of their own, so that a search that does not need them never pays for them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::SystemTime;

use anyhow::Result;
use scratchpad_core::files::disk::Stamp;
use scratchpad_core::pad::history::{self, History, Kind};
use scratchpad_core::text::markdown::item::{self, Task};
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad};

use crate::Source;
use crate::document::{Document, Text};
use crate::segment::{Line, Segment, outlined};
use crate::survey::{File, SurveyedFile};

/// Stands between the day and the version in a ref: `2026-05-04@3f2a9c1e:7`.
const AT: char = '@';

/// The days that have versions. A day is read again when it or any of its versions has changed.
pub fn survey(pad: &Pad) -> Result<Vec<SurveyedFile>> {
    let history = History::of(pad);
    let mut stamps: HashMap<Day, Vec<Stamp>> = HashMap::new();
    for file in history.all_files()?.iter().filter(|file| history::is_version(file)) {
        if let Some(day) = file.parent().and_then(|dir| Day::from_iso(dir.file_name()?.to_str()?)) {
            stamps.entry(day).or_default().extend(Stamp::of(file));
        }
    }
    let now = SystemTime::now();
    let mut files = Vec::new();
    for day in history.days()? {
        let mut stamps = stamps.remove(&day).unwrap_or_default();
        stamps.extend(Stamp::of(&pad.path(day)));
        let is_settled = stamps.iter().all(|stamp| stamp.is_settled(now));
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one((day, stamps)).cast_signed();
        files.push(SurveyedFile { file: File::History(day), fingerprint: is_settled.then_some(fingerprint) });
    }
    Ok(files)
}

/// One for each version, with the lines that it was the last to displace.
pub fn segments(pad: &Pad, day: Day) -> Result<Vec<Segment>> {
    let mut listed: HashSet<String> = Document::of_day(pad, day).read(pad)?.body.lines().map(wording).collect();
    let mut segments = Vec::new();
    for version in History::of(pad).versions(day)? {
        let version = version?;
        if !matches!(version.kind, Kind::Replace | Kind::Edit) {
            continue;
        }
        let kept: HashSet<String> = secrets::mask(&version.after).lines().map(wording).collect();
        let mut lines = Vec::new();
        // A heading that stayed is listed only for the sake of a line under it.
        let mut heading: Option<Line> = None;
        for line in outlined(Source::History, &masked(&version.before)) {
            let wording = wording(&line.text);
            let is_displaced = !kept.contains(&wording) && listed.insert(wording);
            if line.lends.is_some() {
                heading = None;
            }
            if is_displaced {
                lines.extend(heading.take());
                lines.push(line);
            } else if line.lends.is_some() {
                heading = Some(line);
            }
        }
        if !lines.is_empty() {
            let path = format!("{day}{AT}{}", version.version);
            segments.push(Segment { source: Source::History, path, day: Some(day), lines });
        }
    }
    if segments.is_empty() {
        // It holds the fingerprint.
        segments.push(Segment { source: Source::History, path: String::new(), day: Some(day), lines: Vec::new() });
    }
    Ok(segments)
}

/// The day as it was before the change that `name`, such as `2026-05-04@3f2a9c1e`, stands for.
pub fn text_before(pad: &Pad, name: &str) -> Result<Option<Text>> {
    let Some((date, id)) = name.split_once(AT) else { return Ok(None) };
    let Some(day) = Day::from_iso(date) else { return Ok(None) };
    for version in History::of(pad).versions(day)? {
        let version = version?;
        if *version.version == *id {
            return Ok(Some(masked(&version.before)));
        }
    }
    Ok(None)
}

fn masked(text: &str) -> Text {
    Text { body: secrets::mask(text).into(), first_line: 1 }
}

/// A task that was ticked, or a line that was indented, is still there.
fn wording(line: &str) -> String {
    match Task::parse(line) {
        Some(task) => task.key(),
        None => item::item_text(line).unwrap_or(line).trim().to_lowercase(),
    }
}
