//! What the block says about the open items of earlier days.

use super::days::Days;
use crate::config::OpenItems;
use crate::tasks::open_items::OpenItem;
use crate::text::cut::Room;
use crate::text::phrase::{excerpt, framed};

const DAYS_COUNTED: usize = 5;
const LIST_CHARS: usize = 800;
/// For the tags, and the line that says how many more there are.
const LIST_FRAME_CHARS: usize = 110;
const LINE_CHARS: usize = 160;

/// An item that `is_carried` is counted but not listed: the block has its text anyway.
pub fn describe(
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
        let (list, more) = list(earlier, &lines[0], is_carried);
        lines.extend(list);
        lines.extend((more > 0).then(|| format!("{more} more: `scratchpad open` lists all.")));
    }
    lines
}

/// [`describe`] in fewer words, for a project's block, which has more else to say.
pub fn in_brief(
    style: OpenItems,
    items: &[OpenItem],
    days: &Days,
    is_carried: impl Fn(&OpenItem) -> bool,
) -> Vec<String> {
    let earlier = &items[..items.partition_point(|item| item.day < days.today)];
    let label = format!("Open from earlier days: {}.", earlier.len());
    let (list, more) = if style == OpenItems::List { list(earlier, &label, is_carried) } else { (None, earlier.len()) };
    let rest = match (more, days.has_days_before()) {
        (0, None) => None,
        (0, Some(_)) => Some("For older ones: `scratchpad open --all`.".into()),
        _ => Some(format!("{more} not shown: `scratchpad open --all`.")),
    };
    let has_news = !earlier.is_empty() || rest.is_some();
    has_news.then_some(label).into_iter().chain(list).chain(rest).collect()
}

/// The newest days' items as far as they fit under `label`, and how many did not.
fn list(items: &[OpenItem], label: &str, is_carried: impl Fn(&OpenItem) -> bool) -> (Option<String>, usize) {
    let room = Room::chars(LIST_CHARS - LIST_FRAME_CHARS).less(label);
    let newest_first = items.chunk_by(|a, b| a.day == b.day).rev().flatten();
    let items: Vec<&OpenItem> = newest_first.filter(|item| !is_carried(item)).collect();
    let mut text = String::new();
    let mut shown = 0;
    for item in &items {
        let entry = format!("{text}{} ({})\n", excerpt(item.found.line, LINE_CHARS), item.day);
        if !room.holds(&entry) {
            break;
        }
        (text, shown) = (entry, shown + 1);
        for child in item.children() {
            let entry = format!("{text}  {}\n", excerpt(child, LINE_CHARS));
            if !room.holds(&entry) {
                break;
            }
            text = entry;
        }
    }
    ((shown > 0).then(|| framed("open-items", &text)), items.len() - shown)
}
