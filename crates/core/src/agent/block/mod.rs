//! The text that a conversation starts with. The same files and date always give the same bytes.

mod ahead;
mod days;
mod draft;
mod knowledge;
mod memory;
mod open;
mod outdated;
mod project;
mod shorten;

pub use self::draft::Block;
use anyhow::Result;

use self::days::Days;
use self::draft::Draft;
use super::caller::Caller;
use super::limits::BLOCK_UNITS;
use crate::calendar::day::Day;
use crate::config::OpenItems;
use crate::pad::folder::Pad;
use crate::pad::masks;
use crate::pad::page::Page;
use crate::tasks::open_items;
use crate::text::cut::{self, Room};
use crate::text::markdown::projects::{Project, Scope};

const EARLIER_DAYS_NAMED: usize = 5;

/// Why a block does not show some lines of a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    OtherProject,
    TooLong,
}

/// The block for `/scratchpad [date]`: that day alone or, with no date, the start-up block.
pub fn for_date(pad: &Pad, caller: &Caller, date: &str) -> Result<Block> {
    let today = pad.today()?;
    if date.trim().is_empty() {
        Ok(start_up(pad, caller, today))
    } else {
        Ok(one_day(pad, caller, Day::parse(date, today)?, today))
    }
}

/// Today or, while it is empty, the last written day. In a project, the same for that project and the general part.
pub fn start_up(pad: &Pad, caller: &Caller, today: Day) -> Block {
    with_handover(pad, caller, today, None)
}

/// [`start_up`] with a `handover`, which comes labelled and framed, and has at most about 1,000 characters.
pub fn with_handover(pad: &Pad, caller: &Caller, today: Day, handover: Option<String>) -> Block {
    let mut draft = Draft::new(pad, caller);
    draft.handover = handover;
    let days = Days::read(pad, today, &mut draft);
    match &caller.project {
        Some(project) => project::start_up(draft, project, days),
        None => whole_days(draft, &days),
    }
}

fn whole_days(mut draft: Draft, days: &Days) -> Block {
    let (pad, today, earlier) = (draft.pad, days.today, days.earlier());
    draft.say(format!("Daily scratchpad. Today is {}.{}", today.with_weekday(), draft.file(today)));
    if pad.config.only_under.is_none() {
        draft.say(format!("Folder, to grep: {}", pad.config.dir.display()));
    }
    if !earlier.is_empty() {
        let named: Vec<String> =
            earlier.iter().rev().take(EARLIER_DAYS_NAMED).map(|page| page.day.to_string()).collect();
        draft.say(format!("Earlier days: {}", named.join(", ")));
    }
    draft.say_how_to_use("Keep the day up to date");
    draft.name_possible_copies(&days.listing, &days.window);
    let is_readable = days.written_today().is_some() || draft.name_template_headings(today);
    let carried = earlier.last().filter(|_| days.written_today().is_none() && is_readable);
    let is_carried = |day: Day| carried.is_some_and(|page| page.day == day);
    let style = pad.config.context.open_items.unwrap_or(OpenItems::Count);
    if style != OpenItems::Off {
        draft.say_all(open::describe(pad, style, &open_items::in_pages(pad, &days.window), days, |item| {
            is_carried(item.day)
        }));
    }
    draft.say_all(Vec::from_iter(ahead::dates(&days.ahead)));
    if pad.config.memory.enabled {
        draft.add_memory(earlier, today, None, |day, _| is_carried(day));
    }
    match (days.written_today(), carried) {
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
            listing.side_files.retain(|(of, _)| *of == day);
            draft.check(&page, None);
            draft.report_conflicts(&listing, std::slice::from_ref(&page));
            return match &caller.project {
                Some(project) => project::one_day(draft, project, &page),
                None => draft.finish_with(&page, true),
            };
        }
        Ok(_) => draft.say("That day is empty."),
        Err(error) => draft.problem(&error),
    }
    draft.finish()
}

/// Why an agent that got this day in a block did not get all of one `part`; `None` if it did.
pub fn left_out(pad: &Pad, caller: &Caller, page: &Page, part: Option<&Project>, today: Day) -> Option<LeftOut> {
    let scope = match &caller.project {
        Some(own) if part.is_some_and(|project| project != own) => return Some(LeftOut::OtherProject),
        Some(_) => Scope::of(part),
        None => Scope::All,
    };
    let text = masks::shown(pad, page, &scope);
    if !(Room { chars: pad.config.context.hard_cap, units: BLOCK_UNITS }).holds(&text) {
        return Some(LeftOut::TooLong);
    }
    if !pad.config.memory.enabled && cut::units(&masks::mask(pad, page.text())) <= BLOCK_UNITS / 3 {
        return None;
    }
    // Near the limit it depends on the facts, and on the block's own words.
    let block = if page.day == today { start_up(pad, caller, today) } else { one_day(pad, caller, page.day, today) };
    block.cut.contains(&(page.day, scope)).then_some(LeftOut::TooLong)
}
