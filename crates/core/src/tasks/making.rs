//! Making tasks of lines that a person typed.

use crate::text::lines;
use crate::text::markdown::item::{Task, item_text};
use crate::text::markdown::{blocks, outline};

/// `text` with a box on each line. No word is taken away, and tasks, headings and code stay as they are.
pub fn as_tasks(text: &str) -> String {
    let literal = blocks::literal_ranges(text);
    let convert = |(start, line): (usize, &str)| match blocks::covers(&literal, start) {
        true => line.to_owned(),
        false => with_box(line.trim_end()) + &line[line.trim_end().len()..],
    };
    lines::with_offsets(text).map(convert).collect()
}

fn with_box(line: &str) -> String {
    let words = item_text(line).unwrap_or(line.trim_start());
    if words.is_empty() || Task::parse(line).is_some() || outline::atx(line).is_some() {
        return line.into();
    }
    let lead = &line[..line.len() - words.len()];
    let marker = if item_text(line).is_some() { "" } else { "- " };
    let item = format!("{lead}{marker}{words}");
    if Task::parse(&item).is_some() { item } else { format!("{lead}{marker}[ ] {words}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_kept() {
        for (typed, tasks) in [
            ("a\n\n  * é\n1. c", "- [ ] a\n\n  * [ ] é\n1. [ ] c"),
            ("- [1] see note", "- [ ] [1] see note"),
            ("[ ] foo", "- [ ] foo"),
            ("- [x] done\n- TODO next", "- [x] done\n- TODO next"),
            ("## Plan\n-5 °C", "## Plan\n- [ ] -5 °C"),
            ("run\n```\nls\n```\n", "- [ ] run\n```\nls\n```\n"),
        ] {
            assert_eq!(as_tasks(typed), tasks);
        }
    }
}
