//! The lines of a day, each with its place, and which of them another version of the day lacks.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::outline::{LineKind, Outline};
use crate::scope::Project;
use crate::text::markdown::item::{Task, wording};

/// A line, or a whole code fence, and where it stands.
#[derive(Clone)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub wording: String,
    pub range: Range<usize>,
    pub project: Option<Project>,
    /// The title of the nearest heading above it.
    heading: &'a str,
}

/// Where a passage that only one of two versions has stands among those that both have.
#[derive(PartialEq, Eq)]
pub struct Place<'a> {
    project: Option<&'a Project>,
    heading: &'a str,
    /// The wording of the last passage before it, under that heading, that both have.
    after: Option<&'a str>,
}

/// All of `text` but its headings.
pub fn passages(text: &str) -> Vec<Passage<'_>> {
    let mut passages: Vec<Passage> = Vec::new();
    for line in Outline::parse(text).lines() {
        let end = text[line.start..].find('\n').map_or(text.len(), |newline| line.start + newline + 1);
        match (line.kind, passages.last_mut()) {
            (LineKind::Heading, _) if !line.is_content => {}
            (LineKind::Code { opens: false, is_closed: true }, Some(fence)) => fence.range.end = end,
            _ => {
                let (project, heading) =
                    (line.part.project.clone(), line.heading().map_or("", |heading| heading.title));
                passages.push(Passage { text: "", wording: String::new(), range: line.start..end, project, heading });
            }
        }
    }
    for passage in &mut passages {
        passage.text = text[passage.range.clone()].trim_end_matches('\n');
        passage.wording = wording(passage.text);
    }
    passages
}

/// The lines of `text`, apart from its headings, that `other` lacks or has without their tick.
pub fn missing_lines<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let (own, other) = (passages(text), passages(other));
    let lost = in_order([missing(&own, &other), reopened(&own, &other, |_| true)].concat());
    lost.into_iter().flat_map(|passage| passage.text.lines()).collect()
}

/// As they stand in their text, and each once.
pub fn in_order(mut passages: Vec<Passage>) -> Vec<Passage> {
    passages.sort_by_key(|passage| passage.range.start);
    passages.dedup_by_key(|passage| passage.range.start);
    passages
}

/// Those of `own` whose wording stands nowhere in `other`, or not as often.
pub fn missing<'a>(own: &[Passage<'a>], other: &[Passage]) -> Vec<Passage<'a>> {
    unmatched(own, other, |passage| passage.wording.clone())
}

/// Like [`missing`], but a tick makes another line.
pub fn changed<'a>(own: &[Passage<'a>], other: &[Passage]) -> Vec<Passage<'a>> {
    unmatched(own, other, |passage| passage.text.trim().to_owned())
}

/// The closed tasks of `own` that are open in `other`, in a line that `counts`.
pub fn reopened<'a>(own: &[Passage<'a>], other: &[Passage], counts: impl Fn(&str) -> bool) -> Vec<Passage<'a>> {
    let is_open = |passage: &Passage| Task::parse(passage.text).map(|task| task.is_open);
    let open = changed(other, own).into_iter().filter(|it| is_open(it) == Some(true) && counts(it.text.trim()));
    let open: HashSet<_> = open.map(|passage| (passage.project, passage.wording)).collect();
    let mut closed = changed(own, other);
    closed.retain(|it| is_open(it) == Some(false) && open.contains(&(it.project.clone(), it.wording.clone())));
    closed
}

/// Twins in the same project are paired first: of a line that two projects had, the right one must be missing.
fn unmatched<'a>(own: &[Passage<'a>], other: &[Passage], key: impl Fn(&Passage) -> String) -> Vec<Passage<'a>> {
    let mut remaining: HashMap<String, Vec<&Option<Project>>> = HashMap::new();
    for passage in other {
        remaining.entry(key(passage)).or_default().push(&passage.project);
    }
    let mut unmatched: Vec<&Passage> = own.iter().collect();
    for any_project in [false, true] {
        unmatched.retain(|passage| {
            let Some(twins) = remaining.get_mut(&key(passage)) else { return true };
            let Some(twin) = twins.iter().position(|twin| any_project || **twin == passage.project) else {
                return true;
            };
            twins.swap_remove(twin);
            false
        });
    }
    unmatched.into_iter().cloned().collect()
}

/// The place of each of `unshared`, which are among `all` and in the same order.
pub fn places<'a>(all: &'a [Passage], unshared: &[Passage]) -> Vec<Place<'a>> {
    let starts: HashSet<usize> = unshared.iter().map(|passage| passage.range.start).collect();
    let (mut last_shared, mut places) = (HashMap::new(), Vec::new());
    for passage in all {
        let (project, heading) = (passage.project.as_ref(), passage.heading);
        if starts.contains(&passage.range.start) {
            places.push(Place { project, heading, after: last_shared.get(&(project, heading)).copied() });
        } else {
            last_shared.insert((project, heading), passage.wording.as_str());
        }
    }
    places
}
