//! Passwords and tokens of no known kind, told by what stands before them.

use std::ops::Range;

/// How the name of a setting ends if its value is a credential, however weak.
const PASSWORD_NAMES: [&str; 6] = ["password", "passwd", "passphrase", "secret", "_pass", "_pwd"];
/// These also end harmless names, such as `SORT_KEY`, so the value must look like a credential too.
const KEY_NAMES: [&str; 4] = ["token", "apikey", "_key", "-key"];
const PLACEHOLDERS: [&str; 8] = ["true", "false", "yes", "no", "null", "none", "nil", "undefined"];
const BEARER: &str = "Bearer ";
const QUOTES: [char; 2] = ['"', '\''];
const SHORTEST_KEY: usize = 8;
/// A value this long needs no digit to look like a key.
const LONG_KEY: usize = 20;
/// No more is looked at after each sign, which keeps the time linear.
pub const LONGEST: usize = 4096;

/// What stands after a sign, and the part of it that is a credential.
struct Value {
    end: usize,
    credential: Option<Range<usize>>,
}

/// The likely credentials in `text`, in order and not overlapping. None spans lines.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut looked_at) = (Vec::new(), 0);
    for (sign, byte) in text.bytes().enumerate() {
        let value = match byte {
            _ if sign < looked_at => None,
            b':' if text[sign..].starts_with("://") => Some(in_url(text, sign + "://".len())),
            b' ' if text[..=sign].ends_with(BEARER) => Some(after_bearer(text, sign + 1)),
            b':' | b'=' => of_setting(text, sign),
            _ => None,
        };
        if let Some(value) = value {
            looked_at = value.end;
            found.extend(value.credential);
        }
    }
    found
}

/// The password in `postgres://app:password@host`.
fn in_url(text: &str, start: usize) -> Value {
    let authority = word(&text[start..], "/\"'`");
    let credential = match authority.rsplit_once('@').and_then(|(login, _)| login.split_once(':')) {
        Some((_, "")) | None => None,
        Some((user, password)) => Some(start + user.len() + 1..start + user.len() + 1 + password.len()),
    };
    Value { end: start + authority.len(), credential }
}

fn after_bearer(text: &str, start: usize) -> Value {
    let token = word(&text[start..], "\"'`");
    let end = start + token.len();
    Value { end, credential: (looks_like_key(token) && !is_code(token)).then_some(start..end) }
}

/// The value in `DB_PASSWORD=value` or `"token": "value"`. `None` if the name is of no credential.
fn of_setting(text: &str, sign: usize) -> Option<Value> {
    let name = text[..sign].trim_end_matches(QUOTES);
    let name = name.strip_suffix(' ').unwrap_or(name).as_bytes();
    let name_end = |length: usize| &name[name.len().saturating_sub(length)..];
    let ends_name = |end: &&&str| name_end(end.len()).eq_ignore_ascii_case(end.as_bytes());
    let ending = PASSWORD_NAMES.iter().chain(&KEY_NAMES).find(ends_name)?;
    let is_variable = !name_end(ending.len()).iter().any(u8::is_ascii_lowercase);

    let after_sign = text[sign + 1..].trim_start_matches(' ');
    let rest = after_sign.trim_start_matches(QUOTES);
    let is_attached = text[sign..].starts_with('=') && !text[sign + 1..].starts_with(' ');
    let quoted = quoted(after_sign);
    let value = match quoted {
        Some(value) => value,
        None if is_variable => word(rest, "\"'`").trim_end_matches([';', ',']),
        None => word(rest, "\"'`&;,"),
    };
    let start = text.len() - if quoted.is_some() { after_sign.len() - 1 } else { rest.len() };

    let is_credential = if !PASSWORD_NAMES.contains(ending) {
        !value.contains(' ') && (looks_like_key(value) || (is_variable && value.len() >= LONG_KEY))
    } else if is_attached || is_variable || quoted.is_some() {
        value.contains(char::is_alphanumeric) && !PLACEHOLDERS.iter().any(|word| value.eq_ignore_ascii_case(word))
    } else {
        // It may be prose, as in "the password: forgotten".
        is_mixed(value)
    };
    let end = start + value.len();
    if is_credential && !is_code(value) {
        return Some(Value { end, credential: Some(start..end) });
    }
    // A quoted value may hold a URL or a setting of its own.
    Some(Value { end: if quoted.is_some() { start } else { end }, credential: None })
}

/// What stands between the quotes that `text` starts with, if they close on that line.
fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let inside = &text[1..text.floor_char_boundary(LONGEST)];
    let (value, rest) = inside.split_at(inside.find([quote, '\n'])?);
    rest.starts_with(quote).then_some(value)
}

/// Up to a space, one of `ends`, or a script that puts no space between words.
fn word<'a>(text: &'a str, ends: &str) -> &'a str {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let is_end = |c: char| c.is_whitespace() || c.is_control() || c.len_utf8() > 2 || ends.contains(c);
    &text[..text.find(is_end).unwrap_or(text.len())]
}

fn looks_like_key(value: &str) -> bool {
    value.len() >= SHORTEST_KEY && is_mixed(value)
}

fn is_mixed(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// A variable, a placeholder, a mask or a call.
fn is_code(value: &str) -> bool {
    let is_call = value.contains('(') && value.trim_end_matches(['.', '?']).ends_with(['(', ')']);
    is_call || value.starts_with(['$', '[', '<', '{', ':', '=']) || value.ends_with('[') || value.contains("[masked")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        find(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn a_credential_is_told_by_what_stands_before_it() {
        for text in [
            "export AWS_SECRET_ACCESS_KEY=@; ls",
            "curl -H 'Authorization: Bearer @' 界",
            "psql postgres://bob:@%db.internal:5432/x",
            "{\"Password\": \"@\"}",
            "api-key = @\n",
        ] {
            assert_eq!(found(&text.replace('@', "Xk29fjq8Lw2p").replace('%', "@")), ["Xk29fjq8Lw2p"], "{text}");
        }
    }

    #[test]
    fn a_weak_or_odd_password_is_found_whole() {
        for (text, password) in [
            ("DB_PASSWORD=swordfish", "swordfish"),
            ("DB_PASS=a&b;c(9 next", "a&b;c(9"),
            ("POSTGRES_PASSWORD: example", "example"),
            ("--password=pässe", "pässe"),
            ("password = 'correct horse' ok", "correct horse"),
            ("wifi password: hunter2", "hunter2"),
        ] {
            assert_eq!(found(text), [password]);
        }
    }

    #[test]
    fn code_and_prose_pass() {
        for text in [
            "the password: forgotten, and token=$TOKEN_2026 or secret = sha256(salt)",
            "https://example.com:8443/a@b and ssh://git@example.com:22/x, a Bearer token, Token::Base64Url",
            "SORT_KEY=name MAX_TOKEN=4096 USE_PASSWORD=false DB_PASSWORD=... password=env[\"X\"]",
            "DB_PASSWORD=[masked credential 123456] postgres://app:[masked credential]@db",
        ] {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }
}
