//! The `{{date}}` placeholders of Obsidian's Daily notes and of Periodic Notes.

use super::value::{Piece, Shift, Value};

pub fn parse(text: &str) -> Vec<Piece> {
    let mut parts = text.split("{{");
    let mut pieces = vec![Piece::Text(parts.next().unwrap_or_default().into())];
    for part in parts {
        match part.split_once("}}") {
            Some((inside, rest)) => {
                let placeholder =
                    value(inside).map_or_else(|| Piece::Unknown(["{{", inside, "}}"].concat()), Piece::Value);
                pieces.extend([placeholder, Piece::Text(rest.into())]);
            }
            None => pieces.push(Piece::Text(["{{", part].concat())),
        }
    }
    pieces
}

/// A name, perhaps a shift such as `+1d`, and perhaps a format after a colon.
fn value(inside: &str) -> Option<Value> {
    let (head, format) = inside.split_once(':').map_or((inside, None), |(head, format)| (head, Some(format.trim())));
    let (name, shift) = head.split_at(head.find(['+', '-']).unwrap_or(head.len()));
    let shifts = if shift.is_empty() { Vec::new() } else { vec![Shift::parse(shift.trim())?] };
    match (name.trim().to_ascii_lowercase().as_str(), shifts.is_empty(), format) {
        ("date" | "time", _, Some(format)) => Value::formatted(shifts, format),
        ("date", true, None) => Some(Value::IsoDate),
        ("date", false, None) => Some(Value::Name(shifts)),
        ("time", _, None) => Value::formatted(shifts, "HH:mm"),
        ("title", true, None) => Some(Value::Title),
        ("yesterday", true, None) => Some(Value::Name(vec![Shift::days(-1)])),
        ("tomorrow", true, None) => Some(Value::Name(vec![Shift::days(1)])),
        _ => None,
    }
}
