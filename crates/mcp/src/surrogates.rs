//! Half of an emoji, as a JavaScript host sends it when a string was cut there.
//!
//! To serde_json it is a syntax error, which would cost the whole call.

/// Puts U+FFFD in the place of each.
pub fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while let Some(&byte) = json.get(at) {
        at += match escaped_unit(&json[at..]) {
            Some(0xd800..=0xdbff) if matches!(escaped_unit(&json[at + 6..]), Some(0xdc00..=0xdfff)) => 12,
            Some(0xd800..=0xdfff) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ if byte == b'\\' => 2,
            _ => 1,
        };
    }
}

/// The UTF-16 code unit of the `\uXXXX` that `json` starts with.
fn escaped_unit(json: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(json.strip_prefix(br"\u")?.get(..4)?).ok()?, 16).ok()
}
