//! Telling the `_`, `*`, `~` and `\` of a path or a glob from markup.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

/// The mark that the parser made `event` of, if it is to be shown as it was typed. `range` is the event's in `body`.
pub fn mark_of(event: &Event, body: &str, range: Range<usize>) -> Option<Range<usize>> {
    let source = &body[range.clone()];
    let width = match event {
        Event::HardBreak if source.starts_with('\\') => return Some(range.start..range.start + 1),
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => 1,
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => 2,
        Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
            1 + usize::from(source.starts_with("~~"))
        }
        _ => return None,
    };
    let words = source.get(width..source.len() - width)?;
    // Such as `__init__`.
    let is_name = source.starts_with("__") && !words.contains(' ');
    let mark = match event {
        Event::Start(_) => range.start..range.start + width,
        _ => range.end - width..range.end,
    };
    (is_name || is_in_path(&body[..range.start], words, &body[range.end..])).then_some(mark)
}

/// Whether one of the marks around `words` is part of a longer word. Scripts without spaces do emphasise that way.
fn is_in_path(before: &str, words: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
    before.ends_with(|c| is_word(c) || "/\\.".contains(c))
        || words.trim_start_matches('*').starts_with(['.', '/', '\\'])
        || words.ends_with(['/', '_', '-'])
        || after.starts_with(|c| is_word(c) || "/\\".contains(c))
        || has_extension
}
