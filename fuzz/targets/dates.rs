//! Dates, ranges, weeks, dates in prose, citations, Moment formats and `filename` patterns.

#![no_main]

use std::path::Component;

use scratchpad_core::calendar::pattern::NamePattern;
use scratchpad_core::calendar::{mention, moment};
use scratchpad_core::files::copies;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::pad::naming;
use scratchpad_core::{Day, Week};
use scratchpad_fuzz::{monday, put};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for today in ["1000-01-01", "2026-05-04", "9999-12-31"] {
        dates(text, Day::from_iso(today).unwrap());
        mentions(text, Day::from_iso(today).unwrap());
    }
    if let Some(citation) = Citation::parse(text) {
        assert_eq!(Citation::parse(&citation.to_string()).as_ref(), Some(&citation));
        assert_eq!(Citation::joined(vec![citation.clone(), citation.clone()]), [citation]);
    }
    if let Some(cited) = Cited::parse(text) {
        assert_eq!(Cited::parse(&cited.to_string()), Some(cited));
    }
    if let Some(original) = copies::original_name(text) {
        assert!(original.len() < text.len());
    }
    if moment::to_name_pattern(text).is_ok() {
        moment::format(text, monday().date().into()).expect("a format of names spells a date");
    }
    // Longer names are the file system's to refuse.
    if let Some(naming) = NamePattern::new(text).ok().filter(|_| text.len() < 40) {
        every_day_is_listed(&naming);
    }
});

fn dates(text: &str, today: Day) {
    if let Ok(day) = Day::parse(text, today) {
        let given = text.trim().to_lowercase();
        let is_relative = ["", "today", "yesterday", "tomorrow"].contains(&&*given) || given.starts_with(['+', '-']);
        assert!(is_relative || given == day.to_string(), "guessed {day}");
        assert_eq!(Day::from_iso(&day.to_string()), Some(day));
        assert!(Week::parse(text, today).unwrap().days().any(|other| other == day));
    }
    match Day::parse_range(text, today) {
        Ok(days) => {
            assert!(!days.is_empty());
            assert_eq!(Day::parse_range(&format!("{}..{}", days.start(), days.end()), today).unwrap(), days);
        }
        Err(error) => assert!(error.to_string().len() < 300 && !error.to_string().contains(char::is_control)),
    }
    if let Ok(week) = Week::parse(text, today) {
        assert_eq!(Week::from_iso(&week.to_string()), Some(week));
        assert!(week.days().all(|day| Week::of(day) == week));
    }
}

fn mentions(text: &str, written: Day) {
    let found = mention::find(text, written);
    assert!(found.iter().all(|it| text.get(it.range.clone()).is_some_and(|words| !words.is_empty())));
    assert!(found.is_sorted_by(|it, next| it.range.end <= next.range.start));
    let due = mention::due_date(text, written);
    assert!(due.is_none_or(|due| found.iter().any(|it| it.days.contains(&due))));
    // Nothing before a date hides it.
    let found = mention::find(&format!("{text}; then 2031-07-19"), written);
    assert_eq!(found.last().unwrap().days, [Day::from_iso("2031-07-19").unwrap()]);
}

fn every_day_is_listed(naming: &NamePattern) {
    let dir = tempfile::tempdir().unwrap();
    let days = ["2025-12-29", "2026-01-11", "2026-05-04", "2026-11-01", "2027-01-01", "2028-02-29"];
    let days: Vec<Day> = days.into_iter().filter_map(Day::from_iso).filter(|&day| naming.is_unique(day)).collect();
    for &day in &days {
        let path = naming.relative_path(day);
        assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{path:?} leaves the folder");
        put(&dir.path().join(path), "");
    }
    assert_eq!(naming::list(naming, dir.path()).unwrap().days, days);
}
