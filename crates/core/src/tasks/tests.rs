//! Tests of tasks on whole pads, most of them generated.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::close::{self, Outcome};
use super::find::{Reach, Reader};
use super::{days, hints, open_items};
use crate::calendar::day::Day;
use crate::config::{Config, Environment};
use crate::pad::folder::Pad;
use crate::pad::write::{Mode, Write};

/// Few words in many places, so that most tasks have namesakes.
const DAY: &str = "((## Project: (a|b)|##(#)? (api|web|Plan)|- (api|web)|(  )?- (\\[ \\]|\\[ \\]|TODO|\\[x\\]|\\[-\\]) \
                   (bump|Bump|ship)( \\^ab12)?)\n){1,6}";

fn today() -> Day {
    Day::from_iso("2026-05-04").unwrap()
}

/// `texts` are the days up to today.
fn pad_with(texts: &[String]) -> (tempfile::TempDir, Pad) {
    let home = tempfile::tempdir().unwrap();
    let pad = Pad::open(Config::from_text(&Environment::within(home.path()), "").unwrap()).unwrap();
    fs::create_dir_all(&pad.config.dir).unwrap();
    for (age, text) in (0..).zip(texts.iter().rev()) {
        fs::write(pad.path(today().offset(-age).unwrap()), text).unwrap();
    }
    (home, pad)
}

/// What `open --all` lists: each item's day, line and id.
fn open(pad: &Pad) -> BTreeSet<(Day, usize, String)> {
    let (pages, _) = days::up_to(pad, &pad.list().unwrap(), today(), usize::MAX);
    let items = open_items::listed(pad, &pages, today());
    items.into_iter().map(|item| (item.date, item.line, item.id.to_string())).collect()
}

/// Where other days may tick the words of the task that must stay open.
#[derive(Clone, Copy, Debug)]
enum Namesakes {
    Absent,
    InAnotherProject,
    UnderAnotherParent,
}

const NAMESAKES: &[Namesakes] = &[Namesakes::Absent, Namesakes::InAnotherProject, Namesakes::UnderAnotherParent];

fn under_another_parent(line: &str) -> String {
    match line.trim_start().strip_prefix("- ") {
        Some(item) => format!("- other\n  - {item}\n"),
        None => format!("{line}\n"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn closing_a_task_never_closes_another(texts in prop::collection::vec(DAY, 1..20), choices: [prop::sample::Index; 4]) {
        let (_home, pad) = pad_with(&texts);
        let mut expected = open(&pad);
        for (choice, outcome) in choices.iter().zip([Outcome::Done, Outcome::Dropped].repeat(2)) {
            if expected.is_empty() {
                break;
            }
            let chosen = expected.iter().nth(choice.index(expected.len())).unwrap().clone();
            let found = super::find::find(&pad, &[&chosen.2], &Reach::new(None, &Default::default()), Reader::Person, today()).unwrap();
            close::each_day(&pad, found, outcome, today()).for_each(|closed| drop(closed.unwrap()));
            expected.remove(&chosen);
            prop_assert_eq!(&open(&pad), &expected);
        }
    }

    #[test]
    fn a_task_that_nobody_closed_is_always_listed(
        mut texts in prop::collection::vec(DAY, 1..40), choice: prop::sample::Index, namesakes in prop::sample::select(NAMESAKES)
    ) {
        let own = match namesakes {
            Namesakes::Absent => "## General\n- [ ] something else\n",
            Namesakes::InAnotherProject => "## Project: mine\n- [ ] bump\n",
            Namesakes::UnderAnotherParent => "## General\n- mine\n  - [ ] bump\n",
        };
        for text in &mut texts {
            match namesakes {
                Namesakes::Absent => {}
                Namesakes::InAnotherProject => *text = format!("# Project: other\n{text}"),
                Namesakes::UnderAnotherParent => *text = text.lines().map(under_another_parent).collect(),
            }
        }
        let age = choice.index(texts.len());
        let index = texts.len() - 1 - age;
        texts[index].insert_str(0, own);
        let (_home, pad) = pad_with(&texts);
        let place = (today().offset(-i64::try_from(age).unwrap()).unwrap(), own.lines().count());
        prop_assert!(open(&pad).iter().any(|(day, line, _)| (*day, *line) == place));
    }
}

#[test]
fn an_append_gets_a_hint_where_it_does_not_do_what_it_seems_to() {
    let hints = |added: &str| {
        let (_home, pad) = pad_with(&["- [ ] get the file (asked Monday)\n".into(), "- [x] run the tests\n".into()]);
        let change = Write::new(Mode::Append, added, "", "").unwrap().apply(&pad, today(), |_| Ok(())).unwrap();
        let id = open(&pad).pop_first().map(|(.., id)| id).unwrap_or("none".into());
        hints::after_append(&pad, added, &change, Reader::Person, today()).join(" ").replace(&id, "ID")
    };
    let near = "\"get the file\" closes no open task. If you meant \"get the file (asked Monday)\" (2026-05-03), \
                `scratchpad done ID` closes it.";
    assert_eq!(hints("- [x] get the file"), near);
    assert_eq!(
        hints("[ ] book dentist"),
        "\"[ ] book dentist\" is a note, not a task. A task is written \"- [ ] book dentist\"."
    );
    assert!(hints("- [ ] run the tests").contains("is not open"));
    for added in [
        "- a note",
        "- [ ] new",
        "- [x] fed the cat",
        "- [x] get the file (asked Monday)",
        "[x](link)",
        "```\n[ ] a\n```",
    ] {
        assert_eq!(hints(added), "", "{added}");
    }
}
