//! A text as the tree that a merge works on: each line under its heading, label, parent item or table header.

use std::collections::{HashMap, HashSet};

use crate::outline::{LineKind, Outline};
use crate::scope::{GENERAL, Project};
use crate::text::lines;
use crate::text::markdown::item::{self, Task};
use crate::text::markdown::{blocks, children, decoration, heading};

/// Deeper indentation is taken as this deep, which bounds the recursion.
const DEEPEST: usize = 64;

/// A line with all that stands under it. A code fence or `<details>` counts as one line, so that it is never thinned out.
#[derive(Clone, Default)]
pub struct Node {
    /// The blank lines before it. `None` if it directly follows its parent.
    pub gap: Option<String>,
    /// Ends in a newline.
    pub text: String,
    /// What it is known by: the same after a tick, or with another indent.
    pub key: String,
    pub kind: Kind,
    /// In Logseq's outline, a project's lines are indented by this. `children` are stored without it.
    pub indent: String,
    pub children: Vec<Node>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Line,
    /// A `# Title` that opens the day. It has no children: a side without the title still has the same sections.
    Title,
    /// The three kinds of heading, each with its level.
    Project(usize),
    General(usize),
    Heading(usize),
}

/// A node holds all that follows it and has a greater rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Heading(usize),
    /// Such as `Staging:` or `**Decisions**`.
    Label,
    Indent(usize),
    TableRow,
}

impl Node {
    /// Its level, if it is a heading.
    pub fn level(&self) -> Option<usize> {
        match self.kind {
            Kind::Line | Kind::Title => None,
            Kind::Project(level) | Kind::General(level) | Kind::Heading(level) => Some(level),
        }
    }

    pub fn is_closed_task(&self) -> bool {
        Task::parse(&self.text).is_some_and(|task| !task.is_open)
    }

    fn is_label(&self) -> bool {
        let is_paragraph = item::indent(&self.text) == 0 && item::item_text(&self.text).is_none();
        self.kind == Kind::Line && is_paragraph && decoration::looks_like_label(self.text.trim_end())
    }

    fn line(text: &str) -> Self {
        let key = match Task::parse(text) {
            Some(task) => format!("[ ] {}", task.key()),
            None => text.trim().to_owned(),
        };
        Self { text: text.into(), key, ..Self::default() }
    }
}

/// `text` has no frontmatter.
pub fn parse(text: &str) -> Vec<Node> {
    parse_part(&lines::tidy(text), true)
}

fn parse_part(text: &str, is_whole_day: bool) -> Vec<Node> {
    let outline = Outline::parse(text);
    let mut long_nodes = long_nodes(&outline, is_whole_day);
    let under_labels: HashSet<usize> =
        outline.lines().filter(|line| line.lead_in.is_some()).map(|line| line.start).collect();
    let (mut roots, mut open) = (Vec::new(), Vec::<(Rank, Node)>::new());
    let mut taken = 0;
    for (start, line) in lines::with_offsets(text) {
        if start < taken || line.trim().is_empty() {
            continue;
        }
        let mut node = long_nodes.remove(&start).unwrap_or_else(|| Node::line(line));
        let gap = &text[taken..start];
        let follows_row = gap.is_empty() && open.last().is_some_and(|(_, last)| last.text.starts_with('|'));
        let rank = match node.level() {
            Some(level) => Rank::Heading(level),
            None if follows_row && line.starts_with('|') => Rank::TableRow,
            None if node.is_label() && !under_labels.contains(&start) => Rank::Label,
            None => Rank::Indent(item::indent(line).min(DEEPEST)),
        };
        if rank == Rank::Indent(0) && !under_labels.contains(&start) {
            close(&mut open, &mut roots, Rank::Label);
        }
        close(&mut open, &mut roots, rank);
        let siblings = open.last().map_or(&roots, |(_, parent)| &parent.children);
        if !(gap.is_empty() && siblings.is_empty()) {
            node.gap = Some(gap.into());
        }
        taken = start + node.text.len();
        let has_indented_lines = !node.indent.is_empty();
        if has_indented_lines {
            let body = indented_lines(&text[taken..]);
            node.children = parse_part(&children::outdented(body, &node.indent), false);
            taken += body.len();
        }
        open.push((rank, node));
        // What follows those at the margin is outside the project.
        if has_indented_lines {
            close(&mut open, &mut roots, rank);
        }
    }
    close(&mut open, &mut roots, Rank::Heading(0));
    roots
}

/// The headings, fences and `<details>`, by the offset at which each starts.
fn long_nodes(outline: &Outline, is_whole_day: bool) -> HashMap<usize, Node> {
    let (text, mut nodes) = (outline.text(), HashMap::new());
    for heading in outline.headings().iter().filter(|heading| !heading.is_nested) {
        let (level, start, title) = (heading.level, heading.range.start, outline.title(heading));
        let (kind, name) = match Project::headed(title) {
            Some(project) => (Kind::Project(level), project.title()),
            None if title.eq_ignore_ascii_case(GENERAL) => (Kind::General(level), GENERAL.into()),
            None if is_whole_day && outline.is_day_title(heading) => (Kind::Title, title.into()),
            None => (Kind::Heading(level), title.into()),
        };
        let key = heading::line(level, &name.to_lowercase());
        let mut node = Node { text: text[heading.range.clone()].into(), key, kind, ..Node::default() };
        if is_whole_day && kind == Kind::Project(level) {
            node.indent = heading.child_indent.as_deref().unwrap_or_default().into();
        }
        nodes.insert(start, node);
    }
    for fence in blocks::closed_fences(text) {
        nodes.insert(fence.start, Node::line(&text[fence]));
    }
    let mut opening = None;
    for line in outline.lines() {
        match (line.kind, opening) {
            (LineKind::Heading, _) => opening = None,
            (LineKind::Note, None) if line.text.starts_with("<details") && !line.text.contains("</details>") => {
                opening = Some(line.start)
            }
            (LineKind::Note, Some(start)) if line.text == "</details>" => {
                let row = text[line.start..].split_inclusive('\n').next().unwrap_or_default();
                nodes.insert(start, Node::line(&text[start..line.start + row.len()]));
                opening = None;
            }
            _ => {}
        }
    }
    nodes
}

/// Hands each open node of this rank or a greater one to its parent.
fn close(open: &mut Vec<(Rank, Node)>, roots: &mut Vec<Node>, rank: Rank) {
    while let Some((_, node)) = open.pop_if(|(own, _)| *own >= rank) {
        match open.last_mut() {
            Some((_, parent)) => parent.children.push(node),
            None => roots.push(node),
        }
    }
}

/// Those with which `text` starts.
fn indented_lines(text: &str) -> &str {
    let indented = text.split_inclusive('\n').take_while(|line| line.starts_with(char::is_whitespace));
    let end = indented.map(str::len).sum();
    &text[..lines::filled(&text[..end]).end]
}

pub fn render(nodes: &[Node]) -> String {
    let mut text = String::new();
    for (index, node) in nodes.iter().enumerate() {
        let is_table = node.text.starts_with('|') && !node.children.is_empty();
        let is_plain_heading = node.level().is_some() && !node.text.starts_with("- ");
        // Without a blank line, it would join the list of the label before it.
        let follows_list = index > 0 && nodes[index - 1].is_label() && !nodes[index - 1].children.is_empty();
        let needs_gap = follows_list && node.level().is_none() && item::item_text(&node.text).is_some();
        match &node.gap {
            _ if needs_gap && node.gap.as_deref().unwrap_or_default().is_empty() => text.push('\n'),
            Some(gap) => text.push_str(gap),
            None if index > 0 && (is_table || is_plain_heading) => text.push('\n'),
            None => {}
        }
        text.push_str(&node.text);
        match node.indent.as_str() {
            "" => text.push_str(&render(&node.children)),
            indent => text.push_str(&children::indented(&render(&node.children), indent)),
        }
    }
    text
}

/// Reorders siblings where, once rendered, one would stand under another.
pub fn arrange(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_by_key(|node| node.kind != Kind::Title);
    let is_heading: Vec<bool> = nodes.iter().map(|node| node.level().is_some()).collect();
    let (mut headings, lines): (Vec<Node>, Vec<Node>) = nodes.into_iter().partition(|node| node.level().is_some());

    // General goes behind the last project, so that a line added at the end of the day is in no project.
    let general = headings.iter().rposition(|node| matches!(node.kind, Kind::General(_)));
    let project = headings.iter().rposition(|node| matches!(node.kind, Kind::Project(_)));
    if let (Some(general), Some(project)) = (general, project)
        && general < project
    {
        headings[general..=project].rotate_left(1);
    }
    // After `## A`, a `### B` would be part of A.
    headings.sort_by_key(|node| std::cmp::Reverse(node.level()));

    // A line goes before the headings. Only a project whose own lines are indented may stand before it.
    let (mut headings, mut lines) = (headings.into_iter(), lines.into_iter());
    let (mut arranged, mut waiting) = (Vec::new(), Vec::new());
    for is_heading in is_heading {
        if !is_heading {
            arranged.extend(lines.next());
        } else if let Some(heading) = headings.next() {
            // Logseq saves a file's first heading without a list marker.
            let is_block = heading.text.starts_with("- ") || (arranged.is_empty() && waiting.is_empty());
            let ends_itself = is_block && !heading.indent.is_empty() && !heading.children.is_empty();
            waiting.push(heading);
            if ends_itself {
                arranged.append(&mut waiting);
            }
        }
    }
    arranged.append(&mut waiting);
    arranged
}
