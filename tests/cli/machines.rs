//! Nothing is lost and nothing forgotten comes back, on three machines. `task soak` runs far more seeds.

mod model;

use self::model::ledger::{Ledger, Mark, Seen};
use self::model::{Counts, Plan, Transport};

fn check(transport: Transport, histories: usize) -> Counts {
    let (mut total, mut operations) = (Counts::default(), 0);
    for plan in (1..).map(Plan::new).filter(|plan| plan.transport == transport).take(histories) {
        let outcome = plan.run();
        operations += outcome.steps_done;
        total += outcome.result.unwrap_or_else(|violation| panic!("{}", plan.describe(&outcome.log, &violation)));
    }
    println!("After {operations} operations: {total:#?}");
    let checked = [total.lines_kept, total.lines_removed, total.notes_right, total.texts_erased];
    assert!(!checked.contains(&0), "these seeds leave something untried: {total:?}");
    total
}

#[test]
fn by_git() {
    check(Transport::Git, 5);
}

#[test]
fn by_conflict_copies() {
    assert!(check(Transport::Syncthing, 10).bases_proved > 0);
}

/// In these a machine merges a line that it had removed and another has written again. Few histories do.
#[test]
fn a_line_written_again_survives_the_removers_merge() {
    let left_out = "forget undo_only undo_last undo_to rollup search add_note change_note undo_note move_clock";
    let left_out = Vec::from_iter(left_out.split(' ').map(String::from));
    for plan in [315, 373].map(|seed| Plan::new(seed).without(&left_out)) {
        let outcome = plan.run();
        outcome.result.unwrap_or_else(|violation| panic!("{}", plan.describe(&outcome.log, &violation)));
    }
}

/// Each of these has an order of events that is too rare for the first seeds.
#[test]
fn rare_histories() {
    for plan in [592, 1281, 1335, 1548, 1584].map(Plan::new) {
        let outcome = plan.run();
        outcome.result.unwrap_or_else(|violation| panic!("{}", plan.describe(&outcome.log, &violation)));
    }
}

#[test]
fn the_model_demands_a_line_only_if_it_was_written_after_every_removal() {
    let mut ledger = Ledger::default();
    let word = ledger.new_word(Some("2026-05-04"));
    let first = ledger.write(&word, Mark::Line, Seen::new());
    assert_eq!(ledger.must_stand().len(), 1);
    let removal = ledger.remove(&word, Mark::Line, Seen::from([first]));
    assert!(ledger.is_removed(&word));
    ledger.write(&word, Mark::Line, Seen::new());
    assert_eq!(ledger.must_stand(), []);
    let again = ledger.write(&word, Mark::Line, Seen::from([first, removal]));
    assert_eq!(ledger.must_stand(), [(again, word.as_str(), &Mark::Line)]);
}

#[test]
fn the_model_demands_erasure_only_of_what_was_shown_and_not_written_again() {
    let mut ledger = Ledger::default();
    let word = ledger.new_word(Some("2026-05-04"));
    ledger.add_form(&word, "- [ ] it");
    let forgetting = ledger.forget(&word, ["- [ ] it".into()].into());
    ledger.write(&word, Mark::Line, Seen::new());
    assert!(ledger.forgettings()[0].is_whole && ledger.must_stand().is_empty());
    ledger.add_form(&word, "- [x] it");
    assert!(!ledger.forgettings()[0].is_whole);
    ledger.write(&word, Mark::Line, Seen::from([forgetting]));
    assert!(ledger.forgettings().is_empty() && ledger.must_stand().len() == 1);
}
