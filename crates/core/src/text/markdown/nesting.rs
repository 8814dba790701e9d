//! Logseq's outline, in which what belongs to a heading may be indented under it.

use super::{blocks, decoration, heading, item};
use crate::text::lines;

/// `content` as blocks that are children of another. The list under a label such as `Next steps:` becomes its children.
pub fn nested(content: &str, indent: &str) -> String {
    let outdented = outdented(content);
    let content = outdented.as_deref().unwrap_or(content);
    let literal = blocks::literal_ranges(content);
    let mut nested = String::new();
    // Whether we gave the present block its list marker, and whether a line of text would go on with it.
    let (mut is_wrapped, mut goes_on) = (false, false);
    let (mut follows_label, mut is_under_label) = (false, false);
    for (start, line) in lines::with_offsets(content) {
        if line.trim().is_empty() {
            is_under_label = false;
            nested.push_str(line);
            goes_on = false;
            continue;
        }
        let is_in_code = start > 0 && blocks::covers(&literal, start) && blocks::covers(&literal, start - 1);
        let (is_item, is_heading) = (item::item_text(line).is_some(), heading::atx(line).is_some());
        let is_label = !is_item && !is_heading && decoration::looks_like_label(line.trim());
        let starts_block = margin(line).is_empty() && !is_in_code && (is_item || is_heading || is_label || !goes_on);
        if starts_block {
            is_under_label = is_item && (follows_label || is_under_label);
            follows_label = is_label;
            (is_wrapped, goes_on) = (!is_item, !is_item && !is_heading);
        }
        let marker = match (is_wrapped, starts_block) {
            (false, _) => "",
            (true, true) => "- ",
            (true, false) => "  ",
        };
        nested.extend([indent, if is_under_label { "\t" } else { "" }, marker, line]);
    }
    nested
}

/// `children` at the margin, if [`nested`] would give them back as they are.
pub fn outdented(children: &str) -> Option<String> {
    let indent = margin(children.lines().find(|line| !line.trim().is_empty())?);
    let at_margin = |line| match str::strip_prefix(line, indent) {
        _ if line.trim().is_empty() => Some(line),
        rest => rest.filter(|rest| !margin(rest).is_empty() || item::item_text(rest).is_some()),
    };
    children.split_inclusive('\n').map(at_margin).collect()
}

pub fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_blocks() {
        for (content, expected) in [
            ("ok\n**Next**\n\n- a\n  - b\n\n- c\n", "\t- ok\n\t- **Next**\n\n\t\t- a\n\t\t  - b\n\n\t- c\n"),
            ("- a\n  - b\n", "\t- a\n\t  - b\n"),
            ("\t- a\n\t  id:: 1\n", "\t- a\n\t  id:: 1\n"),
            (
                "### Log\nran\nwell\n\n```\n- x\n\ny\n```\n",
                "\t- ### Log\n\t- ran\n\t  well\n\n\t- ```\n\t  - x\n\n\t  y\n\t  ```\n",
            ),
        ] {
            assert_eq!(nested(content, "\t"), expected);
        }
    }
}
