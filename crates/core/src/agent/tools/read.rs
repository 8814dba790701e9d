//! `scratchpad_read`.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::seen::Seen;
use crate::agent::limits::ReadLimit;
use crate::calendar::day::Day;
use crate::failure::wrong_call;
use crate::outline::Outline;
use crate::pad::folder::Pad;
use crate::pad::forgotten::record;
use crate::pad::page::{Page, lossy_warning};
use crate::pad::{masks, side_files};
use crate::text::markdown::markers;

use crate::scope::Scope;
use crate::text::phrase::{count, excerpt};

/// A call that gives no range may not know that it can.
pub fn days(date: &str, today: Day) -> Result<RangeInclusive<Day>> {
    Day::parse_range(date, today)
        .map_err(|error| if date.contains("..") { error } else { wrong_call!("{error}. A range looks like -6..today") })
}

pub fn read(
    pad: &Pad,
    seen: &mut Seen,
    days: RangeInclusive<Day>,
    scope: &Scope,
    limit: ReadLimit,
    today: Day,
) -> Result<String> {
    let note = side_files_note(pad, &days);
    let text = if days.start() == days.end() {
        one_day(pad, seen, *days.start(), scope, limit, today)?
    } else {
        several_days(pad, seen, &days, scope, limit)?
    };
    Ok(note + &text)
}

/// It comes first, where it cannot be taken for a line of the day.
fn side_files_note(pad: &Pad, days: &RangeInclusive<Day>) -> String {
    let files = match side_files::of_days(pad, days) {
        Ok(files) if files.is_empty() => return String::new(),
        Ok(files) => files,
        Err(error) => return format!("Warning: {}\n", pad.describe(&error)),
    };
    let names: Vec<String> = files.iter().map(|path| format!("{:?}", side_files::name(pad, path))).collect();
    let how = match (pad.config.memory.enabled, &pad.config.only_under) {
        (true, _) => "memory_get takes such a name".to_owned(),
        (false, Some(_)) => "`scratchpad search` finds their lines".to_owned(),
        (false, None) => format!("they are in {}", pad.config.dir.display()),
    };
    format!(
        "Not shown: {} named after a day you asked for ({how}): {}\n",
        count(files.len(), "other file"),
        excerpt(&names.join(", "), 400)
    )
}

fn one_day(pad: &Pad, seen: &mut Seen, day: Day, scope: &Scope, limit: ReadLimit, today: Day) -> Result<String> {
    let page = pad.page(day)?;
    if pad.has_content_in(&page, scope) {
        return Ok(show(pad, seen, &page, scope, limit, limit));
    }
    let mut result = format!("{} is empty.", scope.within(day.with_weekday()));
    if day == today {
        let is_written = |page: &Result<Page>| page.as_ref().map_or(true, |page| pad.has_content_in(page, scope));
        match pad.written_before(&pad.list()?, today).find(is_written) {
            Some(Ok(last)) => result += &format!(" The last written day is {}.", last.day.with_weekday()),
            Some(Err(error)) => result += &format!(" Warning: {}", pad.describe(&error)),
            None => {}
        }
    }
    if page.outline().text_in(scope).trim().is_empty() {
        seen.showed(pad, &page, scope);
        return Ok(result);
    }
    Ok(format!("{result} It has only this outline.\n{}", show(pad, seen, &page, scope, limit, limit)))
}

fn several_days(
    pad: &Pad,
    seen: &mut Seen,
    days: &RangeInclusive<Day>,
    scope: &Scope,
    limit: ReadLimit,
) -> Result<String> {
    let mut room = limit;
    let mut parts: Vec<String> = Vec::new();
    for day in pad.list()?.days.into_iter().filter(|day| days.contains(day)) {
        let page = pad.page(day);
        if page.as_ref().is_ok_and(|page| !pad.has_content_in(page, scope)) {
            continue;
        }
        let text = page.as_ref().map(|page| masks::shown(pad, page, scope)).unwrap_or_default();
        if !parts.is_empty() && (!room.holds("x") || !room.less(&day.with_weekday()).holds(&text)) {
            parts.push(format!("[One read is limited to {limit}. Read {day}..{} for the rest.]", days.end()));
            break;
        }
        let part = match page {
            Ok(page) => show(pad, seen, &page, scope, room, limit),
            Err(error) => format!("{}: {}", day.with_weekday(), pad.describe(&error)),
        };
        room = room.less(&part).less("\n\n");
        parts.push(part);
    }
    if parts.is_empty() {
        return Ok(format!("{} is empty.", scope.within(format!("Every day from {} to {}", days.start(), days.end()))));
    }
    Ok(parts.join("\n\n"))
}

fn show(pad: &Pad, seen: &mut Seen, page: &Page, scope: &Scope, room: ReadLimit, limit: ReadLimit) -> String {
    let text = masks::shown(pad, page, scope);
    let cut = room.cut(&text);
    let mut result = String::new();
    if page.file.is_lossy() {
        result += &format!("Warning: {}.\n", lossy_warning(page.day));
    }
    if record::hide(pad, page.day, page.text()) != page.text() {
        result += "Warning: forgotten text is back in this day, and is left out here. `scratchpad merge` erases it.\n";
    }
    if let Err(error) = page.ensure_not_torn() {
        result += &format!("Warning: {error}. Until then only appends are allowed.\n");
    } else if page.has_conflict_markers() {
        result += "Warning: this day has git conflict markers, and only appends are allowed until `scratchpad \
         merge` is run.\n";
    } else if markers::conflict_in_list(page.text()).is_some() {
        result += "Warning: this day has git conflict markers inside a list item, which the user has to resolve.\n";
    }
    result += &format!("{}:\n{}", scope.within(page.day.with_weekday()), cut.head);
    if cut.left_out == 0 {
        seen.showed(pad, page, scope);
        return result;
    }
    let file = if pad.config.only_under.is_some() {
        String::new()
    } else {
        format!(" The whole day is in {}", page.path.display())
    };
    let headings =
        Outline::parse(&text).heading_list().map(|headings| format!(" Headings: {headings}.")).unwrap_or_default();
    format!(
        "{result}\n[{} left out: one read is limited to {limit}. Change this day by `heading` or mode \"edit\".{headings}{file}]",
        count(cut.left_out, "character")
    )
}
