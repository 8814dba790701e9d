//! Telling a day that someone wrote on from one that only has scaffolding.

use super::role::Role;
use super::{blocks, item};

const COMMENTS: [(&str, &str); 2] = [("<!--", "-->"), ("%%", "%%")];

/// The lines that say something: not frontmatter or comments, nor those whose [`Role`] is structure or metadata.
pub fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = blocks::split_frontmatter(text).1;
    let mut comments = COMMENTS.to_vec();
    // Where the present line ends, counted from the end, so that one of many comments is measured once.
    let mut known_ends: Option<(usize, usize)> = None;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let (after_line, after_words) = *known_ends.get_or_insert_with(|| {
                let line = rest.split('\n').next().unwrap_or_default();
                (rest.len() - line.len(), rest.len() - line.trim_end().len())
            });
            let line = &rest[..rest.len().saturating_sub(after_words)];
            let task = item::Task::parse(line);
            let words = task.map(|task| task.text).or_else(|| item::item_text(line)).unwrap_or(line.trim());
            if let Some(kind) = comments.iter().position(|(opening, _)| words.starts_with(opening)) {
                let (opening, closing) = comments[kind];
                if let Some((_, after_comment)) = rest[line.len() - words.len() + opening.len()..].split_once(closing) {
                    rest = after_comment;
                    known_ends = known_ends.filter(|_| rest.len() >= after_line);
                    continue;
                }
                // No later one closes either, and looking again would take quadratic time.
                comments.remove(kind);
            }
            (rest, known_ends) = (&rest[rest.len() - after_line.saturating_sub(1)..], None);
            if Role::of_words(words, task.is_some()) == Role::Content {
                return Some(line);
            }
        }
        None
    })
}
