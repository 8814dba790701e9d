//! Knowing a template's line in a day, though we do not know when or by what it was filled in.

use std::collections::HashSet;

use chrono::{Month, NaiveDateTime, Weekday};

use super::value::{Output, Piece};
use crate::calendar::pattern::NamePattern;

/// More than this from one command is more likely someone's sentence.
const OUTPUT_BYTES: usize = 100;
/// How the two lines of Templater's daily quote start.
const QUOTE_LINES: [&str; 2] = ["> [!quote] ", "> — "];
const SUFFIXES: [&str; 8] = ["st", "nd", "rd", "th", "am", "pm", "AM", "PM"];

#[derive(Debug, Default)]
pub struct Untouched {
    fixed: HashSet<String>,
    varying: Vec<Vec<Span>>,
    has_quote: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Span {
    Fixed(String),
    /// Any date or time that is spelled like this one.
    Date(String),
    /// What a command gave.
    Output,
}

impl Untouched {
    pub fn add(&mut self, pieces: &[Piece], naming: &NamePattern) {
        let mut line = Vec::new();
        self.add_pieces(pieces, naming, &mut line);
        self.end_line(&mut line);
    }

    fn add_pieces(&mut self, pieces: &[Piece], naming: &NamePattern, line: &mut Vec<Span>) {
        for piece in pieces {
            match piece {
                Piece::Text(text) | Piece::Unknown(text) => {
                    for part in text.split_inclusive('\n') {
                        push_fixed(line, part);
                        if part.ends_with('\n') {
                            self.end_line(line);
                        }
                    }
                }
                Piece::Value(value) => line.extend(value.spell(NaiveDateTime::default(), naming).map(Span::Date)),
                Piece::Code { output: Output::Quote, .. } => self.has_quote = true,
                // One that starts its line could stand for anything that a person writes.
                Piece::Code { output: Output::Unknown, .. } if !line.is_empty() => line.push(Span::Output),
                Piece::Code { .. } => {}
                Piece::Conditional(pieces) => self.add_pieces(pieces, naming, line),
            }
        }
    }

    fn end_line(&mut self, line: &mut Vec<Span>) {
        let spans = trimmed(std::mem::take(line));
        let mut left_out = Vec::new();
        for span in &spans {
            match span {
                Span::Fixed(text) => push_fixed(&mut left_out, text),
                Span::Date(_) => left_out.push(span.clone()),
                Span::Output => {}
            }
        }
        // After a label, or in a bare link, a command's output cannot be told from what a person typed there.
        let is_telling = |span: &Span| matches!(span, Span::Fixed(text) if text.contains(|c| !"-*+[]> \t".contains(c)));
        let is_enclosed = spans.last() != Some(&Span::Output) && spans.iter().any(is_telling);
        let with_output = (is_enclosed && spans.contains(&Span::Output)).then_some(spans);
        for spans in with_output.into_iter().chain([trimmed(left_out)]) {
            match spans.as_slice() {
                [] => {}
                [Span::Fixed(text)] => drop(self.fixed.insert(text.clone())),
                _ => self.varying.push(spans),
            }
        }
    }

    pub fn has(&self, line: &str) -> bool {
        let line = line.trim();
        self.fixed.contains(line)
            || self.varying.iter().any(|spans| after_spans(spans, line) == Some(""))
            || (self.has_quote && QUOTE_LINES.iter().any(|start| line.starts_with(start)))
    }
}

fn push_fixed(line: &mut Vec<Span>, text: &str) {
    match line.last_mut() {
        Some(Span::Fixed(fixed)) => fixed.push_str(text),
        _ => line.push(Span::Fixed(text.into())),
    }
}

fn trimmed(mut spans: Vec<Span>) -> Vec<Span> {
    if let Some(Span::Fixed(text)) = spans.first_mut() {
        *text = text.trim_start().into();
    }
    if let Some(Span::Fixed(text)) = spans.last_mut() {
        text.truncate(text.trim_end().len());
    }
    spans.retain(|span| !matches!(span, Span::Fixed(text) if text.is_empty()));
    spans
}

/// What is left of `line`, if it starts with the spans.
fn after_spans<'a>(spans: &[Span], mut line: &'a str) -> Option<&'a str> {
    for (index, span) in spans.iter().enumerate() {
        line = match (span, spans.get(index + 1)) {
            (Span::Fixed(text), _) => line.strip_prefix(text.as_str())?,
            (Span::Date(sample), _) => after_date(sample, line)?,
            (Span::Output, Some(Span::Fixed(next))) => &line[line.find(next).filter(|&end| end <= OUTPUT_BYTES)?..],
            (Span::Output, _) => line,
        };
    }
    Some(line)
}

/// Figures may be any figures. In a long date a word may be any word, so that one in another language is known too.
fn after_date<'a>(mut sample: &str, mut line: &'a str) -> Option<&'a str> {
    let is_long = sample.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).count() > 2;
    let figures = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let letters = |text: &str| text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    while let Some(first) = sample.chars().next() {
        let (expected, found) = match first {
            '0'..='9' => (figures(sample), figures(line).min(figures(sample).max(3))),
            _ if first.is_alphabetic() => (letters(sample), letters(line)),
            _ => (first.len_utf8(), if line.starts_with(first) { first.len_utf8() } else { 0 }),
        };
        let word = &line[..found];
        let is_calendars =
            || word.parse::<Weekday>().is_ok() || word.parse::<Month>().is_ok() || SUFFIXES.contains(&word);
        let is_other_word = first.is_alphabetic() && !is_long && word != &sample[..expected] && !is_calendars();
        if found == 0 || is_other_word {
            return None;
        }
        (sample, line) = (&sample[expected..], &line[found..]);
    }
    Some(line)
}
