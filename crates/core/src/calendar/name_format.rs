//! The pattern of one folder's or file's name: strftime, and in `%{Do}` a Moment token that strftime lacks.

use std::fmt::Write;

use chrono::NaiveDate;
use chrono::format::{Item, Parsed, StrftimeItems, parse_and_remainder};

use super::day::Day;
use super::moment;

#[derive(Clone, Debug)]
pub struct NameFormat(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Strftime(Vec<Item<'static>>),
    Braced { token: String, spell: fn(NaiveDate) -> String },
}

impl NameFormat {
    pub fn iso() -> Self {
        Self(vec![Piece::Strftime(StrftimeItems::new("%Y-%m-%d").collect())])
    }

    pub fn new(pattern: &str) -> Option<Self> {
        let strftime = |text: &str| StrftimeItems::new(text).parse_to_owned().ok().map(Piece::Strftime);
        let (mut pieces, mut taken) = (Vec::new(), 0);
        for (start, _) in pattern.match_indices("%{") {
            let is_escaped = pattern[..start].bytes().rev().take_while(|&byte| byte == b'%').count() % 2 == 1;
            if !is_escaped {
                let (token, _) = pattern[start + 2..].split_once('}')?;
                let braced = Piece::Braced { token: token.into(), spell: moment::speller(token)? };
                pieces.extend([strftime(&pattern[taken..start])?, braced]);
                taken = start + "%{}".len() + token.len();
            }
        }
        pieces.push(strftime(&pattern[taken..])?);
        Some(Self(pieces))
    }

    pub fn has_braces(&self) -> bool {
        self.0.len() > 1
    }

    /// `None` if the pattern asks for a time.
    pub fn spell(&self, day: Day) -> Option<String> {
        let mut name = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Strftime(items) => write!(name, "{}", day.date().format_with_items(items.iter())).ok()?,
                Piece::Braced { spell, .. } => name.push_str(&spell(day.date())),
            }
        }
        Some(name)
    }

    /// Adds what the start of `name` says to `fields`, and gives the rest of it.
    pub fn read<'a>(&self, mut name: &'a str, fields: &mut Parsed) -> Option<&'a str> {
        for piece in &self.0 {
            name = match piece {
                Piece::Strftime(items) => parse_and_remainder(fields, name, items.iter()).ok()?,
                Piece::Braced { token, .. } => read_braced(token, name, fields)?,
            };
        }
        Some(name)
    }
}

/// Only an ordinal day or month tells which day it is. Other tokens are passed over.
fn read_braced<'a>(token: &str, name: &'a str, fields: &mut Parsed) -> Option<&'a str> {
    let (most_figures, letters) = match token {
        "dd" => (0, 2),
        "gggg" => (4, 0),
        _ if token.ends_with('o') => (3, 2),
        _ => (2, 0),
    };
    let (figures, rest) = name.split_at(name.bytes().take(most_figures).take_while(u8::is_ascii_digit).count());
    match token {
        "Do" => fields.set_day(figures.parse().ok()?).ok()?,
        "Mo" => fields.set_month(figures.parse().ok()?).ok()?,
        "DDDo" => fields.set_ordinal(figures.parse().ok()?).ok()?,
        _ => {}
    }
    rest.get(letters..)
}
