//! What the block says about the open items of earlier days.

use std::collections::BTreeSet;

use super::days::Days;
use super::draft::Draft;
use crate::calendar::day::Day;
use crate::config::OpenItems;
use crate::pad::folder::Pad;
use crate::pad::masks;
use crate::tasks::old_days::OldTasks;
use crate::tasks::open_items::{self, OpenItem};
use crate::text::cut::Room;
use crate::text::markdown::projects::Project;
use crate::text::phrase::{count, excerpt, framed};

const DAYS_COUNTED: usize = 5;
const LIST_CHARS: usize = 800;
/// For the tags, and the line that says how many more there are.
const LIST_FRAME_CHARS: usize = 110;
const LINE_CHARS: usize = 160;
/// The days of this many tasks from before the window are read, to list them. Any others are counted.
const OLD_TASKS_READ: usize = 10;

/// An item that `is_carried` is counted but not listed: the block has its text anyway.
pub fn describe(
    pad: &Pad,
    style: OpenItems,
    items: &[OpenItem],
    days: &Days,
    is_carried: impl Fn(&OpenItem) -> bool,
) -> Vec<String> {
    // Older days are not read, so they may hold none.
    let older = days.has_days_before().map(|day| format!("For days before {day}: `scratchpad open --all`."));
    let earlier = &items[..items.partition_point(|item| item.day < days.today)];
    let newest_first = || earlier.chunk_by(|a, b| a.day == b.day).rev();
    let Some(oldest) = earlier.first() else {
        return Vec::from_iter(older.map(|older| format!("Open items: none. {older}")));
    };
    let mut counts: Vec<String> =
        newest_first().take(DAYS_COUNTED).map(|items| format!("{} on {}", items.len(), items[0].day)).collect();
    match newest_first().skip(DAYS_COUNTED).map(<[_]>::len).sum::<usize>() {
        0 => {}
        older => counts.push(format!("{older} more back to {}", oldest.day)),
    }
    let mut lines = vec![format!(
        "Open items: {}.{}",
        counts.join(", "),
        older.map(|older| format!(" {older}")).unwrap_or_default()
    )];
    if style == OpenItems::List {
        let (list, more) = list(pad, earlier, &lines[0], is_carried);
        lines.extend(list);
        lines.extend((more > 0).then(|| format!("{more} more: `scratchpad open` lists all.")));
    }
    lines
}

/// [`describe`] in fewer words, for a project's block. Each open task of `project` is listed or counted, however old.
/// `in_window` are its open items and those of the general part.
pub fn in_project(
    draft: &mut Draft,
    style: OpenItems,
    project: &Project,
    in_window: Vec<OpenItem>,
    old: &OldTasks,
    today: Day,
    is_carried: impl Fn(Day, Option<&Project>) -> bool,
) -> Vec<String> {
    let recent: Vec<OpenItem> = in_window.into_iter().filter(|item| item.day < today).collect();
    let total = old.own.len() + recent.len();
    let mut lines = Vec::from_iter((total > 0).then(|| format!("Open from earlier days: {total}.")));
    let mut not_shown = total;
    if total > 0 && style == OpenItems::List {
        let uncarried: Vec<_> = old.own.iter().filter(|(day, _)| !is_carried(*day, Some(project))).collect();
        let newest = &uncarried[uncarried.len().saturating_sub(OLD_TASKS_READ)..];
        let pages = draft.read(BTreeSet::from_iter(newest.iter().map(|(day, _)| *day)));
        // Each day by itself: without the days between them, two tasks could be taken for one.
        let mut items: Vec<OpenItem> = pages.iter().flat_map(|page| open_items::in_pages(draft.pad, [page])).collect();
        items.retain(|item| newest.contains(&&(item.day, item.found.index)));
        let unread = uncarried.len() - items.len();
        items.extend(recent);
        let (list, unlisted) = list(draft.pad, &items, &lines[0], |item| is_carried(item.day, item.project.as_ref()));
        lines.extend(list);
        not_shown = unread + unlisted;
    }
    if not_shown > 0 {
        lines.push(format!("{not_shown} not shown: `scratchpad open --all`."));
    } else if old.general > 0 {
        lines.push(format!("{}: `scratchpad open --all`.", count(old.general, "older general task")));
    }
    lines
}

/// The newest days' items as far as they fit under `label`, and how many did not.
fn list(pad: &Pad, items: &[OpenItem], label: &str, is_carried: impl Fn(&OpenItem) -> bool) -> (Option<String>, usize) {
    let room = Room::chars(LIST_CHARS - LIST_FRAME_CHARS).less(label);
    let newest_first = items.chunk_by(|a, b| a.day == b.day).rev().flatten();
    let items: Vec<&OpenItem> = newest_first.filter(|item| !is_carried(item)).collect();
    let mut text = String::new();
    let mut shown = 0;
    for item in &items {
        let masked = masks::mask(pad, &item.with_children()).into_owned();
        let mut lines = masked.lines();
        let entry = format!("{text}{} ({})\n", excerpt(lines.next().unwrap_or_default(), LINE_CHARS), item.day);
        if !room.holds(&entry) {
            break;
        }
        (text, shown) = (entry, shown + 1);
        for child in lines {
            let entry = format!("{text}  {}\n", excerpt(child, LINE_CHARS));
            if !room.holds(&entry) {
                break;
            }
            text = entry;
        }
    }
    ((shown > 0).then(|| framed("open-items", &text)), items.len() - shown)
}
