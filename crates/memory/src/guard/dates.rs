//! A statement may spell a date in another way than its lines do, but may not bring one of its own.

use chrono::Datelike;
use scratchpad_core::Day;
use scratchpad_core::calendar::mention::{self, Kind};

use super::names;

/// `text` without its dates, and those of them that neither the day's `lines` nor the `known` notes give.
pub fn take_out<'a>(text: &'a str, day: Day, lines: &[&str], known: &[&str]) -> (String, Vec<&'a str>) {
    let of_lines = lines.iter().flat_map(|line| mention::find(line, day));
    // A note's "tomorrow" was not written on this day.
    let of_notes = known
        .iter()
        .flat_map(|note| mention::find(note, day))
        .filter(|it| matches!(it.kind, Kind::Calendar | Kind::Span));
    let given: Vec<Day> = of_lines.chain(of_notes).flat_map(|mention| mention.days).chain([day]).collect();

    let (mut rest, mut invented) = (text.to_owned(), Vec::new());
    for found in mention::find(text, day) {
        let words = &text[found.range.clone()];
        let is_given = match found.kind {
            Kind::Calendar => found.days.iter().any(|day| given.contains(day)),
            Kind::Span => found.days.iter().all(|day| given.contains(day)),
            Kind::Weekday => {
                let weekday = |day: &Day| day.date().weekday();
                given.iter().any(|day| Some(weekday(day)) == found.days.first().map(weekday))
            }
            // It may be a fraction or a version, and is checked as one.
            Kind::Loose => continue,
        };
        if !stands_alone(&text[..found.range.start], &text[found.range.end..]) {
            continue;
        }
        if !is_given && !lines.iter().chain(known).any(|source| names::stands_in(words, source)) {
            invented.push(words);
        }
        rest.replace_range(found.range, &" ".repeat(words.len()));
    }
    (without_given_months(&rest, day, lines), invented)
}

/// A heading such as `# Tuesday 27 May` only names the day. It gives no number, and no later Tuesday.
pub fn without_own_day(line: &str, day: Day) -> String {
    let mut rest = line.to_owned();
    // One by one: a weekday before a date is only found once that date is gone.
    while let Some(found) = mention::find(&rest, day).into_iter().find(|found| found.days.first() == Some(&day)) {
        rest.replace_range(found.range, " ");
    }
    rest
}

/// `text` without each `2026-07` for which a line says "July".
fn without_given_months(text: &str, day: Day, lines: &[&str]) -> String {
    let given: Vec<Day> = lines.iter().flat_map(|line| mention::months(line, day)).collect();
    let mut rest = text.to_owned();
    for word in names::words(text) {
        if Day::from_iso(&format!("{word}-01")).is_some_and(|first| given.contains(&first)) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            rest.replace_range(start..start + word.len(), &" ".repeat(word.len()));
        }
    }
    rest
}

/// A date inside a path or an id is part of that name.
fn stands_alone(before: &str, after: &str) -> bool {
    !names::runs_on(before.chars().rev()) && !names::runs_on(after.chars())
}
