//! Words that look like a path or an id, but are only what the lines say in other words: `30-day` for "30 days".

use std::collections::HashSet;

use scratchpad_core::calendar::mention::spelled_number;

use super::names;

/// English that needs no support from the lines.
const IDIOMS: &str = "read/write input/output i/o on/off yes/no true/false pass/fail ci/cd ui/ux a/b n/a w/o 24/7 \
    he/she his/her before/after start/stop import/export client/server request/response a.m p.m u.s u.k z.b d.h 1:1";
/// The number after one of these is an id, however short it is.
const NUMBERED: &str = "pr prs mr issue issues ticket tickets bug pull";
const CONJUNCTIONS: &str = "and or nor vs versus of to & + / und oder et ou y o";
const RATES: &str = "s sec second min minute h hr hour day night week mo month yr year user seat";
const PREFIXES: [&str; 3] = ["pre-", "post-", "non-"];
const SUFFIXES: &str = "based backed related specific only compatible style like enabled hosted";
/// The longest unit that is written onto its number, as in `200ms` or `4GiB`.
const UNIT_LETTERS: usize = 3;
/// A bare number that is further from the id before it is more likely a count.
const SERIES_STEP: u32 = 10;

/// The texts that a statement rests on.
pub struct Sources {
    texts: Vec<String>,
    /// Those that stand on their own or with a unit, and not inside an id.
    numbers: HashSet<String>,
    /// Such as `#8` and `api#8`, for "api#7, #8" or "PR 8".
    references: HashSet<String>,
}

impl Sources {
    pub fn new(texts: &[&str]) -> Self {
        let texts: Vec<String> = texts.iter().map(|text| without_thousands_marks(text)).collect();
        let (mut numbers, mut references) = (HashSet::new(), HashSet::new());
        for text in &texts {
            let (mut previous, mut repository) = ("", "");
            for word in names::words(text) {
                numbers.extend(numbers_in(word));
                if let Some((before, number)) = reference(word) {
                    repository = if before.is_empty() { repository } else { before };
                    references.extend([format!("#{number}"), format!("{repository}#{number}")]);
                } else if is_among(previous, NUMBERED) && is_digits(word) {
                    references.insert(format!("#{word}"));
                } else if let Some((_, number)) = word.rsplit_once("/pull/").or(word.rsplit_once("/issues/")) {
                    references.insert(format!("#{number}"));
                } else if !is_among(word, CONJUNCTIONS) {
                    repository = "";
                }
                previous = word;
            }
        }
        Self { texts, numbers, references }
    }

    /// The paths, ids, links and figures of `statement` that these texts do not give.
    pub fn invented_in(&self, statement: &str) -> Vec<String> {
        let statement = without_thousands_marks(statement);
        let mut invented = Vec::new();
        let mut previous = "";
        for word in names::words(&statement) {
            let is_id = is_among(previous, NUMBERED) && is_digits(word);
            let is_given = if is_id {
                self.has(word) || self.references.contains(&format!("#{word}"))
            } else {
                !names::is_name(word) || self.gives(word)
            };
            if !is_given {
                invented.push(word.to_owned());
            }
            previous = word;
        }
        invented
    }

    fn gives(&self, word: &str) -> bool {
        self.has(word)
            || is_among(word, IDIOMS)
            || self.has_in_other_case(word)
            || self.gives_reference(word)
            || self.gives_next_in_series(word)
            || self.gives_figure(word)
            || self.gives_pair(word)
            || without_affix(word).is_some_and(|name| self.has(name))
    }

    fn has(&self, name: &str) -> bool {
        self.texts.iter().any(|text| names::stands_in(name, text))
    }

    /// `Q3` for "q3". In a path or a longer id, case counts.
    fn has_in_other_case(&self, word: &str) -> bool {
        let is_short = word.len() <= 4 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_short && self.texts.iter().any(|text| names::stands_in(&word.to_lowercase(), &text.to_lowercase()))
    }

    fn gives_reference(&self, word: &str) -> bool {
        let Some((before, number)) = reference(word) else { return false };
        let before = if is_among(before, NUMBERED) { "" } else { before };
        self.references.contains(&format!("{before}#{number}"))
    }

    /// `DATA-663` for "DATA-661, DATA-662 and 663".
    fn gives_next_in_series(&self, word: &str) -> bool {
        let Some((series, digits, number)) = serial(word) else { return false };
        let is_neighbour = |word: &str| {
            serial(word).is_some_and(|(own, _, other)| own == series && other.abs_diff(number) <= SERIES_STEP)
        };
        let goes_on =
            |text: &String| names::words(text).skip_while(|word| !is_neighbour(word)).any(|word| word == digits);
        digits.len() >= 3 && self.texts.iter().any(goes_on)
    }

    /// `200ms`, `$400`, `30-day`, `10-20`
    fn gives_figure(&self, word: &str) -> bool {
        let is_given = |piece: &str| figure(piece).is_some_and(|number| self.numbers.contains(number));
        let mut pieces = word.split('-');
        pieces.next().is_some_and(is_given) && pieces.all(|piece| is_given(piece) || is_plain(piece))
    }

    /// `Ana/Bo` for "Ana and Bo", or a rate such as `$400/month`. Any other two words could be a folder or a branch.
    fn gives_pair(&self, word: &str) -> bool {
        let Some((left, right)) = word.split_once('/').filter(|(_, right)| !right.contains('/')) else { return false };
        if is_among(right, RATES) && (self.gives_figure(left) || (is_plain(left) && self.has(left))) {
            return true;
        }
        let is_form_of = |said: &str, word: &str| {
            said.eq_ignore_ascii_case(word) || said.strip_suffix('s').is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        self.texts.iter().any(|text| {
            let words: Vec<&str> = names::words(text).filter(|word| !is_among(word, "the a an out")).collect();
            words.windows(3).any(|three| {
                is_form_of(three[0], left) && is_among(three[1], CONJUNCTIONS) && is_form_of(three[2], right)
            })
        })
    }
}

/// `api#8` as `api` and `8`.
fn reference(word: &str) -> Option<(&str, &str)> {
    word.rsplit_once('#').filter(|(_, number)| is_digits(number))
}

/// `DATA-663` as `DATA`, `663` and that number.
fn serial(word: &str) -> Option<(&str, &str, u32)> {
    let (series, digits) = word.rsplit_once('-').filter(|(series, digits)| is_plain(series) && is_digits(digits))?;
    Some((series, digits, digits.parse().ok()?))
}

/// The number in a word such as `~200ms`, `$4.50`, `v1.2`, `09:30` or `40%`.
fn figure(word: &str) -> Option<&str> {
    let unsigned = word.trim_start_matches(['~', '+', '$', '£', '¥', '=', 'v']);
    let number = unsigned.trim_end_matches(|c: char| c.is_alphabetic() || "%+°".contains(c));
    let is_number = number.split(['.', ':']).all(is_digits);
    let has_short_unit = unsigned[number.len()..].chars().count() <= UNIT_LETTERS;
    let is_padded =
        number.len() > 1 && number.as_bytes()[1].is_ascii_digit() && (number.len() == 2 || number.contains(':'));
    if !is_number || !has_short_unit {
        return None;
    }
    Some(if is_padded { number.strip_prefix('0').unwrap_or(number) } else { number })
}

/// Those of `30`, `30-day`, `10-20`, `120->80`, `3/5`, `limit=30` and `two`, but not that of `ZAP-462`.
fn numbers_in(word: &str) -> Vec<String> {
    let value = word.rsplit('=').next().unwrap_or(word).trim_start_matches('-');
    let mut pieces = value.split(['-', '/']).peekable();
    match pieces.peek().map(|first| (figure(first), spelled_number(first))) {
        Some((Some(_), _)) => pieces.filter_map(figure).map(String::from).collect(),
        Some((None, Some(number))) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

/// `S3` of `S3-backed` or `pre-S3`.
fn without_affix(word: &str) -> Option<&str> {
    let suffixed = word.rsplit_once('-').filter(|(_, suffix)| is_among(suffix, SUFFIXES)).map(|(name, _)| name);
    suffixed.or_else(|| PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix))).filter(|name| !name.contains('/'))
}

/// `4200` for `4,200`.
fn without_thousands_marks(text: &str) -> String {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_mark =
        |at: usize| at > 0 && is_digit(at - 1) && (1..=3).all(|more| is_digit(at + more)) && !is_digit(at + 4);
    text.char_indices().filter(|&(at, c)| c != ',' || !is_mark(at)).map(|(_, c)| c).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(char::is_alphabetic)
}
