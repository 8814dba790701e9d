//! A message's content as the hosts store it: a string, or a list of parts.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Hosts written in JavaScript can cut a string inside an emoji, which `String` would refuse whole.
struct Text(String);

#[derive(Deserialize)]
struct Part {
    r#type: Option<String>,
    text: Option<Text>,
    /// Gemini's mark on the model's thinking.
    thought: Option<bool>,
}

/// The texts in `content`, without thinking, tool calls or pictures.
pub fn texts(content: &RawValue) -> Vec<String> {
    if content.get().starts_with('"') {
        return Vec::from_iter(serde_json::from_str(content.get()).map(|Text(text)| text));
    }
    let mut parts: Vec<Part> = serde_json::from_str(content.get()).unwrap_or_default();
    parts.retain(|part| {
        part.thought != Some(true) && part.r#type.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case("text"))
    });
    parts.into_iter().filter_map(|part| Some(part.text?.0)).collect()
}

/// As paragraphs; `None` if they say nothing.
pub fn joined(texts: impl IntoIterator<Item = String>) -> Option<String> {
    let texts: Vec<String> = texts.into_iter().collect();
    let filled: Vec<&str> = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
    if filled.is_empty() { None } else { Some(filled.join("\n\n")) }
}

/// `text` without each `<tag>…</tag>`.
pub fn without_tag(mut text: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once(&opening)
        && let Some((_, after)) = rest.split_once(&closing)
    {
        kept.push_str(before);
        text = after;
    }
    (kept + text).trim().into()
}

/// Far cheaper than parsing, and most of a transcript is of no interest.
pub fn contains(line: &[u8], piece: &str) -> bool {
    memchr::memmem::find(line, piece.as_bytes()).is_some()
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(String::from_utf8_lossy(bytes).into()))
    }
}
