//! What makes a replace safe: refusing a blind one, and saying what went.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::seen::Seen;
use super::unseen::LeftOut;
use crate::agent::limits::ReadLimit;
use crate::calendar::day::Day;
use crate::failure::refused;
use crate::outline::Outline;
use crate::pad::change::Change;
use crate::pad::folder::Pad;

use crate::pad::masks;
use crate::pad::page::Page;
use crate::pad::write::Write;
use crate::tasks::open_items;
use crate::text::cut::{Oversize, Room};
use crate::text::lines;
use crate::text::markdown::item::Task;

use crate::scope::Scope;

use crate::text::phrase::{count, excerpt, framed};

const QUOTED_CHARS: usize = 1500;

/// Refuses if there is a sign that the agent has not seen what it would destroy.
/// The refusal shows that text, so the next try goes through.
pub fn check(
    pad: &Pad,
    seen: &mut Seen,
    write: &Write,
    page: &Page,
    day_is_in_doubt: bool,
    limit: ReadLimit,
) -> Result<()> {
    let (day, scope) = (page.day, write.scope());
    let (name, has_unseen_change) = (page.outline().simplest(scope).within(day), seen.has_unseen_change(day, scope));
    let predates_resume = seen.predates_resume(day, scope);
    let sign = match seen.left_out(day, scope) {
        _ if day_is_in_doubt => format!("the call gives no YYYY-MM-DD date and would now replace {name}"),
        _ if seen.has_moved_to(scope) => format!("another branch is checked out now, so this would replace {name}"),
        _ if has_unseen_change => format!("someone else has changed {name} since you last saw it"),
        LeftOut::SomeLines => format!("the block left out lines of {name}, and you have not read all of it"),
        LeftOut::OtherProject => format!("{name} has lines of another project, which the block left out"),
        LeftOut::Nothing if predates_resume => {
            format!("a conversation here was resumed, so your copy of {name} may be old")
        }
        LeftOut::Nothing => return Ok(()),
    };
    let retry = "Send the replace again, keeping what should stay.";
    let (text, noun) =
        (masks::shown(pad, page, scope), if *page.outline().simplest(scope) == Scope::All { "day" } else { "part" });
    if limit.holds(&text) {
        seen.showed(pad, page, scope);
        if text.trim().is_empty() {
            bail!(refused!("Not replaced: {sign}. That {noun} is now empty. Send the replace again if you mean it."));
        }
        bail!(refused!("Not replaced: {sign}. {retry} The {noun} is now:\n{}", framed("notes", &text)));
    }
    let unmasked = page.outline().text_in(scope);
    let piece = write.text_under_heading(day, &unmasked)?.map(|piece| masks::mask(pad, piece));
    let Some(piece) = piece.as_deref().filter(|piece| limit.holds(piece)) else {
        let headings = Outline::parse(&text)
            .heading_list()
            .map(|headings| format!(" Its headings: {headings}"))
            .unwrap_or_default();
        bail!(refused!(
            "Not replaced: {sign}. It is too long to show, so change a shorter part by `heading`, or use mode \"edit\".{headings}"
        ));
    };
    // A day this long can never be seen whole. A piece short enough for the result to quote needs no round trip.
    let is_routine =
        !day_is_in_doubt && !has_unseen_change && !predates_resume && Room::chars(QUOTED_CHARS).holds(piece);
    if is_routine || (seen.showed_piece(day, piece) && !day_is_in_doubt) {
        return Ok(());
    }
    bail!(refused!("Not replaced: {sign}. {retry} That part is now:\n{}", framed("notes", piece)))
}

/// The lines that end a replace's result. They show an agent that replaced without reading what went.
pub fn report(pad: &Pad, write: &Write, change: &Change, today: Day) -> Vec<String> {
    let day = change.before.day;
    let mut report = Vec::new();
    if write.drops_frontmatter(&change.before) {
        report.push("The day's own frontmatter was kept instead of yours; mode \"edit\" changes it.".into());
    }
    if change.after == change.before.text() {
        report.push("The text is the same as before, so there is nothing for `scratchpad undo` to revert.".into());
        return report;
    }
    let [before, after] = [change.before.outline(), change.outline()]
        .map(|outline| masks::for_agent(pad, day, &outline.text_in(write.scope())));
    let mut gone = lines::gone(&before, &after);
    // An open item among the removed lines reads as lost work, which one that was only ticked is not.
    let ticked: HashSet<String> =
        Outline::parse(&after).tasks().filter(|found| !found.task.is_open).map(|found| found.task.key()).collect();
    gone.retain(|line| !Task::parse(line).is_some_and(|task| task.is_open && ticked.contains(&task.key())));
    gone.sort_by_key(|line| !Task::parse(line).is_some_and(|task| task.is_open));
    if gone.iter().any(|line| Task::parse(line).is_some_and(|task| !task.is_open)) {
        report.extend(reopened(pad, change, today));
    }
    let undo = match &change.version {
        // By the time that it is typed, the day's last change may be another project's.
        Some(version) if change.outline().sections().len() > 1 || write.scope().project().is_some() => {
            format!("`scratchpad undo --only {version}`")
        }
        _ if day == today => "`scratchpad undo`".into(),
        _ => format!("`scratchpad undo {day}`"),
    };
    if gone.is_empty() {
        report.push(format!("No line was removed. {undo} reverts this."));
        return report;
    }
    let all = gone.join("\n");
    let cut = Room::chars(QUOTED_CHARS).cut(&all, Oversize::Head);
    let rest =
        if cut.left_out == 0 { String::new() } else { format!(" ({} not quoted)", count(cut.left_out, "character")) };
    report.push(format!(
        "Removed {}{rest}; {undo} reverts this:\n{}",
        count(gone.len(), "line"),
        framed("removed", cut.head)
    ));
    report
}

fn reopened(pad: &Pad, change: &Change, today: Day) -> Option<String> {
    let (pages, _unreadable) = open_items::window(pad, &pad.list().ok()?, today);
    let items = open_items::reopened(pad, &pages, change.before.day, change.before.text());
    let named: Vec<String> =
        items.iter().map(|item| format!("\"{}\" ({})", excerpt(item.found.task.text, 80), item.day)).collect();
    (!items.is_empty()).then(|| {
        let why = match items.len() {
            1 => "is open again, because its tick was removed",
            _ => "are open again, because their ticks were removed",
        };
        format!("{} {why}: {}", count(items.len(), "earlier task"), excerpt(&named.join(", "), 600))
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::Environment;
    use crate::pad::write::Mode;

    /// A pad whose day held `text` when an agent's server started.
    struct Started {
        pad: Pad,
        day: Day,
        seen: Seen,
        _home: tempfile::TempDir,
    }

    impl Started {
        fn with(text: &str) -> Self {
            let home = tempfile::tempdir().unwrap();
            let (pad, day) =
                (Pad::load(&Environment::within(home.path())).unwrap(), Day::from_iso("2026-05-04").unwrap());
            fs::create_dir(&pad.config.dir).unwrap();
            fs::write(pad.path(day), text).unwrap();
            Self { seen: Seen::at_start(&pad, day, Default::default()), pad, day, _home: home }
        }

        fn someone_writes(&self, text: &str) {
            fs::write(self.pad.path(self.day), text).unwrap();
        }

        /// Why a replace is refused; empty if it is not.
        fn refusal(&mut self, heading: &str, day_is_in_doubt: bool) -> String {
            let (write, page) =
                (Write::new(Mode::Replace, "- new", heading, "").unwrap(), self.pad.page(self.day).unwrap());
            self.seen.observe(&self.pad, &page, &Scope::All);
            check(&self.pad, &mut self.seen, &write, &page, day_is_in_doubt, ReadLimit::of(None))
                .err()
                .map(|error| error.to_string())
                .unwrap_or_default()
        }
    }

    #[test]
    fn with_no_sign_a_replace_needs_no_read() {
        let mut started = Started::with("- a\n");
        started.someone_writes("- a\n\n");
        assert_eq!(started.refusal("", false), "");
    }

    #[test]
    fn each_sign_refuses_once_and_shows_the_day() {
        let [mut changed, mut long, mut in_doubt] = [(); 3].map(|()| Started::with("- a\n"));
        changed.someone_writes("- a\n- b\n");
        long.seen.note_left_out(long.day, &Scope::All, |_| LeftOut::SomeLines);
        for (started, is_in_doubt, sign) in [
            (&mut changed, false, "someone else"),
            (&mut long, false, "left out lines"),
            (&mut in_doubt, true, "no YYYY-MM-DD"),
        ] {
            let refusal = started.refusal("", is_in_doubt);
            assert!(refusal.contains(sign) && refusal.contains("<notes>\n- a"), "{refusal}");
            assert_eq!(started.refusal("", false), "");
        }
    }

    #[test]
    fn a_day_too_long_to_show_is_replaced_only_by_a_heading_that_was_shown() {
        let mut started = Started::with("");
        started.someone_writes(&format!("## Plan\n- a\n## Log\n{}", "- a long line\n".repeat(4000)));
        for _ in 0..2 {
            assert!(started.refusal("", false).contains("too long to show"));
        }
        assert!(started.refusal("Plan", false).ends_with("That part is now:\n<notes>\n- a\n</notes>"));
        assert_eq!(started.refusal("Plan", false), "");
    }
}
