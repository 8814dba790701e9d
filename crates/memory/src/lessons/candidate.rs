//! A line such as `- [RULE] Verify before announcing (severity: HIGH)`.

use std::fmt;

use schemars::JsonSchema;
use scratchpad_core::Outline;
use scratchpad_core::outline::LineKind;
use scratchpad_core::text::markdown::item;
use scratchpad_core::text::phrase::single_spaced;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Tag {
    Heuristic,
    Pattern,
    Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Candidate {
    pub tag: Tag,
    pub text: String,
    pub severity: Option<Severity>,
}

impl Candidate {
    fn parse(line: &str) -> Option<Self> {
        let (tag, rest) = tagged(line).or_else(|| labelled(line))?;
        let text = single_spaced(rest.trim_start_matches(['*', '`', ':']).trim_start_matches([' ', ':']));
        let (text, severity) =
            split_severity(&text).map_or((text.clone(), None), |(text, severity)| (text, Some(severity)));
        text.contains(char::is_alphanumeric).then_some(Self { tag, text, severity })
    }
}

/// The tag of a list item, and what follows it.
fn tagged(line: &str) -> Option<(Tag, &str)> {
    let (name, rest) = item::item_words(line)?.trim_start_matches(['*', '`']).strip_prefix('[')?.split_once(']')?;
    match name.trim().trim_end_matches(':').to_ascii_lowercase().as_str() {
        // `[rule](https://…)` is a link.
        _ if rest.starts_with('(') => None,
        "heuristic" => Some((Tag::Heuristic, rest)),
        "pattern" => Some((Tag::Pattern, rest)),
        "rule" => Some((Tag::Rule, rest)),
        _ => None,
    }
}

/// `Lesson: …`, in a list or not.
fn labelled(line: &str) -> Option<(Tag, &str)> {
    let (name, rest) = item::item_words(line).unwrap_or(line).split_once(':')?;
    let is_label = |label: &&str| name.trim().trim_matches('*').eq_ignore_ascii_case(label);
    ["lesson", "lesson learned"].iter().any(is_label).then_some((Tag::Heuristic, rest))
}

fn split_severity(text: &str) -> Option<(String, Severity)> {
    let start = text.to_ascii_lowercase().rfind("(severity")?;
    let (level, after) = text[start + "(severity".len()..].split_once(')')?;
    let severity = match level.trim_matches([' ', ':', '=']).to_ascii_lowercase().as_str() {
        "low" => Severity::Low,
        "med" | "medium" => Severity::Medium,
        "high" => Severity::High,
        "critical" => Severity::Critical,
        _ => return None,
    };
    Some((format!("{}{after}", text[..start].trim_end()).trim().into(), severity))
}

/// The candidates of a day, each with its line and that line's index. Code and comments have none.
pub fn find(text: &str) -> Vec<(usize, &str, Candidate)> {
    let lines =
        Outline::parse(text).lines().filter(|line| !matches!(line.kind, LineKind::Code { .. } | LineKind::Comment));
    lines.filter_map(|line| Some((line.index, line.text.trim(), Candidate::parse(line.text)?))).collect()
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_people_type_them() {
        for (line, severity) in [
            ("- [RULE] Verify first (severity: HIGH)", Some(Severity::High)),
            ("\t* [rule]: Verify  first (Severity:low)", Some(Severity::Low)),
            ("1. **[Rule]** Verify first", None),
            ("- [ ] [RULE]:Verify first", None),
        ] {
            assert_eq!(
                Candidate::parse(line),
                Some(Candidate { tag: Tag::Rule, text: "Verify first".into(), severity })
            );
        }
        let others = "- a mistake\n- [rule](https://example.com)\n- [RULE]\n- see [RULE] x\n```\n- [RULE] code\n```\n";
        assert_eq!(find(others), []);
    }
}
