//! How much text a host passes on to its model.

use std::fmt;

use crate::config::Host;
use crate::text::cut::{Cut, Oversize, Room};
use crate::text::phrase::grouped;

/// Claude Code shows the model only a preview of a block above 10,000 UTF-16 code units.
pub const BLOCK_UNITS: usize = 9_500;

/// One read result. Claude Code swaps a result above 50,000 code units for a file path.
pub const READ: Room = Room { chars: 40_000, units: 46_000 };

/// What is left of one read for one host.
#[derive(Clone, Copy, Debug)]
pub struct ReadLimit {
    room: Room,
    /// Of the text as a JSON string, which is how Codex hands it over.
    bytes: Option<usize>,
    lines: Option<usize>,
}

impl ReadLimit {
    pub fn of(host: Option<Host>) -> Self {
        let bytes = host.and_then(|host| host.profile().result_bytes);
        let lines = host.and_then(|host| host.profile().result_lines);
        Self { room: READ, bytes, lines }
    }

    pub fn less(self, text: &str) -> Self {
        let bytes = self.bytes.map(|bytes| bytes.saturating_sub(text.chars().map(bytes_in_json).sum()));
        let lines = self.lines.map(|lines| lines.saturating_sub(text.matches('\n').count()));
        Self { room: self.room.less(text), bytes, lines }
    }

    /// With room kept free for a note of that many characters. The limits in bytes and lines leave enough as they are.
    pub fn less_note(self, chars: usize) -> Self {
        let room =
            Room { chars: self.room.chars.saturating_sub(chars), units: self.room.units.saturating_sub(2 * chars) };
        Self { room, ..self }
    }

    pub fn holds(self, text: &str) -> bool {
        self.room_for(text).holds(text)
    }

    /// Keeps the start of `text`.
    pub fn cut(self, text: &str) -> Cut<'_> {
        self.room_for(text).cut(text, Oversize::Head)
    }

    fn room_for(self, text: &str) -> Room {
        let Some(bytes) = self.bytes else { return self.room };
        let (mut bytes_taken, mut lines_taken) = (0, 0);
        let fits = |c: &char| {
            bytes_taken += bytes_in_json(*c);
            lines_taken += usize::from(*c == '\n');
            bytes_taken <= bytes && self.lines.is_none_or(|lines| lines_taken <= lines)
        };
        Room { chars: text.chars().take_while(fits).count().min(self.room.chars), ..self.room }
    }
}

impl fmt::Display for ReadLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chars = grouped(self.room.chars);
        match (self.bytes.map(grouped), self.lines.map(grouped)) {
            (Some(bytes), Some(lines)) => write!(formatter, "{chars} characters, {bytes} bytes or {lines} lines"),
            (Some(bytes), None) => write!(formatter, "{bytes} bytes"),
            (None, _) => write!(formatter, "{chars} characters"),
        }
    }
}

fn bytes_in_json(c: char) -> usize {
    match c {
        '\n' | '\t' | '\r' | '"' | '\\' => 2,
        ..' ' => 6,
        _ => c.len_utf8(),
    }
}
