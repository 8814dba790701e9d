//! Moment.js date formats, which Obsidian uses for file names and in templates. Words and weeks are English.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, Timelike};

/// How a token is spelled.
#[derive(Clone, Copy)]
enum Form {
    /// By this strftime directive.
    Date(&'static str),
    Time(&'static str),
    /// strftime has no directive for it.
    OwnDate(fn(NaiveDate) -> String),
    OwnTime(fn(NaiveDateTime) -> String),
    /// It stands for this longer format.
    Short(&'static str),
}

use Form::{Date, OwnDate, OwnTime, Short, Time};

const TOKENS: &[(&str, Form)] = &[
    ("YYYY", Date("%Y")),
    ("YY", Date("%y")),
    ("Y", Date("%Y")),
    ("Q", Date("%q")),
    ("Qo", OwnDate(|date| ordinal(date.month0() / 3 + 1))),
    ("MMMM", Date("%B")),
    ("MMM", Date("%b")),
    ("MM", Date("%m")),
    ("M", Date("%-m")),
    ("Mo", OwnDate(|date| ordinal(date.month()))),
    ("DDDD", Date("%j")),
    ("DDD", Date("%-j")),
    ("DDDo", OwnDate(|date| ordinal(date.ordinal()))),
    ("DD", Date("%d")),
    ("D", Date("%-d")),
    ("Do", OwnDate(|date| ordinal(date.day()))),
    ("dddd", Date("%A")),
    ("ddd", Date("%a")),
    ("dd", OwnDate(|date| date.weekday().to_string().chars().take(2).collect())),
    ("d", Date("%w")),
    ("do", OwnDate(|date| ordinal(date.weekday().num_days_from_sunday()))),
    ("e", Date("%w")),
    ("E", Date("%u")),
    ("GGGG", Date("%G")),
    ("GG", Date("%g")),
    ("WW", Date("%V")),
    ("W", Date("%-V")),
    ("Wo", OwnDate(|date| ordinal(date.iso_week().week()))),
    ("gggg", OwnDate(|date| week(date).0.to_string())),
    ("gg", OwnDate(|date| format!("{:02}", week(date).0 % 100))),
    ("ww", OwnDate(|date| format!("{:02}", week(date).1))),
    ("w", OwnDate(|date| week(date).1.to_string())),
    ("wo", OwnDate(|date| ordinal(week(date).1))),
    ("HH", Time("%H")),
    ("H", Time("%-H")),
    ("hh", Time("%I")),
    ("h", Time("%-I")),
    ("kk", OwnTime(|time| format!("{:02}", (time.hour() + 23) % 24 + 1))),
    ("k", OwnTime(|time| ((time.hour() + 23) % 24 + 1).to_string())),
    ("mm", Time("%M")),
    ("m", Time("%-M")),
    ("ss", Time("%S")),
    ("s", Time("%-S")),
    ("SSS", Time("%3f")),
    ("A", Time("%p")),
    ("a", Time("%P")),
    ("LT", Short("h:mm A")),
    ("LTS", Short("h:mm:ss A")),
    ("L", Short("MM/DD/YYYY")),
    ("LL", Short("MMMM D, YYYY")),
    ("LLL", Short("MMMM D, YYYY h:mm A")),
    ("LLLL", Short("dddd, MMMM D, YYYY h:mm A")),
    ("l", Short("M/D/YYYY")),
    ("ll", Short("MMM D, YYYY")),
    ("lll", Short("MMM D, YYYY h:mm A")),
];

/// Letters that Moment gives a meaning and we do not: zones, timestamps, eras and fractions. Any other is a literal.
const UNKNOWN: &str = "XxZzNyS";

enum Piece<'a> {
    Literal(&'a str),
    Token(&'static str, Form),
}

fn pieces(format: &str) -> Result<Vec<Piece<'_>>> {
    let mut found = Vec::new();
    let mut rest = format;
    while let Some(first) = rest.chars().next() {
        if first == '[' {
            let (literal, after) = rest[1..].split_once(']').context("a [ in the date format is never closed")?;
            found.push(Piece::Literal(literal));
            rest = after;
            continue;
        }
        let escaped = rest.strip_prefix('\\');
        rest = escaped.unwrap_or(rest);
        let token = TOKENS.iter().filter(|(name, _)| rest.starts_with(name)).max_by_key(|(name, _)| name.len());
        let length = token.map_or(rest.chars().next().map_or(0, char::len_utf8), |(name, _)| name.len());
        match token {
            Some((_, Short(longer))) if escaped.is_none() => found.extend(pieces(longer)?),
            Some(&(name, form)) if escaped.is_none() => found.push(Piece::Token(name, form)),
            _ if UNKNOWN.contains(first) => bail!("\"{first}\" in the date format {format:?} is not supported"),
            _ => found.push(Piece::Literal(&rest[..length])),
        }
        rest = &rest[length..];
    }
    Ok(found)
}

pub fn format(format: &str, time: NaiveDateTime) -> Result<String> {
    let mut text = String::new();
    for piece in pieces(format)? {
        match piece {
            Piece::Literal(literal) => text.push_str(literal),
            Piece::Token(_, Date(directive) | Time(directive)) => write!(text, "{}", time.format(directive))?,
            Piece::Token(_, OwnDate(spell)) => text.push_str(&spell(time.date())),
            Piece::Token(_, OwnTime(spell)) => text.push_str(&spell(time)),
            Piece::Token(_, Short(_)) => unreachable!("`pieces` spells these out"),
        }
    }
    Ok(text)
}

/// `format` as a `filename` setting, in which a token that strftime lacks is written as `%{Do}`.
pub fn to_name_pattern(format: &str) -> Result<String> {
    let mut pattern = String::new();
    for piece in pieces(format)? {
        match piece {
            Piece::Literal(literal) => pattern.push_str(&literal.replace('%', "%%")),
            Piece::Token(_, Date(directive)) => pattern.push_str(directive),
            Piece::Token(name, OwnDate(_)) => write!(pattern, "%{{{name}}}")?,
            Piece::Token(name, _) => bail!(
                "{name:?} in the date format {format:?} is a time of day, so a day's name would keep changing. \
                 If it is meant as a letter, put it in [brackets]"
            ),
        }
    }
    Ok(pattern)
}

/// How to spell `token`, if it is one of those that a `filename` writes in braces.
pub(super) fn speller(token: &str) -> Option<fn(NaiveDate) -> String> {
    match TOKENS.iter().find(|(name, _)| *name == token)? {
        (_, OwnDate(spell)) => Some(*spell),
        _ => None,
    }
}

fn ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// The year and number of a week that starts on Sunday, where the first is the one that holds 1 January.
fn week(date: NaiveDate) -> (i32, u32) {
    let to_saturday = Days::new((6 - date.weekday().num_days_from_sunday()).into());
    let saturday = date.checked_add_days(to_saturday).unwrap_or(date);
    (saturday.year(), saturday.ordinal0() / 7 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_as_moment_does() {
        for (time, pattern, expected) in [
            ("2026-05-04T09:05:07", "dddd, MMMM Do YYYY, h:mm:ss a", "Monday, May 4th 2026, 9:05:07 am"),
            ("2026-05-22T00:00:00", "Do dd Qo DDDo kk [W]w \\D", "22nd Fr 2nd 142nd 24 W21 D"),
            ("2026-05-11T13:00:00", "Do LL LT YYYY-MM-DDTHHmm", "11th May 11, 2026 1:00 PM 2026-05-11T1300"),
            ("2026-05-03T00:00:00", "gggg-ww GGGG-WW", "2026-19 2026-18"),
            ("2026-12-27T00:00:00", "gggg-ww GGGG-WW", "2027-01 2026-52"),
            ("2022-12-31T00:00:00", "gggg-ww", "2022-53"),
        ] {
            assert_eq!(format(pattern, time.parse().unwrap()).unwrap(), expected);
        }
    }

    #[test]
    fn translates_or_names_the_token() {
        assert_eq!(to_name_pattern("YYYY/MM-MMMM/YYYYMMDD ddd").unwrap(), "%Y/%m-%B/%Y%m%d %a");
        assert_eq!(to_name_pattern("[Day 100%] YYYY年M月D日").unwrap(), "Day 100%% %Y年%-m月%-d日");
        assert_eq!(to_name_pattern("gggg-[W]ww/MMM Do, YYYY").unwrap(), "%{gggg}-W%{ww}/%b %{Do}, %Y");
        assert!(to_name_pattern("YYYY-MM-DD HH").unwrap_err().to_string().starts_with("\"HH\""));
        assert!(to_name_pattern("X").unwrap_err().to_string().starts_with("\"X\""));
    }
}
