//! The pieces of a block, and fitting them into its limit. Nothing here reads a file.

use super::shorten::shorten;
use crate::text::cut::{self, Oversize, Room};
use crate::text::phrase::framed;

/// Kept free for the lines that say what was left out.
const LEFT_OUT_UNITS: usize = 300;
/// For the tags around a text, and the line that marks a cut in it.
const FRAME_UNITS: usize = 100;
/// An absurd path or prefix must not crowd out the notes.
const WORDS_UNITS: usize = 1_500;

pub enum Piece {
    /// Our own words. They are never left out.
    Words(String),
    /// It is shown whole or not at all, and then `if_left_out` says how to get it.
    Whole { text: String, if_left_out: &'static str },
    /// Notes, which are shortened to the room that is left, and to `most_chars`.
    Notes { label: String, text: String, most_chars: usize, if_cut: String },
}

impl Piece {
    pub fn text(&self) -> &str {
        match self {
            Self::Words(text) | Self::Whole { text, .. } | Self::Notes { text, .. } => text,
        }
    }
}

/// The pieces in order, within `units`. The earlier ones get their room first.
pub fn render(pieces: &[Piece], units: usize, oversize: Oversize) -> String {
    let mut room = Room { chars: usize::MAX, units: units - LEFT_OUT_UNITS };
    // What must be said about a later piece is set aside first.
    for piece in pieces {
        match piece {
            Piece::Words(words) => room = room.less(within_bounds(words)).less("\n"),
            Piece::Notes { label, if_cut, .. } => {
                room.units =
                    room.units.saturating_sub(cut::units(label) + cut::units(within_bounds(if_cut)) + FRAME_UNITS)
            }
            Piece::Whole { .. } => {}
        }
    }
    let (mut lines, mut left_out): (Vec<String>, Vec<&str>) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Words(words) => lines.push(within_bounds(words).into()),
            Piece::Whole { text, if_left_out } if left_out.contains(if_left_out) || !room.holds(text) => {
                left_out.push(if_left_out)
            }
            Piece::Whole { text, .. } => {
                room = room.less(text).less("\n");
                lines.push(text.clone());
            }
            Piece::Notes { label, text, most_chars, if_cut } => {
                let short = shorten(text, Room { chars: *most_chars, ..room }, oversize);
                lines.push(label.clone());
                if short.is_some() {
                    lines.push(within_bounds(if_cut).into());
                }
                let shown = short.as_deref().unwrap_or(text.trim_end());
                room = room.less(shown);
                lines.push(framed("notes", shown));
            }
        }
    }
    left_out.dedup();
    lines.extend(left_out.into_iter().map(String::from));
    lines.retain(|line| !line.is_empty());
    Room { chars: usize::MAX, units }.cut(&lines.join("\n"), Oversize::Head).head.into()
}

fn within_bounds(words: &str) -> &str {
    Room { chars: usize::MAX, units: WORDS_UNITS }.cut(words, Oversize::Head).head
}
