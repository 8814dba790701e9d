//! Text as the words that the index holds. Notes, queries and highlights all go through here.
//!
//! FTS5's own tokenizers lose here: unicode61 takes a Chinese sentence for one word and `C++` for `c`,
//! trigram misses two-letter words, and neither tells us where in a line a stem came from.

use std::borrow::Cow;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::english;

/// Longer ones are encoded data, which its start tells apart well enough.
const WORD_CHARS: usize = 64;

/// Where each word of `text` is.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (offset, first) = text[end..].char_indices().find(|&(_, c)| c.is_alphanumeric() || is_pictograph(c))?;
        let start = end + offset;
        let is_alone = stands_alone(first);
        let continues = |c: char| is_attached(c) || (!is_alone && c.is_alphanumeric() && !stands_alone(c));
        let rest = text[start + first.len_utf8()..].trim_start_matches(continues);
        end = text.len() - rest.len();
        if first.is_ascii_alphabetic() {
            end += language_suffix(end - start, rest);
        }
        Some(start..end)
    })
}

/// The stems of `text`, in order.
pub fn stems(text: &str) -> impl Iterator<Item = String> {
    spans(text).map(|span| stem(&text[span]))
}

/// Where the parts of a name such as `parseHTTPHeader` are in it. An ordinary word has none.
pub fn name_parts(word: &str) -> Vec<Range<usize>> {
    if word.len() > WORD_CHARS || !word.chars().skip(1).any(char::is_uppercase) {
        return Vec::new();
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for (before, (at, letter)) in word.chars().zip(word.char_indices().skip(1)) {
        let rest = &word[at + letter.len_utf8()..];
        // The `s` of `URLs` starts no word.
        let opens_word = rest.starts_with(char::is_lowercase) && rest != "s";
        if letter.is_uppercase() && (before.is_lowercase() || opens_word) {
            parts.push(start..at);
            start = at;
        }
    }
    if start > 0 {
        parts.push(start..word.len());
    }
    parts
}

/// What the index holds for a line, and how many words the line has. The parts of each name follow the line's own
/// stems, after a mark that no query holds, so that a phrase runs through the line or through one name.
pub fn indexed(text: &str) -> (String, usize) {
    let (mut stems, mut parts, mut count) = (String::with_capacity(text.len()), String::new(), 0);
    for span in spans(text) {
        let word = &text[span];
        stems.extend([&stem(word), " "]);
        count += 1;
        for part in name_parts(word) {
            parts.extend([if part.start == 0 { "# " } else { "" }, &stem(&word[part]), " "]);
        }
    }
    (stems + &parts, count)
}

/// What all spellings and forms of a word have in common.
pub fn stem(word: &str) -> String {
    let folded = fold(word);
    if folded.len() < 3 || !folded.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return folded;
    }
    match Stemmer::create(Algorithm::English).stem(english::regular_form(&folded)) {
        Cow::Borrowed(same) if same == folded => folded,
        stem => stem.into_owned(),
    }
}

/// `word` without case, accents or width.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word[..word.len().min(WORD_CHARS)].to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(word.len());
    for c in word.nfkd().flat_map(char::to_lowercase).take(WORD_CHARS) {
        match c {
            '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// Whether `c` is indexed as a word of its own, as in scripts that put no space between words.
pub fn stands_alone(c: char) -> bool {
    let is_unspaced = matches!(c,
        '\u{e00}'..='\u{eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' // Myanmar, Khmer
        | '\u{1100}'..='\u{115f}' | '\u{ac00}'..='\u{d7af}' // Hangul, which joins particles to words
        | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // Han, kana
        | '\u{ff66}'..='\u{ff9d}');
    is_unspaced || is_pictograph(c)
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{1f300}'..='\u{1faff}')
}

/// Accents, and the later parts of a decomposed Hangul syllable or half-width kana.
fn is_attached(c: char) -> bool {
    !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}'))
}

/// How much of `rest` belongs to a name such as `C++` or `F#`. In `repo#486`, nothing does.
fn language_suffix(word_length: usize, rest: &str) -> usize {
    match rest.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'#', after @ ..] if word_length == 1 && !after.first().is_some_and(u8::is_ascii_alphanumeric) => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_as_the_index_holds_them() {
        for (text, expected) in [
            ("- [ ] Deployed ZAP-462 in src/auth.rs", "deploy zap 462 in src auth rs"),
            ("C++17, C#, C and repo#486", "c++ 17 c# c and repo 486"),
            ("Café cafe\u{301} Straße ＡＰＩ", "cafe cafe strass api"),
            ("修复API问题🔥", "修 复 api 问 题 🔥"),
            ("bought buys", "buy buy"),
        ] {
            assert_eq!(stems(text).collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn the_parts_of_names_follow_the_line() {
        for (text, expected) in [
            ("refreshAccessToken in X", "refreshaccesstoken in x # refresh access token "),
            ("parseHTTPHeader sha256Sum", "parsehttphead sha256sum # pars http header # sha256 sum "),
            ("URLs API Plain snake_case", "url api plain snake case "),
            ("großeÄnderung", "grosseanderung # gross anderung "),
        ] {
            assert_eq!(indexed(text).0, expected);
        }
    }

    #[test]
    fn composed_and_decomposed_text_agree() {
        let text = "데이터 データベース naïve";
        assert!(stems(text).eq(stems(&text.nfd().collect::<String>())));
    }
}
