//! Notes as HTML. What they hold stays text: no tag of theirs gets through, and nothing is loaded.

mod as_typed;
mod extras;
mod renderer;

use std::ops::{Range, RangeInclusive};

use maud::{Markup, html};
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::blocks;

pub use self::extras::Extras;
use self::renderer::Renderer;

/// A browser takes seconds over this much.
pub const SHOWN_BYTES: usize = 1 << 20;

/// The bytes of those `lines`, in a text that starts on `first_line`. Empty if it has none of them.
pub fn span_of(text: &str, first_line: usize, lines: Option<&RangeInclusive<usize>>) -> Range<usize> {
    let numbered = (first_line..).zip(lines::with_offsets(text));
    let wanted = numbered.filter(|(number, _)| lines.is_some_and(|lines| lines.contains(number)));
    wanted.map(|(_, (start, line))| start..start + line.len()).reduce(|all, next| all.start..next.end).unwrap_or(0..0)
}

pub fn render(whole: &str, mut extras: Extras) -> Markup {
    let text = &whole[..whole.floor_char_boundary(SHOWN_BYTES)];
    let start = blocks::split_frontmatter(text).0.len();
    let body = without_definitions(&blocks::for_parser(&blanked(text, &extras.hidden)[start..]));
    extras.inserts.retain(|(range, _)| !blocks::covers(&extras.hidden, range.start));
    let mut renderer = Renderer::new(text, extras);
    renderer.frontmatter(start);
    renderer.body(&body, start);
    html! {
        @if text.len() < whole.len() { p.notice { "Only the first 1 MiB is shown. An editor has the rest." } }
        .prose { (renderer.finish()) }
    }
}

/// One line with its code, emphasis and links. Unlike [`line`], it cannot stand inside a link.
pub fn inline(text: &str) -> Markup {
    // After a word, nothing starts a list, a heading or a fence.
    let lead = "x ";
    let text = format!("{lead}{}", text.replace(['\n', '\r'], " "));
    let mut renderer = Renderer::new(&text, Extras::default());
    renderer.only_words_after(lead.len());
    renderer.body(&text, 0);
    renderer.finish()
}

/// Spaces in place of the `hidden` lines, so that every other byte keeps its offset.
fn blanked(text: &str, hidden: &[Range<usize>]) -> String {
    let blank_if_hidden = |(start, line): (usize, &str)| match blocks::covers(hidden, start) {
        true => format!("{}\n", " ".repeat(line.len() - 1)),
        false => line.to_owned(),
    };
    lines::with_offsets(text).map(blank_if_hidden).collect()
}

/// Markdown hides a line such as `- [RULE]: verify` as a link's definition. The parser gets another mark in the
/// colon's place, and the page shows the note's own.
fn without_definitions(text: &str) -> String {
    let defuse = |line: &str| match line.split_once("]:") {
        Some((label, rest))
            if label.trim_start_matches(|c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit()).starts_with('[')
                && !label.contains(['`', ']']) =>
        {
            format!("{label}];{rest}")
        }
        _ => line.into(),
    };
    text.split_inclusive('\n').map(defuse).collect()
}

/// One line with its code spans set as code, and nothing else taken for markup.
pub fn line(text: &str) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @for (index, piece) in text.split(|c| c == '`' && is_paired).enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

#[cfg(test)]
mod tests;
