//! Passwords and tokens of no known kind, told by what stands before them.
//!
//! That is a guess, so it refuses no write. It masks conversations, where people paste commands and settings.

use std::ops::Range;

use super::secrets;

/// How the name of a setting that holds a credential ends.
const NAMES: [&str; 7] = ["password", "passwd", "secret", "token", "apikey", "_key", "-key"];
const BEARER: &str = "Bearer ";
const SHORTEST: usize = 8;
/// No more is looked at after each sign, which keeps the time linear.
const LONGEST: usize = 4096;

/// `text` with credentials of known kinds masked, and likely ones too.
pub fn mask(text: &str) -> String {
    let text = secrets::mask(text);
    let mut masked = String::with_capacity(text.len());
    let (mut copied, mut looked_at) = (0, 0);
    for (at, _) in text.match_indices([':', '=', ' ']) {
        if at < looked_at {
            continue;
        }
        let Some(value) = value_after(&text, at) else { continue };
        looked_at = value.end;
        if let Some(password) = password_in(&text, at, value) {
            masked.extend([&text[copied..password.start], "[masked credential]"]);
            copied = password.end;
        }
    }
    masked + &text[copied..]
}

/// What may hold a credential after the sign at `at`: a URL's user and host, a bearer token or a setting's value.
fn value_after(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(at);
    let is_named = || {
        let name = before.trim_end_matches(['"', '\'']);
        let name = name.strip_suffix(' ').unwrap_or(name).as_bytes();
        NAMES.iter().any(|end| name[name.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes()))
    };
    let (value, ends) = match rest.as_bytes()[0] {
        b':' if rest.starts_with("://") => (&rest[3..], "/\"'`"),
        b' ' if text[..=at].ends_with(BEARER) => (&rest[1..], "\"'`"),
        b':' | b'=' if is_named() => (rest[1..].trim_start_matches([' ', '"', '\'']), "\"'`&;,"),
        _ => return None,
    };
    let is_inside = |byte: &u8| byte.is_ascii_graphic() && !ends.as_bytes().contains(byte);
    let start = text.len() - value.len();
    Some(start..start + value.bytes().take(LONGEST).take_while(is_inside).count())
}

fn password_in(text: &str, sign: usize, value: Range<usize>) -> Option<Range<usize>> {
    let found = &text[value.clone()];
    if text[sign..].starts_with("://") {
        let (user, password) = found.rsplit_once('@')?.0.split_once(':')?;
        let start = value.start + user.len() + 1;
        return (!password.is_empty()).then_some(start..start + password.len());
    }
    // Code and placeholders stand there more often than a credential does.
    let is_code = found.starts_with(['$', '[', '<', '{', ':', '=']) || found.contains('(');
    let is_mixed = found.contains(|c: char| c.is_ascii_digit()) && found.contains(|c: char| c.is_ascii_alphabetic());
    (found.len() >= SHORTEST && is_mixed && !is_code).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_told_by_what_stands_before_it() {
        for text in [
            "export AWS_SECRET_ACCESS_KEY=@; ls",
            "curl -H 'Authorization: Bearer @' 界",
            "psql postgres://bob:@%db.internal:5432/x",
            "{\"Password\": \"@\"}",
            "api-key = @\n",
        ] {
            let [given, masked] =
                ["Xk29fjq8Lw2p", "[masked credential]"].map(|it| text.replace('@', it).replace('%', "@"));
            assert_eq!(mask(&given), masked);
        }
    }

    #[test]
    fn code_and_prose_pass() {
        for text in [
            "the password: forgotten, and token=$TOKEN_2026 or secret = sha256(salt)",
            "https://example.com:8443/a@b and ssh://git@example.com:22/x, a Bearer token, Token::Base64Url",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
