//! One line as a list item, and as a task.

use chrono::NaiveDate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task<'a> {
    pub is_open: bool,
    /// What follows the box or keyword.
    pub text: &'a str,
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
            let is_stamp_date = (after_mark || is_marked) && is_iso_date(unmarked);
            if !(unmarked.is_empty() || is_stamp_date || matches!(word, "@done" | "(done)")) {
                key.push_str(if key.is_empty() { "" } else { " " });
                key.push_str(word);
            }
            after_mark = is_marked;
        }
        key
    }
}

fn is_iso_date(word: &str) -> bool {
    word.len() == "YYYY-MM-DD".len() && word.parse::<NaiveDate>().is_ok()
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
}
