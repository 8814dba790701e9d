//! List items that are to be done, or were.

use std::ops::Range;

use super::outline;
use crate::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task<'a> {
    pub is_open: bool,
    /// What follows the box or keyword.
    pub text: &'a str,
}

/// A task in its day.
#[derive(Clone, Debug)]
pub struct Located<'a> {
    pub task: Task<'a>,
    /// From 0.
    pub index: usize,
    pub line: &'a str,
    /// The text after its line.
    following: &'a str,
}

const STATES: [(&str, bool); 12] = [
    ("[ ]", true),
    ("[/]", true),
    ("TODO", true),
    ("DOING", true),
    ("NOW", true),
    ("LATER", true),
    ("[x]", false),
    ("[X]", false),
    ("[-]", false),
    ("DONE", false),
    ("CANCELLED", false),
    ("CANCELED", false),
];

/// What tools and people add to a task when they close it, as opening and closing text.
const STAMPS: [(&str, char); 6] = [
    ("@done(", ')'),
    ("(done ", ')'),
    ("(done:", ')'),
    ("[completion::", ']'),
    ("[done::", ']'),
    ("[cancelled::", ']'),
];

/// What follows the list marker, if `line` has one.
pub fn item_text(line: &str) -> Option<&str> {
    let marked = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    let after_number = marked.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if after_number.len() < marked.len() { &['.', ')'] } else { &['-', '*', '+'] };
    word_end(after_number.strip_prefix(markers)?)
}

/// What a list item says, without its marker and any box or keyword.
pub fn item_words(line: &str) -> Option<&str> {
    Task::parse(line).map(|task| task.text).or_else(|| item_text(line))
}

fn word_end(rest: &str) -> Option<&str> {
    rest.chars().next().is_none_or(char::is_whitespace).then(|| rest.trim())
}

/// The width of a line's indentation.
pub fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

impl<'a> Task<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let item = item_text(line)?;
        STATES.iter().find_map(|&(state, is_open)| Some(Self { is_open, text: word_end(item.strip_prefix(state)?)? }))
    }

    /// The same for two spellings of one task: case, spacing and done-stamps aside.
    pub fn key(&self) -> String {
        let mut text = self.text.to_lowercase();
        // Each search below has a set-up cost, and few tasks have a stamp.
        if text.contains("done") || text.contains("::") {
            for (opening, closing) in STAMPS {
                if let Some(start) = text.rfind(opening)
                    && let Some(length) = text[start..].find(closing)
                {
                    text.replace_range(start..=start + length, "");
                }
            }
        }
        let mut key = String::with_capacity(text.len());
        let mut after_mark = false;
        for word in text.split_whitespace() {
            let unmarked = word.trim_start_matches(['✅', '❌', '✔', '✓', '\u{fe0f}']);
            let is_marked = unmarked.len() < word.len();
            let is_stamp_date = (after_mark || is_marked) && crate::Day::from_iso(unmarked).is_some();
            if !(unmarked.is_empty() || is_stamp_date || matches!(word, "@done" | "(done)")) {
                key.push_str(if key.is_empty() { "" } else { " " });
                key.push_str(word);
            }
            after_mark = is_marked;
        }
        key
    }
}

impl<'a> Located<'a> {
    /// Where in its line the box or keyword stands.
    pub fn state(&self) -> Range<usize> {
        let item = item_text(self.line).unwrap_or_default();
        let start = self.line.len() - item.len();
        start..start + item[..item.len() - self.task.text.len()].trim_end().len()
    }

    /// The lines indented under it.
    pub fn children(&self) -> impl Iterator<Item = &'a str> {
        let depth = indent(self.line);
        self.following
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .take_while(move |line| indent(line) > depth)
    }
}

/// The tasks of a day, leaving out those with no text and those in frontmatter, code or comments.
pub fn tasks(text: &str) -> Vec<Located<'_>> {
    let body_start = outline::split_frontmatter(text).0.len();
    let mut literal = None;
    let located = lines::with_offsets(text).enumerate().filter_map(|(index, (start, line))| {
        let task = Task::parse(line).filter(|task| !task.text.is_empty() && start >= body_start)?;
        let is_literal = outline::covers(literal.get_or_insert_with(|| outline::literal_ranges(text)), start);
        (!is_literal).then(|| Located { task, index, line: line.trim_end(), following: &text[start + line.len()..] })
    });
    located.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_task_share_a_key() {
        for line in [
            "- [ ] Ship  it",
            "\t12) [X] ship it ✅ 2026-05-04",
            "* DONE SHIP IT @done(2026-05-04 10:00)",
            "+ [x] ship it [completion:: 2026-05-04]",
            "- [x] ship it (done 2026-05-04)",
            "-\u{a0}[-]\u{a0}ship it ❌2026-05-04",
        ] {
            assert_eq!(Task::parse(line).unwrap().key(), "ship it", "{line}");
        }
        assert_eq!(Task::parse("- [ ] ship 2026-05-04").unwrap().key(), "ship 2026-05-04");
    }

    #[test]
    fn code_in_a_list_holds_no_tasks() {
        let text = "- a\n\t- ```\n\t  - [ ] code\n\t  ```\n\t- TODO real\n<!--\n- [ ] old\n-->\n~~~\n- [ ] unclosed";
        assert_eq!(tasks(text).iter().map(|found| (found.index, found.task.text)).collect::<Vec<_>>(), [(4, "real")]);
    }
}
