//! Arguments that start with a hyphen, and yet are no options.

use std::convert::Infallible;
use std::ffi::OsString;

/// To clap, the note `- [ ] ship` is an option. Letting the text take any word would turn a mistyped or trailing
/// option into a note, so only the words that cannot be options are hidden behind a NUL, which no argument holds.
pub fn shield_notes(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.collect();
    // Nor is the range `-6..today` an option.
    let is_range = |text: &&str| {
        text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(".."))
    };
    if words.get(1).is_some_and(|first| first == "show" || first.to_string_lossy().starts_with('-')) {
        for word in &mut words {
            if let Some(range) = word.to_str().filter(is_range) {
                *word = format!("\0{range}").into();
            }
        }
    }
    if words.get(1).is_some_and(|command| ["add", "search", "done", "drop", "move"].iter().any(|name| command == name))
    {
        for word in &mut words {
            let Some(text) = word.to_str().filter(|text| text.starts_with('-')) else { continue };
            if text.split('=').next().is_some_and(|name| name.contains(char::is_whitespace)) {
                *word = format!("\0{text}").into();
            }
        }
    }
    words
}

pub fn unshield(word: &str) -> Result<String, Infallible> {
    Ok(word.trim_start_matches('\0').into())
}
