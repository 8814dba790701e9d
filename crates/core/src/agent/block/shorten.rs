//! Cutting notes that are too long for the block, without losing the next step that they end with.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::outline::{LineKind, Outline, Role};
use crate::scope::Part;
use crate::text::cut::{Oversize, Room};
use crate::text::phrase::count;

struct NextStep {
    part: Arc<Part>,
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
    for NextStep { part, range } in steps.iter().rev() {
        let work = if part.work.is_default() { String::new() } else { format!(", {}", part.work) };
        let label = part.project.as_ref().map(|project| format!("({}{work})\n", project.title())).unwrap_or_default();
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

/// The last run of next steps in each part, with its label, in order.
fn last_next_steps(text: &str) -> Vec<NextStep> {
    let mut steps: BTreeMap<Arc<Part>, Range<usize>> = BTreeMap::new();
    let mut follows_step = false;
    for line in Outline::parse(text).lines() {
        let statement = line.statements().into_iter().find(|statement| statement.role == Role::NextStep);
        let is_label = line.kind == LineKind::Label && Role::named_by(line.words) == Some(Role::NextStep);
        let start = match statement {
            Some(statement) if line.role() != Role::NextStep => Some(line.offset_of(statement.text)),
            _ if is_label || line.role() == Role::NextStep => Some(line.start),
            _ => None,
        };
        let end = line.start + line.text.len();
        match (start, steps.get_mut(&line.part)) {
            (Some(_), Some(run))
                if follows_step && line.role_from_above == Role::NextStep && line.kind != LineKind::Heading =>
            {
                run.end = end
            }
            (Some(start), _) => drop(steps.insert(line.part.clone(), start..end)),
            (None, _) => {}
        }
        follows_step = start.is_some();
    }
    let mut steps: Vec<NextStep> = steps.into_iter().map(|(part, range)| NextStep { part, range }).collect();
    steps.sort_by_key(|step| step.range.start);
    steps
}
