//! The two tools, apart from any protocol.

mod arguments;
mod read;
mod replace;
mod seen;

use anyhow::{Error, Result, bail, ensure};
use serde::Deserialize;

pub use self::arguments::{Arguments, date_text, parse_arguments};
use self::seen::Seen;
use super::caller::Caller;
use super::limits::ReadLimit;
use super::tool_names::{READ, WRITE};
use super::{block, budget};
use crate::calendar::day::Day;
use crate::failure::{Kind, missing, wrong_call};
use crate::pad::folder::Pad;
use crate::pad::known::{self, scope_to_read};
use crate::pad::masks::Originals;
use crate::pad::page::Page;
use crate::pad::write::{Mode, Write};
use crate::tasks::close::{self, Outcome};
use crate::tasks::find::{Reach, Reader};
use crate::tasks::{hints, open_items};
use crate::text::markdown::projects::Scope;
use crate::text::phrase::excerpt;
use crate::text::secrets;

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
    #[serde(default)]
    project: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WriteArguments {
    content: String,
    #[serde(default, deserialize_with = "date_text")]
    date: String,
    #[serde(default)]
    mode: ToolMode,
    #[serde(default)]
    heading: String,
    #[serde(default)]
    old: String,
    #[serde(default)]
    project: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ToolMode {
    #[default]
    Append,
    Replace,
    Edit,
    Done,
    Drop,
}

impl WriteArguments {
    /// The write, with the day's credentials back in place of their masks.
    fn unmasked(&self, mode: Mode, originals: &Originals) -> Result<Write> {
        let [content, heading, old] = [&self.content, &self.heading, &self.old].map(|text| originals.restore(text));
        Write::new(mode, &content?, &heading?, &old?)
    }

    /// For the day as it is under the lock, where a credential may just have been changed or forgotten.
    fn check_masks(&self, pad: &Pad, write: &Write, page: &Page) -> Result<()> {
        let originals = Originals::of(pad, page.text());
        self.unmasked(write.mode(), &originals)?;
        if originals.is_empty() {
            return Ok(());
        }
        originals.ensure_still_masked(&write.revise(page)?, &self.content)
    }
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
        self.seen.follow(pad, caller);
        let earlier_today = Some(std::mem::replace(&mut self.last_today, today)).filter(|&earlier| earlier != today);
        let outcome = match tool {
            READ => parse_arguments(arguments).and_then(|ReadArguments { date, project }| {
                let scope = scope_to_read(pad, caller.project.as_ref(), offered(pad, &project)?)?;
                read::read(pad, &mut self.seen, read::days(&date, today)?, &scope, ReadLimit::of(caller.host), today)
            }),
            WRITE => parse_arguments(arguments)
                .and_then(|arguments| self.write(pad, caller, &arguments, today, earlier_today.is_some())),
            _ => bail!(wrong_call!("there is no tool {:?}", excerpt(tool, 60))),
        };
        let news = earlier_today
            .map(|earlier| format!("The date has changed from {earlier} to {today}.\n"))
            .unwrap_or_default();
        match outcome {
            Ok(result) => Ok(news + &result),
            Err(error) => Err(Kind::of(&error).error(news + &secrets::mask(&pad.describe(&error)))),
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
        let mode = match arguments.mode {
            ToolMode::Append => Mode::Append,
            ToolMode::Replace => Mode::Replace,
            ToolMode::Edit => Mode::Edit,
            ToolMode::Done => return self.close(pad, caller, arguments, Outcome::Done, today),
            ToolMode::Drop => return self.close(pad, caller, arguments, Outcome::Dropped, today),
        };
        let day = Day::parse(&arguments.date, today)?;
        let file = |write: Write| write.filed(pad, caller.project.as_ref(), offered(pad, &arguments.project)?);
        let mut write = file(Write::new(mode, &arguments.content, &arguments.heading, &arguments.old)?)?;
        // An edit keeps its masks: it is made in a text without the credentials.
        if mode == Mode::Replace {
            write = file(arguments.unmasked(mode, &Originals::of(pad, pad.page(day)?.text()))?)?;
        }
        let new_projects = known::check_write(pad, caller.project.as_ref(), write.scope(), &arguments.content, day)?;
        let scope = write.scope();
        let day_is_in_doubt = date_changed && Day::from_iso(arguments.date.trim()).is_none();
        let mut others_wrote = false;
        let change = write.apply(pad, day, |page| {
            others_wrote |= self.seen.observe(pad, page, scope);
            if mode == Mode::Replace {
                arguments.check_masks(pad, &write, page)?;
            }
            if mode != Mode::Append {
                self.seen.note_left_out(day, scope, |part| block::left_out(pad, caller, page, part, today));
            }
            match mode {
                Mode::Replace => {
                    replace::check(pad, &mut self.seen, &write, page, day_is_in_doubt, ReadLimit::of(caller.host))
                }
                Mode::Append | Mode::Edit => Ok(()),
            }
        });
        let change = change.map_err(|error| day_meant(pad, &write, day, today, &error).unwrap_or(error))?;
        self.seen.wrote(pad, &change, write.replaces_all().then_some(scope));

        let place = write.destination(&change);
        let mut result = vec![match mode {
            Mode::Append => format!("Appended to {place}."),
            Mode::Edit => format!("Edited {place}."),
            Mode::Replace if arguments.content.trim().is_empty() => format!("Cleared {place}."),
            Mode::Replace => format!("Replaced {place}."),
        }];
        result.extend(write.remarks(&change));
        result.extend(known::announce(&new_projects, &change.after));
        result.extend(hints::closed_in_projects(pad, &change, today));
        result.extend(write.filing_hint(pad, &change, "give `project`: its name, or \"none\""));
        if others_wrote {
            let noun = if *scope == Scope::All { "day" } else { "part" };
            result.push(format!("Someone else has changed this {noun} since you last saw it."));
        }
        // Ticking a box in a past day is no reason to rewrite that day.
        if day >= today || mode != Mode::Edit {
            result.extend(budget::requests_after(pad, caller, &change));
        }
        match mode {
            Mode::Append => result.extend(hints::after_append(pad, &arguments.content, &change, Reader::Agent, today)),
            Mode::Replace => result.extend(replace::report(pad, &write, &change, today)),
            Mode::Edit => {}
        }
        Ok(result.join("\n"))
    }

    /// A task is closed on whatever day it stands, so `date` and `heading` have no say.
    fn close(
        &mut self,
        pad: &Pad,
        caller: &Caller,
        arguments: &WriteArguments,
        outcome: Outcome,
        today: Day,
    ) -> Result<String> {
        ensure!(
            arguments.old.is_empty(),
            wrong_call!("`old` only goes with mode \"edit\"; give the task as `content`")
        );
        let reach = Reach::new(Scope::parse(offered(pad, &arguments.project)?), caller.project.as_ref());
        let closed = close::one(pad, &arguments.content, outcome, &reach, Reader::Agent, today)?;
        self.seen.observe(pad, &closed.change.before, &Scope::All);
        self.seen.wrote(pad, &closed.change, None);
        Ok(closed.describe(pad))
    }
}

/// A `project` argument, which agents are offered only with `by_project`.
fn offered<'a>(pad: &Pad, project: &'a str) -> Result<&'a str> {
    ensure!(
        pad.config.by_project || project.trim().is_empty(),
        wrong_call!("bad arguments: leave `project` out, because `by_project` is off")
    );
    Ok(project)
}

/// A better error for an edit that missed its day: agents tick a carried-over item without naming its date.
fn day_meant(pad: &Pad, write: &Write, day: Day, today: Day, error: &Error) -> Option<Error> {
    if Kind::of(error) != Kind::Missing {
        return None;
    }
    let (pages, _unreadable) = open_items::window(pad, &pad.list().ok()?, today);
    let holding: Vec<Day> = pages.iter().filter(|page| write.finds_old_in(pad, page)).map(|page| page.day).collect();
    let other = holding.last().filter(|_| !holding.contains(&day))?;
    Some(missing!("`old` was not found in {day}, but {other} has it; to change it there, give that `date`"))
}
