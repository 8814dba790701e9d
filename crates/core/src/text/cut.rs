//! Shortening a text to fit, at a line where there is one.

use serde::Deserialize;

/// Space for text. Budgets count characters; hosts count UTF-16 code units.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub chars: usize,
    pub units: usize,
}

/// Which part of a text that is too long stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Oversize {
    Head,
    Ends,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Cut<'a> {
    pub head: &'a str,
    pub tail: &'a str,
    /// In characters.
    pub left_out: usize,
}

/// A day's length as budgets count it.
pub fn length(text: &str) -> usize {
    text.trim_end().chars().count()
}

pub fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

impl Room {
    pub fn chars(chars: usize) -> Self {
        Self { chars, units: usize::MAX }
    }

    pub fn less(self, text: &str) -> Self {
        Self { chars: self.chars.saturating_sub(text.chars().count()), units: self.units.saturating_sub(units(text)) }
    }

    pub fn holds(self, text: &str) -> bool {
        let text = text.trim_end();
        text.len() <= self.chars.min(self.units) || self.bytes_taken(text.chars()) == text.len()
    }

    pub fn cut(self, text: &str, keep: Oversize) -> Cut<'_> {
        let text = text.trim_end();
        if self.holds(text) {
            return Cut { head: text, tail: "", left_out: 0 };
        }
        let (head, tail) = match keep {
            Oversize::Head => (self.head(text), ""),
            Oversize::Ends => {
                let head = Self { chars: self.chars / 2, units: self.units / 2 }.head(text);
                (head, self.less(head).tail(&text[head.len()..]))
            }
        };
        Cut { head, tail, left_out: text[head.len()..text.len() - tail.len()].chars().count() }
    }

    fn head(self, text: &str) -> &str {
        let (head, rest) = text.split_at(self.bytes_taken(text.chars()));
        match head.rfind('\n') {
            Some(end) if !rest.starts_with('\n') && !head[..end].trim().is_empty() => &head[..end],
            _ => head,
        }
    }

    fn tail(self, text: &str) -> &str {
        let (rest, tail) = text.split_at(text.len() - self.bytes_taken(text.chars().rev()));
        match tail.split_once('\n') {
            Some((_, whole_lines)) if !rest.ends_with('\n') => whole_lines,
            _ => tail,
        }
    }

    fn bytes_taken(self, chars: impl Iterator<Item = char>) -> usize {
        let mut units = 0;
        let fits = |c: &char| {
            units += c.len_utf16();
            units <= self.units
        };
        chars.take(self.chars).take_while(fits).map(char::len_utf8).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn cuts_at_a_line() {
        let text = "one\ntwo\nthree\nfour\n";
        assert_eq!(Room::chars(10).cut(text, Oversize::Head), Cut { head: "one\ntwo", tail: "", left_out: 11 });
        assert_eq!(Room::chars(7).cut(text, Oversize::Head).head, "one\ntwo");
        assert_eq!(Room::chars(10).cut(text, Oversize::Ends), Cut { head: "one", tail: "four", left_out: 11 });
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_cut_fits_and_accounts_for_every_character(
            text in "[a界😀\n ]{0,80}", chars in 0_usize..60, room_units in 0_usize..80, ends: bool
        ) {
            let cut = Room { chars, units: room_units }.cut(&text, if ends { Oversize::Ends } else { Oversize::Head });
            let kept = format!("{}{}", cut.head, cut.tail);
            prop_assert!(kept.chars().count() <= chars && units(&kept) <= room_units);
            prop_assert!(text.starts_with(cut.head) && text.trim_end().ends_with(cut.tail));
            prop_assert_eq!(kept.chars().count() + cut.left_out, length(&text));
            prop_assert_eq!(cut.left_out == 0, length(&text) <= chars && units(text.trim_end()) <= room_units);
            if cut.left_out > 0 && cut.head.trim().contains('\n') {
                prop_assert!(text[cut.head.len()..].starts_with('\n'));
            }
        }
    }
}
