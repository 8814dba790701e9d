//! Recognising forgotten lines by their hashes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::text::markdown::item::{self, Task};

/// How many words at the end of a task may be stamps and plugins' metadata.
const MOST_STAMP_WORDS: usize = 12;

/// The forgotten lines of one place, such as a day.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traces {
    salt: String,
    lines: BTreeMap<String, Trace>,
    /// The hashes of the whole files that they stood in.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    texts: BTreeSet<String>,
    /// What other records left of these lines, by [`common_hash`], and the bytes of that which go.
    #[serde(skip)]
    pub(super) halves: BTreeMap<String, Vec<Range<usize>>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The bytes that go, counted from the start of what was hashed. With none, the whole line goes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) cuts: Vec<Range<usize>>,
    /// The [`common_hash`] of the line, and that of what is left of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) left: Option<String>,
    /// The bytes of space that the cuts leave at the start, and that are not hashed.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) indent: usize,
    /// The line numbers that it had, which is how summaries and notes cite it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub numbers: BTreeSet<usize>,
    /// If it stood in the day itself: the hash of the exact line, and that of the line before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stood: Option<[String; 2]>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// The same in every record, so that two of them can be seen to name one line.
fn common_hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// What a line is recognised by.
struct Form {
    text: String,
    /// Where in the line the hashed words are.
    span: Range<usize>,
}

impl Form {
    fn exact(line: &str) -> Self {
        let start = line.len() - line.trim_start().len();
        Self { text: line.trim().into(), span: start..start + line.trim().len() }
    }

    /// A task without its box and its closing stamps, so that a ticked twin has the same form.
    fn of_task(line: &str) -> Option<Self> {
        let task = Task::parse(line).filter(|task| !task.text.is_empty())?;
        let key = task.key();
        let has_same_key = |words: &str| Task::parse(&format!("- [ ] {words}")).is_some_and(|it| it.key() == key);
        let mut words = task.text;
        for (end, _) in task.text.rmatch_indices(char::is_whitespace).take(MOST_STAMP_WORDS) {
            if has_same_key(&task.text[..end]) {
                words = task.text[..end].trim_end();
            }
        }
        let start = line.trim_end().len() - task.text.len();
        // No line holds a line end, so this is no exact form.
        Some(Self { text: format!("task\n{words}"), span: start..start + words.len() })
    }
}

impl Traces {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Remembers that these ordered bytes of `line` go; with no `cuts`, that all of it does.
    pub fn add(&mut self, line: &str, cuts: &[Range<usize>]) -> &mut Trace {
        if self.salt.is_empty() {
            self.salt = format!("{:016x}", fastrand::u64(..));
        }
        let holds_cuts = |form: &Form| cuts.iter().all(|cut| form.span.start <= cut.start && cut.end <= form.span.end);
        let form = Form::of_task(line).filter(holds_cuts).unwrap_or_else(|| Form::exact(line));
        let from_start = |at: usize| at.clamp(form.span.start, form.span.end) - form.span.start;
        let cuts: Vec<_> = cuts.iter().map(|cut| from_start(cut.start)..from_start(cut.end)).collect();
        let (label, words) = form.text.split_at(form.text.len() - form.span.len());
        let rest = cut(words, &cuts).filter(|rest| !cuts.is_empty() && !rest.trim().is_empty());
        let trace = Trace {
            cuts,
            line: Some(common_hash(&form.text)),
            left: rest.as_ref().map(|rest| common_hash(&format!("{label}{}", rest.trim()))),
            indent: rest.map_or(0, |rest| rest.len() - rest.trim_start().len()),
            ..Trace::default()
        };
        self.lines.entry(self.hash(&form.text)).or_insert(trace)
    }

    /// Remembers the whole text of a file, once its lines are added.
    pub fn add_text(&mut self, text: &str) {
        self.texts.insert(self.hash(text));
    }

    pub(super) fn were_erased_from(&self, text: &str) -> bool {
        self.texts.contains(&self.hash(text))
    }

    /// Like [`Self::add`], for a line of the day itself, which followed `previous`.
    pub fn add_standing(&mut self, line: &str, cuts: &[Range<usize>], previous: &str) -> &mut Trace {
        self.add(line, cuts);
        let stood = [line, previous].map(|line| self.hash(line.trim()));
        let trace = self.add(line, cuts);
        trace.stood = Some(stood);
        trace
    }

    pub(super) fn hash(&self, text: &str) -> String {
        format!("{:016x}", xxh3_64_with_seed(text.as_bytes(), xxh3_64(self.salt.as_bytes())))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&String, &Trace)> {
        self.lines.iter()
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.lines.retain(|hash, _| keeps(hash));
        self.halves.retain(|hash, _| keeps(hash));
    }

    /// The hash under which `line` is forgotten, and the bytes of it that go.
    pub(super) fn find(&self, line: &str) -> Option<(&str, Vec<Range<usize>>)> {
        if self.is_empty() || line.trim().is_empty() {
            return None;
        }
        let by = |form: Form| {
            let own = self.lines.get_key_value(&self.hash(&form.text)).map(|(hash, trace)| (hash, &trace.cuts));
            let (hash, cuts) = match own {
                None if !self.halves.is_empty() => self.halves.get_key_value(&common_hash(&form.text))?,
                own => own?,
            };
            let in_line = |at: usize| form.span.start.saturating_add(at).min(form.span.end);
            Some((hash.as_str(), cuts.iter().map(|cut| in_line(cut.start)..in_line(cut.end)).collect()))
        };
        by(Form::exact(line)).or_else(|| by(Form::of_task(line)?))
    }

    pub fn has(&self, line: &str) -> bool {
        self.find(line).is_some()
    }

    pub fn had_number_in(&self, first: usize, last: usize) -> bool {
        self.lines.values().any(|trace| trace.numbers.range(first..=last).next().is_some())
    }

    /// Whether `words` are those of a forgotten line, as a summary quotes one: without its marker, perhaps after a label.
    pub fn is_quoted_by(&self, words: &str) -> bool {
        let words = item::item_words(words).unwrap_or(words).trim_start_matches(['>', ' ']);
        let after_labels = words.match_indices(": ").map(|(at, colon)| &words[at + colon.len()..]);
        let mut quotes = std::iter::once(words).chain(after_labels.take(3));
        quotes.any(|quote| ["", "- ", "* ", "- [ ] "].iter().any(|marker| self.has(&format!("{marker}{quote}"))))
    }

    /// What is left of `line`, which is empty if it goes whole; `None` if it is not forgotten.
    pub fn line_without(&self, line: &str) -> Option<String> {
        let (_, cuts) = self.find(line)?;
        Some(cut(line, &cuts).filter(|rest| !cuts.is_empty() && !is_bare(rest)).unwrap_or_default())
    }

    pub fn erase_from(&self, text: &str) -> String {
        text.split_inclusive('\n').map(|line| self.line_without(line).unwrap_or_else(|| line.into())).collect()
    }

    /// The forgotten parts of lines, as far as `text` still has them.
    pub fn pieces_in<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        for line in text.lines() {
            let cuts = self.find(line).map(|(_, cuts)| cuts).unwrap_or_default();
            pieces.extend(cuts.into_iter().filter_map(|cut| line.get(cut)));
        }
        pieces
    }
}

/// Whether it has no more than a list marker or a box.
pub fn is_bare(line: &str) -> bool {
    item::item_words(line).unwrap_or(line).trim().is_empty()
}

/// `line` without the ordered `cuts`; `None` if they do not fit it.
pub fn cut(line: &str, cuts: &[Range<usize>]) -> Option<String> {
    let mut rest = String::new();
    let mut from = 0;
    for cut in cuts {
        rest += line.get(from..cut.start)?;
        from = cut.end;
    }
    Some(rest + line.get(from..)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forgetting(line: &str, piece: &str) -> Traces {
        let mut traces = Traces::default();
        let cuts = Vec::from_iter(line.match_indices(piece).map(|(at, _)| at..at + piece.len()));
        traces.add(line, &cuts);
        traces
    }

    #[test]
    fn a_twin_of_a_task_loses_the_same_words() {
        let twins = "- [ ] call Zoë\n  * [x] call Zoë (done 2026-05-06)\n- [ ] call Zoë again\n- [ ] call zoë\n";
        let rest = "- [ ] call \n  * [x] call  (done 2026-05-06)\n- [ ] call Zoë again\n- [ ] call zoë\n";
        for line in ["- [ ] call Zoë", "- DONE call Zoë ✅ 2026-05-04"] {
            assert_eq!(forgetting(line, "Zoë").erase_from(twins), rest);
        }
    }

    #[test]
    fn what_is_left_of_a_line_is_not_cut_again() {
        let line = "- [x] call Zoë (done 2026-05-06)\n";
        let traces = forgetting(line, "(done 2026-05-06)");
        assert_eq!(traces.erase_from(line), "- [x] call Zoë \n");
        assert!(!traces.has("- [x] call Zoë \n"));
    }

    #[test]
    fn cuts_that_were_edited_beyond_sense_take_the_whole_line() {
        let mut traces = Traces::default();
        traces.add("- Zoë", &[]).cuts = vec![5..6, 0..usize::MAX];
        assert_eq!(traces.erase_from("- a\n- Zoë\n"), "- a\n");
    }
}
