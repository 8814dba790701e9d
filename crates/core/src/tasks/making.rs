//! Making tasks of lines that a person typed.

use crate::outline::{LineKind, Outline};
use crate::text::markdown::item::{Task, item_text};

/// `text` with a box on each note. No word is taken away, and tasks, headings and code stay as they are.
pub fn as_tasks(text: &str) -> String {
    let (mut tasks, mut copied) = (String::new(), 0);
    for line in Outline::parse(text).lines().filter(|line| matches!(line.kind, LineKind::Note | LineKind::Label)) {
        tasks.extend([&text[copied..line.start], &with_box(line.text)]);
        copied = line.start + line.text.len();
    }
    tasks + &text[copied..]
}

fn with_box(line: &str) -> String {
    let words = item_text(line).unwrap_or(line.trim_start());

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
