//! The summary that needs no model: a choice of the day's own lines, made from its structure.

use std::collections::{HashMap, HashSet};

use scratchpad_core::Work;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::formats::episode;
use scratchpad_core::formats::week_file::summary::{Category, MORE, Summary, labelled};
use scratchpad_core::outline::role::{self, Statement};
use scratchpad_core::outline::{Decision, Line, LineKind, Role};
use scratchpad_core::tasks::tracked;
use scratchpad_core::text::markdown::item::{self, State};
use scratchpad_core::text::phrase::count;

use crate::guard::names;
use crate::items::Item;
use crate::source::{Document, Source};

const LINE_CHARS: usize = 200;
const HEADING_CHARS: usize = 40;
const SLIGHT_BYTES: usize = 20;

/// A link may be this long and still stay whole.
const WORD_CHARS: usize = 2_000;

/// Headings that say nothing about the lines under them.
const PLAIN_HEADINGS: [&str; 8] = ["notes", "log", "tasks", "today", "done", "plan", "scratchpad", "key events"];

/// What stays when a part is too long, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// So that every topic of the day shows.
    OpensTopic,
    Marked,
    NamesSomething,
    Plain,
    Detail,
    /// Too few words to tell a later reader much, such as "lunch".
    Slight,
}

pub struct Candidate {
    pub part: Category,
    pub line: Cited,
    pub is_task: bool,
    pub is_code: bool,
    pub work: Work,
    /// Of its first line, from 0.
    pub index: usize,
    /// All that it says, with no label.
    pub words: String,
    pub subject: Option<String>,
    pub rank: Rank,
    /// How many lines of its part came before it under its heading. Headings take turns, or the first would fill the part.
    turn: usize,
}

pub fn summarise(source: &Source) -> Summary {
    let mut candidates: Vec<Candidate> = source.documents.iter().flat_map(candidates).collect();
    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.line.text.to_lowercase()));
    let mut summary = Summary::default();
    for part in Category::ALL {
        let lines = shortlist(part, candidates.iter().filter(|candidate| candidate.part == part).collect());
        summary.lines.extend(lines.into_iter().map(|line| (part, line)));
    }
    summary
}

/// The best few, in the day's order, and a line that counts the rest.
pub fn shortlist(part: Category, candidates: Vec<&Candidate>) -> Vec<Cited> {
    let most = if part == Category::WorkedOn { 8 } else { 12 };
    // A line that counts one more is no shorter than that one.
    let most = if candidates.len() <= most + 1 { candidates.len() } else { most };
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| (candidates[index].rank, candidates[index].turn));
    let (kept, rest) = order.split_at_mut(most);
    kept.sort_unstable();
    rest.sort_unstable();
    let mut lines: Vec<Cited> = kept.iter().map(|&index| candidates[index].line.clone()).collect();
    if !rest.is_empty() {
        let cited = rest.iter().flat_map(|&index| candidates[index].line.citations.last().cloned());
        lines.push(Cited { text: format!("{MORE}{}", count(rest.len(), "more line")), citations: spans(cited) });
    }
    lines
}

/// One citation for each file, from its first cited line to its last. They come in order.
pub fn spans(citations: impl Iterator<Item = Citation>) -> Vec<Citation> {
    let mut spans: Vec<Citation> = Vec::new();
    for citation in citations {
        match spans.last_mut().filter(|span| span.machine == citation.machine) {
            Some(span) => span.last = citation.last,
            None => spans.push(citation),
        }
    }
    spans
}

pub fn candidates(document: &Document) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    visit(document, &unfinished(document), |candidate| candidates.push(candidate));
    candidates
}

/// The [`candidates`] that are no tasks.
pub fn notes(document: &Document) -> Vec<Candidate> {
    let mut notes = Vec::new();
    visit(document, &HashSet::new(), |candidate| {
        if !candidate.is_task {
            notes.push(candidate);
        }
    });
    notes
}

fn visit(document: &Document, unfinished: &HashSet<usize>, mut take: impl FnMut(Candidate)) {
    let items = document.items();
    let projects = document.projects();
    let mut topic = None;
    let mut turns = HashMap::new();
    let said = items
        .chunk_by(continues)
        .flat_map(|wrapped| statements(document, wrapped).into_iter().map(move |words| (wrapped, words)));
    for (wrapped, words) in said {
        let (item, last) = (&wrapped[0], wrapped[wrapped.len() - 1].last);
        if words.is_empty() {
            continue;
        }
        let opens_topic = topic != item.heading();
        let sorted = match document.machine {
            None => sort_note(item, &words, unfinished.contains(&item.line.index)),
            Some(_) => sort_speech(item, &words, opens_topic),
        };
        let Some((part, mut rank, words)) = sorted else { continue };
        let mut text = shortened(&words, LINE_CHARS);
        let mut citations = vec![document.cite(item.line.index, last)];
        let project = projects.at(item.line.index);
        let heading = if document.machine.is_none() { item.heading() } else { None };
        let subject = heading.filter(|&(_, title)| is_topic(title) && !projects.is_divider(title));
        if let Some((line, title)) = subject {
            text = format!("**{}** · {text}", shortened(title, HEADING_CHARS));
            // The heading is evidence only where the line takes a path or an id from it.
            if names::find(title).next().is_some() {
                citations.insert(0, document.cite(line, line));
            }
        }
        let has_topic = subject.is_some() || (heading.is_some() && project.is_some());
        if has_topic && opens_topic && part == Category::WorkedOn {
            rank = Rank::OpensTopic;
        }
        let text = labelled(project, &text);
        if part == Category::WorkedOn {
            topic = item.heading();
        }

        let turn = *turns.entry((item.heading(), part)).and_modify(|turn| *turn += 1).or_insert(0);
        take(Candidate {
            part,
            line: Cited { text, citations },
            is_task: item.is_task(),
            is_code: item.is_code(),
            work: item.line.part.work.clone(),
            index: item.line.index,
            words,
            subject: subject.map(|(_, title)| shortened(title, HEADING_CHARS)),
            rank,
            turn,
        });
    }
}

/// What an item says, with the lines that it wraps to. A note such as `Tests pass. Next: deploy` says two things.
fn statements(document: &Document, wrapped: &[Item]) -> Vec<String> {
    let words = || wrapped.iter().map(|item| item.line.words).collect::<Vec<_>>().join(" ");
    match wrapped[0].line.kind {
        LineKind::Label | LineKind::Code { is_closed: false, .. } => Vec::new(),
        LineKind::Code { .. } => {
            Vec::from_iter(wrapped[0].text.lines().nth(1).map(|line| format!("`{}`", line.trim())))
        }
        LineKind::Note if document.machine.is_none() && only_leads_to_decisions(&wrapped[0].line) => Vec::new(),
        LineKind::Note if document.machine.is_none() => {
            role::statements(&words(), Role::Note).iter().map(|statement| statement.text.into()).collect()
        }
        _ => vec![words()],
    }
}

/// Such as `**Database**` or a table's header, under Decisions.
fn only_leads_to_decisions(line: &Line) -> bool {
    let is_decision = |statement: &Statement| statement.role == Role::Decision;
    !line.is_detail() && line.statements().iter().all(is_decision) && Decision::in_line(line).is_empty()
}

/// A line of each task that was still open when its day ended. One with a later stamp counts on that later day.
fn unfinished(document: &Document) -> HashSet<usize> {
    let tasks = tracked::track(document.task_lines());
    let lines = tasks.iter().filter_map(|task| match task.closing {
        None => Some(&task.first),
        Some(closing) if closing.day > document.day || closing.state == State::Moved => {
            task.lines().rfind(|line| line.state() != State::Open)
        }
        Some(_) => None,
    });
    lines.map(|line| line.found.index).collect()
}

/// Whether `next` is only the rest of a sentence that an editor wrapped.
fn continues(item: &Item, next: &Item) -> bool {
    next.line.kind == LineKind::Note
        && !item.is_code()
        && item.line.kind != LineKind::Label
        && next.line.index == item.last + 1
        && item::item_text(next.text).is_none()
        && ((60..=120).contains(&item.text.chars().count())
            || (item.line.role() == Role::Decision && next.line.is_detail()))
        && !item.text.ends_with(['.', '!', '?', '|'])
        && role::of_start(next.line.words).is_none()
        && (item::indent(next.text) > 0 || next.line.words.starts_with(char::is_lowercase))
}

fn sort_note(item: &Item, words: &str, is_unfinished: bool) -> Option<(Category, Rank, String)> {
    let under = category(item.line.role_from_above);
    Some(match (item.line.kind, label(words), under) {
        (LineKind::Task(_), ..) if is_unfinished => (Category::Unfinished, Rank::Marked, words.into()),
        // The unticked twin of a ticked task, or a repeat.
        (LineKind::Task(task), ..) if matches!(task.state(), State::Open | State::Moved) => return None,
        (LineKind::Task(task), ..) if task.state() == State::Dropped => {
            (Category::Decided, Rank::Plain, format!("Dropped: {words}"))
        }
        (LineKind::Task(_), ..) => (Category::WorkedOn, Rank::Marked, format!("Done: {words}")),
        (LineKind::Code { .. }, ..) => (Category::WorkedOn, Rank::Detail, words.into()),
        (_, Some((part, text)), _) => (part, Rank::Marked, text),
        _ if item.line.is_detail() => (under.unwrap_or(Category::WorkedOn), Rank::Detail, words.into()),
        (_, _, Some(part)) => (part, Rank::Plain, words.into()),
        _ if names::find(words).next().is_some() => (Category::WorkedOn, Rank::NamesSomething, words.into()),
        _ if words.len() < SLIGHT_BYTES => (Category::WorkedOn, Rank::Slight, words.into()),
        _ => (Category::WorkedOn, Rank::Plain, words.into()),
    })
}

/// Of a conversation: decisions, and how each message begins. An agent's checklists are not the person's tasks.
fn sort_speech(item: &Item, words: &str, opens_message: bool) -> Option<(Category, Rank, String)> {
    let is_person = item.heading().is_some_and(|(_, title)| episode::is_by_person(title));
    match label(words) {
        Some((Category::Decided, text)) => Some((Category::Decided, Rank::Plain, text)),
        _ if !opens_message => None,
        _ if is_person && words.len() >= SLIGHT_BYTES => {
            Some((Category::WorkedOn, Rank::Plain, format!("Asked: {words}")))
        }
        _ if is_person => Some((Category::WorkedOn, Rank::Slight, format!("Asked: {words}"))),
        _ => Some((Category::WorkedOn, Rank::Detail, format!("Agent: {words}"))),
    }
}

/// The part that a note names for itself, as in `10:30 **Decided:** …`, and what to say there.
fn label(words: &str) -> Option<(Category, String)> {
    let statement = role::labelled(words)?;
    // "Decided" is already the part's name, but "Blocked" and "Next" say more than theirs.
    let text = match (statement.role, statement.about) {
        _ if statement.said.is_empty() => words.into(),
        (Role::Decision, Some(about)) => format!("{about}: {}", statement.said),
        (Role::Decision, None) => statement.said.into(),
        _ => words.into(),
    };
    Some((category(statement.role)?, text))
}

fn category(role: Role) -> Option<Category> {
    match role {
        Role::Note => None,
        Role::Decision => Some(Category::Decided),
        Role::NextStep | Role::Pending => Some(Category::Unfinished),
    }
}

fn is_topic(title: &str) -> bool {
    let is_date = title.split([' ', ',']).any(|word| scratchpad_core::Day::from_iso(word).is_some());
    let is_plain = title.is_empty() || PLAIN_HEADINGS.iter().any(|plain| plain.eq_ignore_ascii_case(title));
    !is_date && !is_plain && Role::named_by(title).is_none()
}

/// `text` on one line of about `most` characters. It is cut only between words, so a path is whole or absent.
fn shortened(text: &str, most: usize) -> String {
    let mut short = String::new();
    for (position, c) in text.chars().enumerate() {
        let is_gap = c.is_whitespace() || c.is_control();
        if position >= most && (is_gap || names::needs_no_spaces(c)) {
            return short.trim_end().to_owned() + " …";
        }
        if position >= most + WORD_CHARS {
            return short[..short.rfind(' ').map_or(0, |space| space + 1)].to_owned() + "…";
        }
        short.push(if is_gap { ' ' } else { c });
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_splits_a_path() {
        assert_eq!(shortened("see src/auth/session.rs for more", 8), "see src/auth/session.rs …");
        assert_eq!(shortened("今天修复了数据库", 4), "今天修复 …");
        assert_eq!(shortened(&format!("blob {}", "a".repeat(5_000)), 8), "blob …");
    }
}
