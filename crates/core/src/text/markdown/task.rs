//! The tasks of a text, each in its place.

use std::ops::Range;

use super::blocks;
use super::item::{Task, indent, item_text};
use crate::text::lines;

/// A task in its day.
#[derive(Clone, Debug)]
pub struct Located<'a> {
    pub task: Task<'a>,
    /// From 0.
    pub index: usize,
    /// Of its line, in the text.
    pub start: usize,
    pub line: &'a str,
    /// The text after its line.
    following: &'a str,
}

impl<'a> Located<'a> {
    /// Where in its line the box or keyword stands.
    pub fn state(&self) -> Range<usize> {
        let item = item_text(self.line).unwrap_or_default();
        let start = self.line.len() - item.len();
        start..start + item[..item.len() - self.task.text.len()].trim_end().len()
    }

    /// Its line in the text, without trailing space.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.line.len()
    }

    /// Its line with another box or keyword, and another text.
    pub fn rewritten(&self, marker: &str, text: &str) -> String {
        let state = self.state();
        let gap = &self.line[state.end..self.line.len() - self.task.text.len()];
        [&self.line[..state.start], marker, gap, text].concat()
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
    let body_start = blocks::split_frontmatter(text).0.len();
    let mut hidden = None;
    let located = lines::with_offsets(text).enumerate().filter_map(|(index, (start, line))| {
        let task = Task::parse(line).filter(|task| !task.text.is_empty() && start >= body_start)?;
        let hidden = hidden.get_or_insert_with(|| hidden_ranges(text));
        let is_hidden = hidden.iter().any(|ranges| blocks::covers(ranges, start));
        let following = &text[start + line.len()..];
        (!is_hidden).then(|| Located { task, index, start, line: line.trim_end(), following })
    });
    located.collect()
}

fn hidden_ranges(text: &str) -> [Vec<Range<usize>>; 2] {
    let literal = blocks::literal_ranges(text);
    let comments = blocks::obsidian_comments(text, &literal);
    [literal, comments]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_obsidian_comment_hides_tasks() {
        let text = "- [ ] 100%%\n%%\n- [ ] hidden\n%%\n%% x %%\n```\n%%time\n```\n- [ ] shown\n%%\n- [ ] kept\n";
        assert_eq!(tasks(text).iter().map(|found| found.task.text).collect::<Vec<_>>(), ["100%%", "shown", "kept"]);
    }

    #[test]
    fn code_in_a_list_holds_no_tasks() {
        let text = "- a\n\t- ```\n\t  - [ ] code\n\t  ```\n\t- TODO real\n<!--\n- [ ] old\n-->\n~~~\n- [ ] unclosed";
        assert_eq!(tasks(text).iter().map(|found| (found.index, found.task.text)).collect::<Vec<_>>(), [(4, "real")]);
    }
}
