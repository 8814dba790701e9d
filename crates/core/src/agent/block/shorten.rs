//! Cutting notes that are too long for the block, without losing the next step that they end with.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::cut::{Oversize, Room};
use crate::text::lines;
use crate::text::markdown::projects::{self, Project};
use crate::text::markdown::{blocks, item, outline};
use crate::text::phrase::count;

const NEXT_LABELS: [&str; 5] = ["next", "next step", "next steps", "next up", "up next"];
const LABEL_BYTES: usize = 40;

struct NextStep {
    project: Option<Project>,
    range: Range<usize>,
}

/// What fits of `text` in `room`, a line that marks the cut, and the next steps from what was cut.
/// `None` if all of it fits.
pub fn shorten(text: &str, room: Room, keep: Oversize) -> Option<String> {
    let text = text.trim_end();
    if room.holds(text) {
        return None;
    }
    let steps = last_next_steps(text);
    let for_steps = Room { chars: room.chars / 3, units: room.units / 3 };
    let cut = room.less(&render(text, &steps, for_steps)).cut(text, keep);
    let left_out = cut.head.len()..text.len() - cut.tail.len();
    let is_cut = |step: &NextStep| step.range.end > left_out.start && step.range.start < left_out.end;
    let cut_steps: Vec<NextStep> = steps.into_iter().filter(is_cut).collect();
    let kept = render(text, &cut_steps, room.less(cut.head).less(cut.tail));
    Some(format!("{}\n[{} left out]\n{kept}{}", cut.head, count(cut.left_out, "character"), cut.tail))
}

/// The last steps first get the room. One that belongs to a project says so: its heading may have been cut.
fn render(text: &str, steps: &[NextStep], mut room: Room) -> String {
    let mut rendered = Vec::new();
    for NextStep { project, range } in steps.iter().rev() {
        let label = project.as_ref().map(|project| format!("({})\n", project.title())).unwrap_or_default();
        let step = room.less(&label).less("\n").cut(&text[range.clone()], Oversize::Head).head;
        if step.is_empty() {
            break;
        }
        let passage = format!("{label}{step}\n");
        room = room.less(&passage);
        rendered.push(passage);
    }
    rendered.into_iter().rev().collect()
}

/// The last next step of each project and of the general part, in order.
fn last_next_steps(text: &str) -> Vec<NextStep> {
    let (stretches, literal) = (projects::stretches(text), blocks::literal_ranges(text));
    let mut starts: Vec<usize> = Vec::new();
    for (start, line) in lines::with_offsets(text).filter(|(start, _)| !blocks::covers(&literal, *start)) {
        let sentences = std::iter::once(0).chain(line.match_indices(". ").map(|(end, _)| end + 2));
        starts.extend(sentences.filter(|&at| is_next_label(&line[at..])).map(|at| start + at));
    }
    let mut seen = HashSet::new();
    let mut steps = Vec::new();
    for start in starts.into_iter().rev() {
        let project = projects::project_at(&stretches, start);
        if seen.insert(project) {
            steps.push(NextStep { project: project.cloned(), range: start..start + passage(&text[start..]).len() });
        }
    }
    steps.reverse();
    steps
}

/// Whether `text` starts like `- **Next:** …` or `## Next steps`.
fn is_next_label(text: &str) -> bool {
    let start = text[..text.floor_char_boundary(LABEL_BYTES)].trim_start_matches(|c: char| !c.is_alphabetic());
    let label = start.split([':', '：', '(']).next().unwrap_or_default().trim_end_matches(|c: char| !c.is_alphabetic());
    NEXT_LABELS.iter().any(|known| label.eq_ignore_ascii_case(known))
}

/// The first line of `text` with the lines indented under it or, if it is only a label, with all up to the next heading.
fn passage(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let is_only_label = !first.split_once([':', '：']).is_some_and(|(_, step)| step.contains(char::is_alphanumeric));
    let belongs = |line: &&str| {
        let is_heading = outline::atx(line).is_some() || outline::item_heading(line).is_some();
        !is_heading && (is_only_label || item::indent(line) > item::indent(first))
    };
    text[..first.len() + lines.take_while(belongs).map(str::len).sum::<usize>()].trim_end()
}
