//! A week as it is shown. Reading it writes nothing.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::formats::week_file::entry::Marker;
use scratchpad_core::{Day, Pad, Week};
use serde::Serialize;

use super::coverage;
use super::store::{self, Stored};
use crate::episodes::Episodes;
use crate::items;
use crate::source::Source;

#[derive(Debug)]
pub struct WeekView {
    pub week: Week,
    pub path: PathBuf,
    /// The file as it is; empty if there is none.
    pub text: String,
    pub modified: Option<DateTime<Utc>>,
    /// The next rollup sets a file with a broken header aside.
    pub is_broken: bool,
    pub coverage: Option<String>,
    pub days: Vec<DayView>,
    /// Those of days that could not be read.
    pub errors: Vec<anyhow::Error>,
}

#[derive(Debug, Serialize)]
pub struct DayView {
    pub date: Day,
    /// `None` if the day could not be read.
    pub items: Option<usize>,
    pub tasks: usize,
    pub done: usize,
    /// Markdown, whose lines [`scratchpad_core::formats::citation::Cited::parse`] splits from their citations.
    pub entry: Option<String>,
    pub edited_by_hand: bool,
    /// The day's lines are no longer those that the entry cites.
    pub changed_since: bool,
    pub marker: Option<Marker>,
}

pub fn view(pad: &Pad, week: Week) -> Result<WeekView> {
    let copies = store::list(pad)?.remove(&week).unwrap_or_default();
    let Stored { file, is_broken, text, .. } = Stored::read(pad, week, &copies)?;
    let (episodes, mut errors) = (Episodes::list(pad)?, Vec::new());
    let days = week.days().map(|date| {
        let source = Source::read(pad, date, episodes.on(date)).map_err(|error| errors.push(error)).ok();
        let own = source.as_ref().and_then(Source::own);
        let (done, tasks) = coverage::tasks_done(own.as_slice());
        let entry = file.entries.get(&date);
        DayView {
            date,
            items: source.as_ref().map(|_| own.map_or(0, |own| items::parse(&own.text).len())),
            tasks,
            done,
            entry: entry.map(|entry| entry.body.clone()),
            edited_by_hand: entry.is_some_and(|entry| entry.intact().is_none()),
            changed_since: entry.and_then(|entry| entry.record.as_ref()).zip(source.as_ref()).is_some_and(
                |(made_from, now)| (made_from.unticked, made_from.from) != (now.hash_without_ticks(), now.first_line()),
            ),
            marker: entry.and_then(|entry| Some(entry.marker()?.0)),
        }
    });
    let days = days.collect();
    let text = text.unwrap_or_default();
    Ok(WeekView {
        week,
        path: store::path(pad, week),
        modified: text.stamp().and_then(|stamp| stamp.modified).map(DateTime::from),
        text: text.text().into(),
        is_broken,
        coverage: file.coverage,
        days,
        errors,
    })
}
