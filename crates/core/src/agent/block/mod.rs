//! The text that a conversation starts with. The same files and date always give the same bytes.

mod draft;
mod memory;
mod open;

use anyhow::Result;

pub use self::draft::Block;
use self::draft::Draft;
use super::caller::Caller;
use super::limits::BLOCK_UNITS;
use crate::calendar::day::Day;
use crate::config::OpenItems;
use crate::pad::folder::Pad;
use crate::pad::naming::Listing;
use crate::pad::page::Page;
use crate::tasks::open_items;
use crate::text::cut::{self, Room};

const EARLIER_DAYS_NAMED: usize = 5;

/// The block for `/scratchpad [date]`: that day alone or, with no date, the start-up block.
pub fn for_date(pad: &Pad, caller: &Caller, date: &str) -> Result<Block> {
    let today = pad.today()?;
    if date.trim().is_empty() {
        Ok(start_up(pad, caller, today))
    } else {
        Ok(one_day(pad, caller, Day::parse(date, today)?, today))
    }
}

/// Today or, while it is empty, the last written day.
pub fn start_up(pad: &Pad, caller: &Caller, today: Day) -> Block {
    let mut draft = Draft::new(pad, caller);
    let listing = pad.scan(usize::MAX).unwrap_or_else(|error| {
        draft.problem(&error);
        Listing::default()
    });
    let (pages, errors) = open_items::window(pad, &listing, today);
    let (earlier, written_today) = pages.split_at(pages.partition_point(|page| page.day < today));
    errors.iter().for_each(|error| draft.problem(error));
    draft.report_conflicts(&listing, &pages);

    draft.say(format!("Daily scratchpad. Today is {}.{}", today.with_weekday(), draft.file(today)));
    if pad.config.only_under.is_none() {
        draft.say(format!("Folder, to grep: {}", pad.config.dir.display()));
    }
    if !earlier.is_empty() {
        let days: Vec<String> =
            earlier.iter().rev().take(EARLIER_DAYS_NAMED).map(|page| page.day.to_string()).collect();
        draft.say(format!("Earlier days: {}", days.join(", ")));
    }
    draft.say_how_to_use("Keep the day up to date");
    let is_readable = match written_today {
        [] => draft.name_template_headings(today),
        _ => true,
    };
    let carried = earlier.last().filter(|_| written_today.is_empty() && is_readable);
    match pad.config.context.open_items.unwrap_or(OpenItems::Count) {
        OpenItems::Off => {}
        style => draft.say_all(open::describe(
            style,
            &open_items::in_pages(pad, &pages),
            today,
            carried.map(|page| page.day),
        )),
    }
    if pad.config.memory.enabled {
        draft.add_memory(earlier, today, carried.map(|page| page.day));
    }
    match (written_today.first(), carried) {
        (Some(page), _) => draft.finish_with(page, true),
        (None, Some(page)) => {
            draft.say(format!("Today is empty. Carry-over from {}, not today's plan:", page.day.with_weekday()));
            draft.finish_with(page, false)
        }
        (None, None) => {
            draft.say(if is_readable { "Today is empty." } else { "Today's notes could not be read." });
            draft.finish()
        }
    }
}

pub fn one_day(pad: &Pad, caller: &Caller, day: Day, today: Day) -> Block {
    let mut draft = Draft::new(pad, caller);
    let relation = if day == today { "today".into() } else { format!("today is {today}") };
    draft.say(format!("Daily scratchpad for {} ({relation}).{}", day.with_weekday(), draft.file(day)));
    draft.say_how_to_use("Change it");
    match pad.page_or_head(day) {
        Ok(page) if pad.has_content(&page) => {
            let mut listing = pad.list().unwrap_or_default();
            listing.conflict_copies.retain(|(of, _)| *of == day);
            draft.report_conflicts(&listing, std::slice::from_ref(&page));
            return draft.finish_with(&page, true);
        }
        Ok(_) => draft.say("That day is empty."),
        Err(error) => draft.problem(&error),
    }
    draft.finish()
}

/// Whether an agent that got this day in a block got all of it.
pub fn carries(pad: &Pad, caller: &Caller, page: &Page, today: Day) -> bool {
    let hard_cap = pad.config.context.hard_cap;
    if !(Room { chars: hard_cap, units: BLOCK_UNITS }).holds(page.text()) {
        return false;
    }
    // Near the limit it depends on the facts, and on the block's own words.
    let block = || {
        if page.day == today { start_up(pad, caller, today) } else { one_day(pad, caller, page.day, today) }
    };
    (!pad.config.memory.enabled && cut::units(page.text()) <= BLOCK_UNITS / 2) || !block().is_cut
}
