//! What the block says about the next two weeks.

use crate::pad::folder::Pad;
use crate::pad::page::Page;
use crate::tasks::upcoming::{self, Planned};
use crate::text::cut::Room;
use crate::text::markdown::projects::Project;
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

/// What those days hold for `project` and the general part, nearest first.
pub fn list(pad: &Pad, ahead: &[Page], project: &Project) -> Option<String> {
    let mut planned = upcoming::lines(pad, ahead);
    planned.retain(|line| line.project.as_ref().is_none_or(|its| its == project));
    let last = planned.last()?.date;
    let mut text = String::new();
    for (shown, Planned { date, text: words, .. }) in planned.iter().enumerate() {
        let longer = format!("{text}{date}: {}\n", excerpt(words, LINE_CHARS));
        if !Room::chars(LIST_CHARS - FRAME_CHARS).holds(&longer) {
            let more = planned.len() - shown;
            return Some(format!("{}\n{more} more: read {date}..{last}.", framed("coming-up", &text)));
        }
        text = longer;
    }
    Some(framed("coming-up", &text))
}
