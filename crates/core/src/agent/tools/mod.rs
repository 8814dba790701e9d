//! The two tools, apart from any protocol.

mod arguments;
mod read;
mod replace;
mod seen;
mod unseen;

use anyhow::{Error, Result, bail, ensure};
use serde::Deserialize;

pub use self::arguments::{Arguments, date_text, parse_arguments};
use self::seen::Seen;
use self::unseen::BlockOfDay;
use super::caller::Caller;
use super::limits::ReadLimit;
use super::tool_names::{READ, WRITE};
use super::{activity, budget};
use crate::calendar::day::Day;
use crate::decisions;
use crate::decisions::drop::Found;
use crate::failure::{Kind, missing, wrong_call};
use crate::pad::folder::Pad;
use crate::pad::known::{self, scope_to_read};
use crate::pad::masks::Originals;
use crate::pad::page::Page;
use crate::pad::write::{Mode, Write};
use crate::scope::{Part, Scope};
use crate::tasks::close::{self, Outcome};
use crate::tasks::find::{self, Reach, Reader};
use crate::tasks::{hints, open_items};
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
        originals.ensure_still_masked(&write.revise(pad, page)?, &self.content)
    }
}

impl Conversation {
    pub fn start(pad: &Pad, caller: &Caller) -> Result<Self> {
        let (today, mut part) = (pad.today()?, caller.part());
        // Another branch may have been checked out between the hook and a server that starts late.
        if caller.host.is_some_and(|host| host.profile().starts_server_late)
            && let Some(hooks) = activity::last_here(pad, caller)
        {
            part.work = hooks.work;
        }
        Ok(Self { seen: Seen::at_start(pad, today, part), last_today: today })
    }

    /// For a server whose config was broken when it started: its agent got no block.
    pub fn start_late(pad: &Pad, caller: &Caller) -> Result<Self> {
        Ok(Self { seen: Seen::nothing(pad, caller.part()), last_today: pad.today()? })
    }

    /// An error's message is the whole result, and says how to mend the call.
    pub fn call(&mut self, pad: &Pad, caller: &Caller, tool: &str, arguments: Arguments) -> Result<String> {
        let today = pad.today()?;
        self.seen.follow(pad, caller);
        // It only tells other agents of this one.
        let _ = activity::note(pad, caller);
        let earlier_today = Some(std::mem::replace(&mut self.last_today, today)).filter(|&earlier| earlier != today);
        let outcome = match tool {
            READ => parse_arguments(arguments).and_then(|ReadArguments { date, project }| {
                let scope = scope_to_read(pad, caller.project.as_ref(), &project)?;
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
        let file = |write: Write| write.filed(pad, caller.author(pad), &arguments.project);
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
            // Before the agent's own lines change what a block would show.
            if mode != Mode::Append || scope.project().is_some() {
                let Part { project, work } = self.seen.block_part.clone();
                let block = BlockOfDay {
                    pad,
                    caller: Caller { project, work, ..caller.clone() },
                    page,
                    today,
                    text: Default::default(),
                };
                self.seen.note_left_out(day, scope, |part| block.left_out(part));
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
            let noun = if *change.outline().simplest(scope) == Scope::All { "day" } else { "part" };
            result.push(format!("Someone else has changed this {noun} since you last saw it."));
        }
        // Ticking a box in a past day is no reason to rewrite that day.
        if day >= today || mode != Mode::Edit {
            result.extend(budget::requests_after(pad, caller, &change));
        }
        result.extend(decisions::rivals(pad, &change, Reader::Agent, today));
        match mode {
            Mode::Append => result.extend(hints::after_append(pad, &arguments.content, &change, Reader::Agent, today)),
            Mode::Replace => result.extend(replace::report(pad, &write, &change, today)),
            Mode::Edit => {}
        }
        Ok(result.join("\n"))
    }

    /// A task or decision is closed on whatever day it stands, so `date` and `heading` have no say.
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
        let (reach, query) = (Reach::new(Scope::parse(&arguments.project), &caller.part()), arguments.content.as_str());
        let found = match outcome {
            Outcome::Done => {
                Found { tasks: find::find(pad, &[query], &reach, Reader::Agent, today)?, decisions: Vec::new() }
            }
            Outcome::Dropped => decisions::drop::find(pad, &[query], &reach, Reader::Agent, today)?,
        };
        let (mut result, mut changes) = (Vec::new(), Vec::new());
        for closed in close::each_day(pad, found.tasks, outcome, today) {
            let closed = closed?;
            result.push(closed.describe(pad));
            changes.push(closed.change);
        }
        for decision in &found.decisions {
            changes.extend(decisions::drop::drop(pad, decision, today)?);
            result.push(decisions::drop::describe(decision));
        }
        for change in &changes {
            self.seen.observe(pad, &change.before, &Scope::All);
            self.seen.wrote(pad, change, None);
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
    let holding: Vec<Day> = pages.iter().filter(|page| write.finds_old_in(pad, page)).map(|page| page.day).collect();
    if holding.contains(&day) {
        return None;
    }
    let other = holding.last()?;
    Some(missing!("`old` was not found in {day}, but {other} has it; to change it there, give that `date`"))
}
