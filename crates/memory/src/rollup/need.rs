//! What one day needs, judged from its text and its entry alone.

use super::report::Outcome;
use crate::source::Source;
use crate::summary::{Summary, computed, ticks, verbatim};
use crate::weeks::entry::{COMPUTED, Entry, Marker, VERBATIM};

/// What a run may do for a day.
#[derive(Clone, Copy)]
pub struct Terms {
    pub has_model: bool,
    /// Older than `catch_up_days`, and not being backfilled.
    pub is_stale: bool,
    pub is_backfill: bool,
}

pub enum Need {
    Nothing,
    /// A first summary from the model.
    Model,
    /// Another attempt, if this is the run's one retry.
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
        let flag = |entry| Need::Change(Some(entry), Effect::Remark("was edited by hand and its day changed: flagged"));
        return entry.flagged(source).map_or(Need::Nothing, flag);
    };
    let marker = entry.marker();
    match marker {
        Some((Marker::Unresolvable, _)) if !source.has_file => return Need::Nothing,
        Some(_) if !source.has_file => {
            return Need::Change(Some(entry.unresolvable()), Effect::Remark("is UNRESOLVABLE: its day's file is gone"));
        }
        _ if source.is_empty() => return Need::Change(None, Effect::Remark("was removed: its day is empty")),
        Some((Marker::Unresolvable, _)) => return new_entry(source, terms),
        _ => {}
    }

    if record.source == source.hash() && record.from == source.first_line() {
        let was_never_asked = record.by == COMPUTED && record.attempts == 0;
        return match marker {
            Some((Marker::Failed, _)) if terms.has_model => Need::Retry,
            _ if was_never_asked && terms.has_model && terms.is_backfill => Need::Model,
            _ => Need::Nothing,
        };
    }
    if record.unticked != source.hash_without_ticks() {
        return new_entry(source, terms);
    }

    // Only ticks or line numbers changed, and code can follow those.
    let followed = match marker {
        Some((_, reason)) => Entry::failed(source, record.attempts, reason, &computed::summarise(source).to_string()),
        None if entry.is_by_model() => {
            let mut summary = Summary::parse(&entry.body);
            ticks::shift(&mut summary, record.from, source);
            ticks::reconcile(&mut summary, source);
            Entry::new(source, &record.by, record.attempts, &summary.to_string())
        }
        None => word_for_word(source).unwrap_or_else(|| computed_entry(source)),
    };
    let outcome = match marker {
        _ if record.source == source.hash() => Effect::Silent,
        Some((_, reason)) => Effect::Handled(Outcome::RolledUpUnfolded, Some(reason.into())),
        None if entry.is_by_model() => Effect::Handled(Outcome::RolledUp, None),
        None => handled(terms),
    };
    Need::Change(Some(followed), outcome)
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
    verbatim::quote(source).map(|body| Entry::new(source, VERBATIM, 0, &body))
}

fn computed_entry(source: &Source) -> Entry {
    Entry::new(source, COMPUTED, 0, &computed::summarise(source).to_string())
}
