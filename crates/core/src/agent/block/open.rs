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
    let older = days.has_days_before().map(|day| format!("For any before {day}: `scratchpad open --all`."));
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
        let room = Room::chars(LIST_CHARS - LIST_FRAME_CHARS).less(&lines[0]);
        let listed: Vec<&OpenItem> = newest_first().flatten().filter(|item| !is_carried(item)).collect();
        lines.extend((!listed.is_empty()).then(|| list(&listed, room)));
    }
    lines
}

fn list(items: &[&OpenItem], room: Room) -> String {
    let mut text = String::new();
    let mut shown = 0;
    for item in items {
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
    let list = framed("open-items", &text);
    match items.len() - shown {
        0 => list,
        more => format!("{list}\n{more} more: `scratchpad open` lists all."),
    }
}
