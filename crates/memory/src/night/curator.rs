//! What becomes of checked proposals. A person's word, and newer evidence, beat the model's.

use std::collections::HashMap;

use scratchpad_core::Day;
use scratchpad_core::formats::notes::id::NoteId;

use super::proposal::{Action, Proposal};
use crate::notes::undo;
use crate::notes::{Actor, Ledger, Note, State, Step, key};

/// One step per changed note, and how many proposals were skipped for the cap.
pub fn steps(ledger: &Ledger, day: Day, proposals: &[Proposal]) -> (Vec<Step>, usize) {
    let mut state = ledger.state.clone();
    let mut touched: Vec<NoteId> = Vec::new();
    let mut over_cap = 0;
    for proposal in proposals {
        let steps = match proposal.action {
            Action::Add => addition(ledger, &state, day, proposal).into_iter().collect(),
            _ if was_undone(ledger, day, proposal) => Vec::new(),
            _ => revision(&state, day, proposal),
        };
        if state.overweight(&steps, ledger.pad.config.memory.facts_cap).is_some() {
            over_cap += 1;
            continue;
        }
        for step in steps {
            state.take(&step, Actor::Model, chrono::DateTime::default());
            touched.push(step.id().clone());
        }
    }
    let mut now: HashMap<&NoteId, Option<Note>> = touched.iter().map(|id| (id, state.notes.get(id).cloned())).collect();
    let net = |id: &NoteId| Some(Step { after: now.remove(id)?, before: ledger.state.notes.get(id).cloned() });
    (touched.iter().filter_map(net).filter(|step| step.before != step.after).collect(), over_cap)
}

/// Whether a person has already taken back what a model did to one of its notes. Only a later day may reword that note
/// or mark it stale again, and no day may drop or merge it.
fn was_undone(ledger: &Ledger, day: Day, proposal: &Proposal) -> bool {
    let removes = matches!(proposal.action, Action::Drop | Action::Merge);
    let mut undone_on = proposal.targets.iter().filter_map(|note| undo::day_model_was_overruled(ledger, &note.id));
    undone_on.any(|undone_on| removes || day <= undone_on)
}

fn addition(ledger: &Ledger, state: &State, day: Day, proposal: &Proposal) -> Option<Step> {
    let new =
        ledger.with_known_topic(Note::new(proposal.section, &proposal.topic, proposal.text.clone(), Actor::Model));
    let evidence = proposal.evidence.clone();
    if let Some(known) = state.in_order().into_iter().find(|known| known.repeats(&new)) {
        if known.pinned {
            return None;
        }
        let stale = known.stale && known.newest_evidence() >= Some(day);
        return Some(Step::change(known, Note { stale, ..known.clone() }.with_evidence(evidence)));
    }
    let rests_on_same_line = |note: &Note| {
        note.evidence.iter().any(|old| old.date == day && !old.quote.is_empty() && proposal.cited.contains(&old.quote))
    };
    let was_deleted = state.deleted.values().any(|deleted| {
        let was_known_then = ledger.pad.config.clock.day_at(deleted.time).is_ok_and(|deleted_on| day <= deleted_on);
        rests_on_same_line(&deleted.note) || (was_known_then && key(&deleted.note.text) == key(&new.text))
    });
    let was_corrected = state.notes.values().any(|note| note.by == Actor::Person && rests_on_same_line(note));
    if was_deleted || was_corrected { None } else { Some(Step::add(new.with_evidence(evidence))) }
}

fn revision(state: &State, day: Day, proposal: &Proposal) -> Vec<Step> {
    // A note that was changed while the model was thinking is not the one that it meant.
    let as_seen =
        |seen: &Note| state.notes.get(&seen.id).filter(|note| note.text == seen.text && note.section == seen.section);
    let Some(targets) = proposal.targets.iter().map(as_seen).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    // A retried or backfilled day is older than what the notes already know.
    if targets.iter().any(|note| note.newest_evidence() > Some(day) || note.vouched > Some(day)) {
        return Vec::new();
    }
    let evidence = || proposal.evidence.clone();
    let reworded = |note: &Note| {
        let (text, is_same) = (proposal.text.clone(), key(&note.text) == key(&proposal.text));
        if proposal.evidence.is_none() {
            // With no line of the day behind it, a merge makes nothing more certain than it was.
            Note {
                text,
                by: if targets.iter().any(|note| note.by == Actor::Agent) { Actor::Agent } else { Actor::Model },
                confirmed: if is_same { note.confirmed } else { None },
                stale: targets.iter().all(|note| note.stale),
                ..note.clone()
            }
        } else if is_same {
            Note { stale: false, ..note.clone() }
        } else {
            Note { text, by: Actor::Model, confirmed: None, vouched: None, stale: false, ..note.clone() }
        }
    };
    if let Some(&pinned) = targets.iter().find(|note| note.pinned) {
        let reminder = proposal.evidence.as_ref().map(|it| format!("{} says \"{}\"", it.source, it.quote));
        return match proposal.action {
            Action::Drop => Vec::new(),
            // It stays as it is, and its duplicates go.
            _ if key(&pinned.text) == key(&proposal.text) => {
                targets.into_iter().filter(|note| !note.pinned).map(Step::delete).collect()
            }
            _ if reminder.is_none() => Vec::new(),
            _ => vec![Step::change(pinned, Note { reminder, ..pinned.clone() })],
        };
    }
    match (proposal.action, targets.as_slice()) {
        (Action::Stale, [note]) => {
            vec![Step::change(note, Note { stale: true, ..(*note).clone() }.with_evidence(evidence()))]
        }
        (Action::Drop, [note]) => vec![Step::delete(note)],
        (_, [kept, others @ ..]) => {
            let inherited = others.iter().flat_map(|note| note.evidence.clone()).chain(evidence());
            let merged = Step::change(kept, reworded(kept).with_evidence(inherited));
            std::iter::once(merged).chain(others.iter().copied().map(Step::delete)).collect()
        }
        (_, []) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use scratchpad_core::formats::citation::Citation;
    use scratchpad_core::formats::notes::Section;
    use scratchpad_core::{Config, Environment, Pad};

    use super::*;
    use crate::notes::{Evidence, Origin};

    fn may(number: u32) -> Day {
        Day::from_iso(&format!("2026-05-{number:02}")).unwrap()
    }

    fn evidence(day: Day, quote: &str) -> Evidence {
        Evidence { date: day, source: Origin::Lines(vec![Citation::line(day, 1)]), quote: quote.into() }
    }

    fn note(text: &str, day: Day) -> Note {
        Note::new(Section::About, "", text.into(), Actor::Model).with_evidence([evidence(day, text)])
    }

    /// It rests on a line of the 4th that says `text`.
    fn proposal(action: Action, targets: &[&Note], text: &str) -> Proposal {
        let targets = targets.iter().map(|&note| note.clone()).collect();
        let (topic, evidence) = (String::new(), Some(evidence(may(4), text)));
        Proposal { action, targets, section: Section::About, topic, text: text.into(), evidence, cited: text.into() }
    }

    /// The notes that `proposals` leave changed after the `earlier` steps, and how many passed a cap of 40 characters.
    fn curated(earlier: &[Step], proposals: &[Proposal]) -> (Vec<Option<Note>>, usize) {
        let home = tempfile::tempdir().unwrap();
        let config = Config::from_text(&Environment::within(home.path()), "[memory]\nfacts_cap = 40").unwrap();
        let pad = Pad::open(config).unwrap();
        let mut ledger = Ledger::peek(&pad).unwrap();
        earlier.iter().for_each(|step| ledger.state.take(step, Actor::Person, chrono::DateTime::default()));
        let (steps, over_cap) = steps(&ledger, may(4), proposals);
        (steps.into_iter().map(|step| step.after).collect(), over_cap)
    }

    #[test]
    fn a_repeat_adds_evidence_and_no_note() {
        let oslo = note("Lives in Oslo", may(1));
        let (changed, _) = curated(&[Step::add(oslo.clone())], &[proposal(Action::Add, &[], "lives in Oslo.")]);
        assert_eq!(changed, [Some(oslo.with_evidence([evidence(may(4), "lives in Oslo.")]))]);
    }

    #[test]
    fn a_deleted_note_does_not_return_from_the_same_line() {
        let oslo = note("Lives in Oslo", may(4));
        let earlier = [Step::add(oslo.clone()), Step::delete(&oslo)];
        assert_eq!(curated(&earlier, &[proposal(Action::Add, &[], "Lives in Oslo now")]).0, []);
        assert_eq!(curated(&earlier, &[proposal(Action::Add, &[], "Has a cat")]).0.len(), 1);
    }

    #[test]
    fn a_pinned_note_gets_only_a_reminder() {
        let oslo = note("Lives in Oslo", may(1)).pinned(may(1));
        let after = |action| curated(&[Step::add(oslo.clone())], &[proposal(action, &[&oslo], "Moved to Rome")]).0;
        let reminder = Some("2026-05-04:1 says \"Moved to Rome\"".into());
        assert_eq!(after(Action::Rewrite), [Some(Note { reminder, ..oslo.clone() })]);
        assert_eq!(after(Action::Drop), []);
    }

    #[test]
    fn an_older_day_or_an_older_view_changes_nothing() {
        let (newer, seen) = (note("Lives in Oslo", may(9)), note("Has a cat", may(1)));
        let earlier = [Step::add(newer.clone()), Step::add(Note { text: "Has a dog".into(), ..seen.clone() })];
        let proposals = [proposal(Action::Stale, &[&newer], "left Oslo"), proposal(Action::Drop, &[&seen], "junk")];
        assert_eq!(curated(&earlier, &proposals).0, []);
    }

    #[test]
    fn a_merge_keeps_the_first_id_and_all_evidence() {
        let (one, two) = (note("Lives in Oslo", may(1)), note("Home is Oslo", may(2)));
        let earlier = [Step::add(one.clone()), Step::add(two.clone())];
        let (changed, _) = curated(&earlier, &[proposal(Action::Merge, &[&one, &two], "Based in Oslo")]);
        let [Some(kept), None] = changed.as_slice() else { panic!("{changed:?}") };
        assert_eq!((&kept.id, kept.text.as_str(), kept.evidence.len()), (&one.id, "Based in Oslo", 3));
    }

    #[test]
    fn what_passes_the_cap_is_counted_and_the_rest_goes_on() {
        let proposals = [proposal(Action::Add, &[], &"long ".repeat(9)), proposal(Action::Add, &[], "Has a cat")];
        let (changed, over_cap) = curated(&[], &proposals);
        assert_eq!((changed.len(), over_cap), (1, 1));
    }
}
