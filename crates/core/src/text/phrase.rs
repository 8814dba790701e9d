//! Pieces of messages.

use super::secrets;

/// `1 line`, `1,500 lines`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number))
}

/// `5 minutes ago`.
pub fn ago(minutes: i64) -> String {
    match usize::try_from(minutes).unwrap_or(0) {
        0 => "just now".into(),
        minutes @ 1..120 => format!("{} ago", count(minutes, "minute")),
        minutes @ 120..2880 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}

/// `1,500`.
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `text` on one line of at most `max_chars`, for quoting in a message. Credentials are masked before it is cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let (start, has_more) = secrets::mask_start(text.trim(), max_chars.saturating_mul(4));
    let mut chars = start.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = chars.by_ref().take(max_chars).collect();
    if has_more || chars.next().is_some() {
        short.pop();
        short.push('…');
    }
    short
}

/// Notes may hold escape sequences, which a terminal would obey.
pub fn printable(text: &str) -> String {
    let is_safe = |c: char| !c.is_control() || c == '\n' || c == '\t';
    text.chars().map(|c| if is_safe(c) { c } else { char::REPLACEMENT_CHARACTER }).collect()
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` between tags that it cannot close.
pub fn framed(name: &str, text: &str) -> String {
    let lowered = text.to_ascii_lowercase();
    let mut tag = name.to_owned();
    let mut number = 1;
    while lowered.contains(&format!("</{tag}")) {
        number += 1;
        tag = format!("{name}-{number}");
    }
    format!("<{tag}>\n{}\n</{tag}>", text.trim_end())
}
