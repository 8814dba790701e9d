//! What one day needs, judged from its text and its entry alone.

use scratchpad_core::formats::week_file::entry::{COMPUTED, Entry, Marker, VERBATIM};
use scratchpad_core::formats::week_file::summary::Summary;

use super::report::Outcome;
use crate::source::Source;
use crate::summary::{computed, ticks, verbatim};

/// What a run may do for a day.
#[derive(Clone, Copy)]
pub struct Terms {
    pub has_model: bool,
    /// Older than `catch_up_days`, and not being backfilled.
    pub is_stale: bool,
    pub is_backfill: bool,
    /// A person has asked for every failed or abandoned day to be tried now.
    pub retries_all: bool,
}

pub enum Need {
    Nothing,
    /// A first summary from the model.
    Model,
    /// Another attempt, if the run has a retry for it.
    Retry,
    /// A change that needs no model.
    Change(Option<Entry>, Effect),
}

pub enum Effect {
    Handled(Outcome, Option<String>),
    /// The day was not due, but its entry was removed, flagged or marked.
    Remark(&'static str),
    /// Only line numbers moved.
    Silent,
}

pub fn assess(source: &Source, entry: Option<&Entry>, terms: Terms) -> Need {
    let Some(entry) = entry else {
        return if source.is_empty() { Need::Nothing } else { new_entry(source, terms) };
    };
    let Some(record) = entry.intact() else {
        let flag = |entry| {
            Need::Change(
                Some(entry),
                Effect::Remark("was edited by hand, so it was kept, with a notice that its day has changed"),
            )
        };
        return entry.flagged(source.basis()).map_or(Need::Nothing, flag);
    };
    let marker = entry.marker();
    match marker {
        Some((Marker::Unresolvable, _)) if !source.has_file => return Need::Nothing,
        Some(_) if !source.has_file => {
            return Need::Change(Some(entry.unresolvable()), Effect::Remark("is UNRESOLVABLE: its day's file is gone"));
        }
        _ if source.is_empty() && entry.is_by_model() => {
            let remark = "was removed: its day is empty. This machine keeps it, and puts it back if the day returns";
            return Need::Change(None, Effect::Remark(remark));
        }
        _ if source.is_empty() => return Need::Change(None, Effect::Remark("was removed: its day is empty")),
        Some((Marker::Unresolvable, _)) => return new_entry(source, terms),
        _ => {}
    }

    // However old the day has become meanwhile.
    if record.awaits_model && terms.has_model {
        return new_entry(source, Terms { is_stale: false, ..terms });
    }
    if marker.is_some() && terms.retries_all {
        return if terms.has_model { Need::Retry } else { new_entry(source, terms) };
    }
    if record.source == source.hash() && record.from == source.first_line() {
        let was_never_asked = record.by == COMPUTED && record.attempts == 0;
        return match marker {
            Some((Marker::Failed, _)) if terms.has_model => Need::Retry,
            _ if was_never_asked && terms.has_model && terms.is_backfill => Need::Model,
            _ => Need::Nothing,
        };
    }
    if !source.differs_only_in_ticks(record.unticked) {
        return new_entry(source, terms);
    }

    // Only ticks or line numbers changed, and code can follow those.
    let followed = match marker {
        Some((_, reason)) => {
            Entry::failed(source.basis(), record.attempts, reason, &computed::summarise(source).to_string())
        }
        None if entry.is_by_model() => {
            let mut summary = Summary::parse(&entry.body);
            ticks::shift(&mut summary, record.from, source);
            ticks::reconcile(&mut summary, source);
            Entry::new(source.basis(), &record.by, record.attempts, &summary.to_string())
        }
        None => entry_without_model(source),
    };
    let outcome = match marker {
        _ if record.source == source.hash() => Effect::Silent,
        Some(_) => Effect::Remark("was updated for its day's ticks, and keeps its failure marker"),
        None if entry.is_by_model() => Effect::Handled(Outcome::RolledUp, None),
        None => handled(terms),
    };
    Need::Change(Some(followed), outcome)
}

/// Whether the day gets a new entry because no entry was made from its words.
pub fn is_made_anew(source: &Source, entry: Option<&Entry>) -> bool {
    let is_of_other_words = |entry: &Entry| entry.intact().is_some_and(|it| !source.differs_only_in_ticks(it.unticked));
    !source.is_empty() && entry.is_none_or(is_of_other_words)
}

/// Puts back a model's summary of the same words, following any ticks.
pub fn restore(source: &Source, kept: Entry, terms: Terms) -> Need {
    let entry = match assess(source, Some(&kept), terms) {
        Need::Change(Some(followed), _) => followed,
        _ => kept,
    };
    Need::Change(Some(entry), Effect::Handled(Outcome::RolledUp, None))
}

fn new_entry(source: &Source, terms: Terms) -> Need {
    match word_for_word(source) {
        None if terms.has_model && !terms.is_stale => Need::Model,
        short => Need::Change(Some(short.unwrap_or_else(|| computed_entry(source))), handled(terms)),
    }
}

fn handled(terms: Terms) -> Effect {
    Effect::Handled(if terms.is_stale { Outcome::SkippedStale } else { Outcome::RolledUp }, None)
}

fn word_for_word(source: &Source) -> Option<Entry> {
    verbatim::quote(source).map(|body| Entry::new(source.basis(), VERBATIM, 0, &body))
}

pub fn entry_without_model(source: &Source) -> Entry {
    word_for_word(source).unwrap_or_else(|| computed_entry(source))
}

pub fn computed_entry(source: &Source) -> Entry {
    Entry::new(source.basis(), COMPUTED, 0, &computed::summarise(source).to_string())
}

#[cfg(test)]
mod tests {
    use scratchpad_core::Day;
    use scratchpad_core::formats::week_file::entry::Basis;

    use super::*;
    use crate::source::Document;

    const BUSY: &str = "- fixed the parser\n- [ ] ship the importer\n- met the auditors\n";
    const WITH_MODEL: Terms = Terms { has_model: true, is_stale: false, is_backfill: false, retries_all: false };

    fn source(text: &str) -> Source {
        let day = Day::from_iso("2026-05-04").unwrap();
        let document = (!text.is_empty()).then(|| Document::of(day, text));
        Source { day, has_file: document.is_some(), documents: document.into_iter().collect() }
    }

    /// In a word or two; for a change, who made the new entry.
    fn need(text: &str, entry: Option<&Entry>, terms: Terms) -> String {
        match assess(&source(text), entry, terms) {
            Need::Nothing => "nothing".into(),
            Need::Model => "model".into(),
            Need::Retry => "retry".into(),
            Need::Change(None, _) => "removal".into(),
            Need::Change(Some(entry), _) => entry.intact().map_or("flag".into(), |record| format!("by {}", record.by)),
        }
    }

    #[test]
    fn a_day_without_an_entry() {
        assert_eq!(need("", None, WITH_MODEL), "nothing");
        assert_eq!(need("- lunch\n", None, WITH_MODEL), "by verbatim");
        assert_eq!(need(BUSY, None, WITH_MODEL), "model");
        assert_eq!(need(BUSY, None, Terms { is_stale: true, ..WITH_MODEL }), "by computed");
        assert_eq!(need(BUSY, None, Terms { has_model: false, ..WITH_MODEL }), "by computed");
    }

    #[test]
    fn only_new_words_ask_the_model_again() {
        let entry = Entry::new(source(BUSY).basis(), "gemma", 1, "**Worked on**\n- The parser (2026-05-04:1)\n");
        assert_eq!(need(BUSY, Some(&entry), WITH_MODEL), "nothing");
        assert_eq!(need(&BUSY.replace("[ ]", "[x]"), Some(&entry), WITH_MODEL), "by gemma");
        assert_eq!(need(&BUSY.replace("parser", "lexer"), Some(&entry), WITH_MODEL), "model");
    }

    #[test]
    fn an_entry_of_the_first_release_still_follows_ticks() {
        let text = "- WAITING the invoice\n- [-] a theme (dropped 2026-05-03)\n- [?] x 📅 2026-05-09\n- [ ] y ^ab12\n";
        let stored = Basis { source: 0x1749_0d42_6e6f_c036, unticked: 0x1648_ca59_e2f3_c513, ..source(text).basis() };
        let entry = Entry::new(stored, "gemma", 1, "");
        assert_eq!(need(text, Some(&entry), WITH_MODEL), "nothing");
        assert!(!is_made_anew(&source(text), Some(&entry)));
        assert_eq!(need(&text.replace("[ ] y", "[x] y (done 2026-05-06)"), Some(&entry), WITH_MODEL), "by gemma");
    }

    #[test]
    fn a_computed_entry_goes_to_the_model_if_it_failed_or_in_a_backfill() {
        let failed = |attempts| Entry::failed(source(BUSY).basis(), attempts, "timeout", "");
        assert_eq!(need(BUSY, Some(&failed(1)), WITH_MODEL), "retry");
        assert_eq!(need(BUSY, Some(&failed(4)), WITH_MODEL), "nothing");
        let computed = computed_entry(&source(BUSY));
        assert_eq!(need(BUSY, Some(&computed), WITH_MODEL), "nothing");
        assert_eq!(need(BUSY, Some(&computed), Terms { is_backfill: true, ..WITH_MODEL }), "model");
        assert_eq!(need("", Some(&computed), WITH_MODEL), "removal");
    }

    #[test]
    fn an_entry_edited_by_hand_is_flagged_once_and_never_replaced() {
        let edited = Entry { body: "Mine.\n".into(), ..computed_entry(&source(BUSY)) };
        let longer = format!("{BUSY}- one more\n");
        assert_eq!(need(BUSY, Some(&edited), WITH_MODEL), "nothing");
        assert_eq!(need(&longer, Some(&edited), WITH_MODEL), "flag");
        assert_eq!(need(&longer, edited.flagged(source(&longer).basis()).as_ref(), WITH_MODEL), "nothing");
    }
}
