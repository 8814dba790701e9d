//! Paths, ids and links: the words that are useless unless they are exact.

/// Prose that only looks like a path or a file name.
const ORDINARY: [&str; 3] = ["and/or", "e.g", "i.e"];

pub fn find(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| is_name(word))
}

/// The words of `text`, without the punctuation around them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || needs_no_spaces(c) || "()[]{}<>\"'`*,;|«»".contains(c));
    words.map(|word| word.trim_end_matches(['.', ':', '!', '?'])).filter(|word| !word.is_empty())
}

/// Chinese, Japanese and Korean script, emoji and typographic punctuation: a name may stand right beside them.
pub fn needs_no_spaces(c: char) -> bool {
    c >= '\u{2000}'
}

pub(super) fn is_name(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    // "defaced" has seven such letters.
    let is_hash = word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_marked = word.contains(['/', '\\', '_', '.', '@']) || word.contains("::");
    let is_numbered = digits >= 3 || (digits > 0 && digits < word.len());
    (is_marked || is_numbered || is_hash)
        && word.contains(char::is_alphanumeric)
        && !ORDINARY.iter().any(|ordinary| ordinary.eq_ignore_ascii_case(word))
}

/// Whether `name` stands in `line` whole: `ZAP-46` is not in `ZAP-462`, nor `auth.rs` in `src/auth.rs`.
pub fn stands_in(name: &str, line: &str) -> bool {
    line.match_indices(name)
        .any(|(start, _)| !runs_on(line[..start].chars().rev()) && !runs_on(line[start + name.len()..].chars()))
}

pub(super) fn runs_on(mut neighbours: impl Iterator<Item = char>) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() && !needs_no_spaces(c);
    match neighbours.next() {
        Some('/' | '\\' | '_' | '-' | '.' | '@') => neighbours.next().is_some_and(is_letter),
        next => next.is_some_and(is_letter),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_counts_as_a_name() {
        let text =
            "Fixed ZAP-462 (#81) in `src/auth.rs`, e.g. [docs](https://x.io/a?b=1); 2 of 4821 修复3f2a9c1了 and/or.";
        assert_eq!(
            find(text).collect::<Vec<_>>(),
            ["ZAP-462", "#81", "src/auth.rs", "https://x.io/a?b=1", "4821", "3f2a9c1"]
        );
    }

    #[test]
    fn a_piece_of_a_name_is_not_that_name() {
        let line = "- ZAP-462: see src/auth.rs:40 and v1.2.3.";
        assert!(["ZAP-462", "src/auth.rs", "v1.2.3"].iter().all(|name| stands_in(name, line)));
        assert!(!["ZAP-46", "auth.rs", "src/auth", "v1.2", "zap-462"].iter().any(|name| stands_in(name, line)));
    }
}
