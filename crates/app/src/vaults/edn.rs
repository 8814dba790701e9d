//! The plain settings of an EDN file. Logseq's also holds Clojure code, which a strict EDN parser refuses.

use std::collections::HashMap;

/// Each string or word that follows a key in a map, by the keys that lead to it.
pub struct Settings(HashMap<Vec<String>, String>);

/// Logseq's own settings lie no deeper.
const DEEPEST: usize = 2;

enum Token {
    Open,
    Close,
    /// `#_`, which comments out the next form.
    Discard,
    Atom(String),
}

/// A bracket that is open.
#[derive(Default)]
struct Level {
    /// The key whose value comes next.
    key: Option<String>,
    discards: usize,
}

impl Settings {
    /// `None` if a bracket or a string is not closed.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut found, mut levels) = (HashMap::new(), vec![Level::default()]);
        for token in tokens(text)? {
            let atom = match token {
                Token::Open => {
                    levels.push(Level::default());
                    continue;
                }
                Token::Discard => {
                    levels.last_mut()?.discards += 1;
                    continue;
                }
                Token::Close => levels.pop().and(None),
                Token::Atom(atom) => Some(atom),
            };
            if let Some(value) = &atom
                && levels.len() <= DEEPEST + 1
                && levels.iter().all(|level| level.discards == 0)
                && let Some(keys) = levels.iter().skip(1).map(|level| level.key.clone()).collect()
            {
                found.insert(keys, value.clone());
            }
            let level = levels.last_mut()?;
            if level.discards > 0 {
                level.discards -= 1;
            } else if level.key.take().is_none() {
                level.key = Some(atom.unwrap_or_default());
            }
        }
        if levels.len() == 1 { Some(Self(found)) } else { None }
    }

    /// `None` also for a blank string or `nil`.
    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        let value = self.0.get(&keys.iter().map(|&key| key.into()).collect::<Vec<String>>())?.trim();
        (!["", "nil"].contains(&value)).then_some(value)
    }
}

fn tokens(text: &str) -> Option<Vec<Token>> {
    let (mut found, mut chars) = (Vec::new(), text.chars().peekable());
    let is_in_word = |c: &char| !c.is_whitespace() && !",;\"{}[]()".contains(*c);
    while let Some(c) = chars.next() {
        match c {
            ';' => while chars.next_if(|c| *c != '\n').is_some() {},
            '{' | '[' | '(' => found.push(Token::Open),
            '}' | ']' | ')' => found.push(Token::Close),
            '#' => found.extend(chars.next_if_eq(&'_').map(|_| Token::Discard)),
            '\'' => {}
            '"' => {
                let mut string = String::new();
                loop {
                    match chars.next()? {
                        '"' => break,
                        '\\' => string.push(chars.next()?),
                        c => string.push(c),
                    }
                }
                found.push(Token::Atom(string));
            }
            _ if is_in_word(&c) => {
                // After a backslash, even a bracket is a character.
                let mut word = String::from(if c == '\\' { chars.next()? } else { c });
                word.extend(std::iter::from_fn(|| chars.next_if(is_in_word)));
                found.push(Token::Atom(word));
            }
            _ => {}
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::Settings;

    #[test]
    fn settings_are_found_among_comments_and_code() {
        let text = r#"{;; :a "old"
            :views {:a "inner" :f (fn [r] [:pre #"\d;" \( '[x]])} :set #{:a :b}
            #_:a #_"off" :a "x;\\y", :b :org :t {:journals "Daily"} :none nil #_#_:b :md}"#;
        let settings = Settings::parse(text).unwrap();
        let found = [&[":a"][..], &[":b"], &[":t", ":journals"], &[":none"]].map(|keys| settings.get(keys));
        assert_eq!(found, [Some("x;\\y"), Some(":org"), Some("Daily"), None]);
        assert!(["{:a", "{:a \"b}", "{}}"].iter().all(|text| Settings::parse(text).is_none()));
    }
}
