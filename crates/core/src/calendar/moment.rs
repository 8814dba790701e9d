//! Moment.js date formats, which Obsidian uses for file names and in templates.

use anyhow::{Context, Result, bail};

const TOKENS: [(&str, &str); 17] = [
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("DDDD", "%j"),
    ("DD", "%d"),
    ("D", "%-d"),
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("GGGG", "%G"),
    ("WW", "%V"),
    ("W", "%-V"),
    ("E", "%u"),
    ("d", "%w"),
    ("Q", "%q"),
];

/// Letters that Moment gives a meaning; any other is a literal.
const RESERVED: &str = "YyMDdGgWwEeQoHhkmsSAaXxZzLlN";

pub fn to_strftime(format: &str) -> Result<String> {
    let mut pattern = String::new();
    let mut rest = format;
    while let Some(first) = rest.chars().next() {
        if first == '[' {
            let (literal, after) = rest[1..].split_once(']').context("a [ in the date format is never closed")?;
            pattern.push_str(&literal.replace('%', "%%"));
            rest = after;
            continue;
        }
        let (run, after) = rest.split_at(rest.len() - rest.trim_start_matches(first).len());
        match TOKENS.iter().find(|(token, _)| *token == run) {
            Some((_, directive)) if !after.starts_with('o') => pattern.push_str(directive),
            Some(_) => bail!("\"{run}o\" in the date format {format:?} has no strftime form"),
            None if RESERVED.contains(first) => bail!("{run:?} in the date format {format:?} has no strftime form"),
            None => pattern.push_str(&run.replace('%', "%%")),
        }
        rest = after;
    }
    Ok(pattern)
}

#[cfg(test)]
mod tests {
    use super::to_strftime;

    #[test]
    fn translates_or_names_the_token() {
        assert_eq!(to_strftime("YYYY/MM-MMMM/YYYYMMDD ddd").unwrap(), "%Y/%m-%B/%Y%m%d %a");
        assert_eq!(to_strftime("[Day 100%] YYYY年M月D日").unwrap(), "Day 100%% %Y年%-m月%-d日");
        assert!(to_strftime("MMM Do, YYYY").unwrap_err().to_string().starts_with("\"Do\""));
        assert!(to_strftime("YYYY-ww").unwrap_err().to_string().starts_with("\"ww\""));
    }
}
