//! What a model's statement must pass before our code writes it anywhere.

pub mod names;

use anyhow::Result;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::text::markdown::item;
use scratchpad_core::text::phrase::{excerpt, single_spaced};
use scratchpad_core::text::secrets;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::excerpt::{Excerpt, Line};

/// Citing the whole day would satisfy any check.
pub const MOST_LINES: usize = 6;
const MOST_CHARS: usize = 400;

/// A shorter quote is in some line by chance, unless it is all that the line says.
const FEWEST_QUOTED_BYTES: usize = 8;

/// A statement as a model proposes it.
#[derive(Debug, Deserialize)]
pub struct Claim {
    pub lines: Vec<usize>,
    pub quote: String,
    pub text: String,
}

/// Why a reply is thrown away.
#[derive(Debug)]
pub struct Objection {
    /// Our own words, and so fit to be saved.
    pub reason: &'static str,
    /// For the model alone: it may repeat the reply.
    detail: String,
}

impl Objection {
    pub fn new(reason: &'static str) -> Self {
        Self { reason, detail: String::new() }
    }

    fn about(reason: &'static str, words: &str) -> Self {
        Self { reason, detail: format!(": {:?}", excerpt(words, 120)) }
    }

    pub fn at(self, item: &str, number: usize) -> Self {
        Self { detail: format!(" ({item} {number}){}", self.detail), ..self }
    }

    /// What the model is told when it is asked again.
    pub fn correction(&self) -> String {
        format!("Your last reply was refused, because {}{}. Answer again in full.", self.reason, self.detail)
    }
}

/// The reply as JSON. A code fence or a model's thinking may be around it, but no chatter.
pub fn parse<T: DeserializeOwned>(reply: &str) -> Result<T, Objection> {
    let reply = reply.trim();
    let after_thinking = reply.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    let reply = after_thinking.map_or(reply, |(_, answer)| answer.trim());
    let fenced = reply.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let json = fenced.map_or(reply, |inside| inside.trim_start_matches("json"));
    serde_json::from_str(json).map_err(|_| Objection::new("the reply is not the JSON that was asked for"))
}

impl Claim {
    /// The statement with its citations, if the lines that it cites bear it out.
    pub fn check(&self, sent: &Excerpt) -> Result<Cited, Objection> {
        self.check_beside(sent, &[])
    }

    /// Like [`Self::check`], but the paths, ids and links of the `known` texts may be used too.
    pub fn check_beside(&self, sent: &Excerpt, known: &[&str]) -> Result<Cited, Objection> {
        let text = single_spaced(&self.text);
        if !text.contains(char::is_alphanumeric) || text.chars().count() > MOST_CHARS || text.contains(char::is_control)
        {
            return Err(Objection::new("a statement is not one short sentence"));
        }
        if !secrets::find(&text).is_empty() {
            return Err(Objection::new("a statement holds a credential"));
        }
        let lines = self.cited_lines(sent)?;
        if !lines.iter().any(|line| is_quote_of(&self.quote, line.text)) {
            return Err(Objection::about("a quote is not in the cited line, or is too short", &self.quote));
        }
        let sources = || lines.iter().map(|line| line.text).chain(known.iter().copied());
        if let Some(name) = names::find(&text).find(|name| !sources().any(|source| names::stands_in(name, source))) {
            return Err(Objection::about("a path, id or link is not in the cited lines", name));
        }
        Ok(Cited { text, citations: Citation::joined(lines.iter().map(|line| line.citation()).collect()) })
    }

    fn cited_lines<'a>(&self, sent: &'a Excerpt) -> Result<Vec<&'a Line<'a>>, Objection> {
        if !(1..=MOST_LINES).contains(&self.lines.len()) {
            return Err(Objection::new("a statement cites no line, or more than six"));
        }
        match self.lines.iter().find(|&&number| !sent.lines.iter().any(|line| line.number == number)) {
            Some(number) => Err(Objection::about("a cited line was not in the notes", &number.to_string())),
            None => Ok(sent.lines.iter().filter(|line| self.lines.contains(&line.number)).collect()),
        }
    }
}

fn is_quote_of(quote: &str, line: &str) -> bool {
    let (quote, line) = (single_spaced(quote), single_spaced(line));
    let words = item::item_words(&line);
    let words = words.unwrap_or(line.trim_start_matches(['#', '>', ' ']));
    !quote.is_empty() && line.contains(&quote) && (quote.len() >= FEWEST_QUOTED_BYTES || quote.contains(words))
}
