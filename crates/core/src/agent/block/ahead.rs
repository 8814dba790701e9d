//! What the block says about the next two weeks.

use super::draft::Draft;
use super::open;
use crate::pad::page::Page;
use crate::tasks::upcoming::{self, Planned};
use crate::text::cut::Room;

use crate::text::phrase::{excerpt, framed};

const LIST_CHARS: usize = 300;
/// For the tags, and the line that names what is left out.
const FRAME_CHARS: usize = 80;
const LINE_CHARS: usize = 100;

/// The days to come that have content.
pub fn dates(ahead: &[Page]) -> Option<String> {
    let dates: Vec<String> = ahead.iter().map(|page| page.day.to_string()).collect();
    (!dates.is_empty()).then(|| format!("Coming up: {}.", dates.join(", ")))
}

/// What those days hold for the caller's work, for its project as a whole and for the general part, nearest first.
pub fn add(draft: &mut Draft, ahead: &[Page]) {
    let own = draft.caller.part();
    let mut planned = upcoming::lines(draft.pad, ahead);
    planned.retain(|line| {
        line.project.is_none() || line.part() == own || (line.project == own.project && line.part().work.is_default())
    });
    let Some(last) = planned.last().map(|line| line.date) else { return };
    let (mut text, mut rest) = (String::new(), String::new());
    for (shown, Planned { date, text: words, .. }) in planned.iter().enumerate() {
        let longer = format!("{text}{date}: {}\n", excerpt(words, LINE_CHARS));
        if !Room::chars(LIST_CHARS - FRAME_CHARS).holds(&longer) {
            rest = format!("\n{} more: read {date}..{last}.", planned.len() - shown);
            break;
        }
        text = longer;
    }
    draft.offer(framed("coming-up", &text) + &rest, open::LEFT_OUT);
}
