//! The two tools, apart from any protocol.

mod arguments;
mod read;
mod replace;
mod seen;

use anyhow::{Error, Result, bail};
use serde::Deserialize;

pub use self::arguments::{Arguments, date_text, parse_arguments};
use self::seen::Seen;
use super::block;
use super::caller::Caller;
use super::tool_names::{READ, WRITE};
use crate::calendar::day::Day;
use crate::failure::{Kind, missing, wrong_call};
use crate::pad::folder::Pad;
use crate::pad::write::{Mode, Write, over_budget};
use crate::tasks::open_items;
use crate::text::phrase::excerpt;

/// One server's dealings with one agent.
pub struct Conversation {
    seen: Seen,
    /// The date of the last result, or of the start.
    last_today: Day,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadArguments {
    #[serde(default, deserialize_with = "date_text")]
    date: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WriteArguments {
    content: String,
    #[serde(default, deserialize_with = "date_text")]
    date: String,
    #[serde(default)]
    mode: Mode,
    #[serde(default)]
    heading: String,
    #[serde(default)]
    old: String,
}

impl Conversation {
    pub fn start(pad: &Pad) -> Result<Self> {
        let today = pad.today()?;
        Ok(Self { seen: Seen::at_start(pad, today), last_today: today })
    }

    /// For a server whose config was broken when it started: its agent got no block.
    pub fn start_late(pad: &Pad) -> Result<Self> {
        Ok(Self { seen: Seen::nothing(pad), last_today: pad.today()? })
    }

    /// An error's message is the whole result, and says how to mend the call.
    pub fn call(&mut self, pad: &Pad, caller: &Caller, tool: &str, arguments: Arguments) -> Result<String> {
        let today = pad.today()?;
        self.seen.follow(pad);
        let earlier_today = Some(std::mem::replace(&mut self.last_today, today)).filter(|&earlier| earlier != today);
        let outcome = match tool {
            READ => parse_arguments(arguments)
                .and_then(|ReadArguments { date }| read::read(pad, &mut self.seen, read::days(&date, today)?, today)),
            WRITE => parse_arguments(arguments)
                .and_then(|arguments| self.write(pad, caller, &arguments, today, earlier_today.is_some())),
            _ => bail!(wrong_call!("there is no tool {:?}", excerpt(tool, 60))),
        };
        let news = earlier_today
            .map(|earlier| format!("The date has changed from {earlier} to {today}.\n"))
            .unwrap_or_default();
        match outcome {
            Ok(result) => Ok(news + &result),
            Err(error) => Err(Kind::of(&error).error(news + &pad.describe(&error))),
        }
    }

    fn write(
        &mut self,
        pad: &Pad,
        caller: &Caller,
        arguments: &WriteArguments,
        today: Day,
        date_changed: bool,
    ) -> Result<String> {
        let day = Day::parse(&arguments.date, today)?;
        let write = Write::new(arguments.mode, &arguments.content, &arguments.heading, &arguments.old)?;
        let day_is_in_doubt = date_changed && Day::from_iso(arguments.date.trim()).is_none();
        let mut others_wrote = false;
        let change = write.apply(pad, day, |page| {
            others_wrote |= self.seen.observe(page);
            if write.mode != Mode::Append
                && !self.seen.known(day).is_seen_whole
                && !block::carries(pad, caller, page, today)
            {
                self.seen.was_too_long(day);
            }
            match write.mode {
                Mode::Replace => replace::check(&mut self.seen, &write, page, day_is_in_doubt),
                Mode::Append | Mode::Edit => Ok(()),
            }
        });
        let change = change.map_err(|error| day_meant(pad, &write, day, today, &error).unwrap_or(error))?;
        self.seen.wrote(&change, write.mode == Mode::Replace && write.heading.is_none());

        let place = write.destination(day);
        let mut result = vec![match write.mode {
            Mode::Append => format!("Appended to {place}."),
            Mode::Edit => format!("Edited {place}."),
            Mode::Replace if arguments.content.trim().is_empty() => format!("Cleared {place}."),
            Mode::Replace => format!("Replaced {place}."),
        }];
        if others_wrote {
            result.push("Someone else has changed this day since you last saw it.".into());
        }
        // Ticking a box in a past day is no reason to rewrite that day.
        if day >= today || write.mode != Mode::Edit {
            result.extend(over_budget(pad, &change.after));
        }
        if write.mode == Mode::Replace {
            result.extend(replace::report(pad, &write, &change, today));
        }
        Ok(result.join("\n"))
    }
}

/// A better error for an edit that missed its day: agents tick a carried-over item without naming its date.
fn day_meant(pad: &Pad, write: &Write, day: Day, today: Day, error: &Error) -> Option<Error> {
    if Kind::of(error) != Kind::Missing {
        return None;
    }
    let (pages, _unreadable) = open_items::window(pad, &pad.list().ok()?, today);
    let holding: Vec<Day> = pages.iter().filter(|page| write.finds_old_in(page)).map(|page| page.day).collect();
    let other = holding.last().filter(|_| !holding.contains(&day))?;
    Some(missing!("`old` was not found in {day}, but {other} has it; to change it there, give that `date`"))
}
