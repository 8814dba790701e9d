//! A heading's words without what people put around them: `📋 **Tasks:** #work` is `tasks`.

/// Whether two titles are one, of which one is decorated. Two decorations may differ on purpose, as `#work` and `#home` do.
pub fn only_differs(one: &str, other: &str) -> bool {
    let words = bare(one);
    !words.is_empty() && words == bare(other) && (words == as_typed(one) || words == as_typed(other))
}

pub fn as_typed(title: &str) -> Vec<String> {
    title.split_whitespace().map(str::to_lowercase).collect()
}

/// `text` without the link or the bold marks around all of it.
pub fn unwrapped(mut text: &str) -> &str {
    loop {
        text = text.trim();
        let within = |(opening, closing): &(&str, &str)| {
            let inside = text.strip_prefix(opening)?.strip_suffix(closing)?;
            (!inside.contains(closing) && !inside.trim().is_empty()).then_some(inside)
        };
        match [("[[", "]]"), ("**", "**")].iter().find_map(within) {
            Some(inside) => text = inside,
            None => return text,
        }
    }
}

/// What follows `label` in a title, as people type it: `📁 Project: api`, `**Project: api**` or `**Project:** api`.
pub fn after_label<'a>(title: &'a str, label: &str) -> Option<&'a str> {
    let title = unwrapped(title.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric()));
    let bold = title.strip_prefix("**");
    let (start, rest) = bold.unwrap_or(title).split_at_checked(label.len())?;
    if !start.eq_ignore_ascii_case(label) {
        return None;
    }
    if bold.is_some() { rest.strip_prefix("**") } else { Some(rest) }
}

fn bare(title: &str) -> Vec<String> {
    let is_tag = |word: &&str| word.strip_prefix('#').is_some_and(|name| name.starts_with(char::is_alphabetic));
    // Other ASCII marks stay, because C, C# and C++ are three things.
    let is_decoration = |c: char| if c.is_ascii() { "*_=`[]: ".contains(c) } else { !c.is_alphanumeric() };
    let untagged = title.split_whitespace().filter(|word| !is_tag(word)).collect::<Vec<_>>().join(" ");
    as_typed(untagged.trim_matches(is_decoration))
}

/// Whether a line is wholly bold or ends in a colon, as one that leads into a list does.
pub fn looks_like_label(words: &str) -> bool {
    let unmarked = words.trim_end_matches(['*', '_']);
    unmarked.ends_with([':', '：'])
        || (unmarked.len() + 2 == words.len()
            && words.trim_start_matches(|c: char| !c.is_ascii() || c == ' ').starts_with(['*', '_']))
}

#[cfg(test)]
mod tests {
    use super::only_differs;

    #[test]
    fn decoration_is_no_other_heading() {
        for title in ["📋 Tasks", "**Tasks:**", "Tasks #work", "☑️ [[tasks]]", "==Tasks==："] {
            assert!(only_differs(title, "Tasks") && only_differs("Tasks", title), "{title}");
        }
        for (one, other) in
            [("C#", "C"), ("C++", "C"), ("Bug #12", "Bug"), ("A #work", "A #home"), ("✅", "❌"), ("~~A~~", "A")]
        {
            assert!(!only_differs(one, other), "{one}");
        }
    }
}
