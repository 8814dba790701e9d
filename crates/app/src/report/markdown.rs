//! A report as markdown that is fit to paste into a chat.

use std::cmp::Reverse;
use std::fmt;

use scratchpad_core::Day;
use scratchpad_core::tasks::line::LABEL_CHARS;
use scratchpad_core::text::phrase::{count, excerpt};

use super::{Report, ReportLine, Section};

/// Of a project's "Worked on". Tasks and decisions are never cut.
const MOST_NOTES: usize = 8;
const LINE_CHARS: usize = 400;

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if self.since < self.until { format!("{} to ", self.since.with_weekday()) } else { String::new() };
        writeln!(formatter, "# {start}{}", self.until.with_weekday())?;
        let has_projects = self.projects.iter().any(|section| section.project.is_some());
        for section in &self.projects {
            if has_projects {
                writeln!(formatter, "\n## {}", section.project.as_ref().map_or("General", |project| project.name()))?;
            }
            self.section(section, formatter)?;
        }
        if self.projects.is_empty() {
            writeln!(formatter, "\nNothing to report.")?;
        }
        Ok(())
    }
}

impl Report {
    /// What the markdown leaves out, and how to get it. This is for the sender, and no part of what is sent.
    pub fn omissions(&self) -> Vec<String> {
        let omitted = [
            (self.notes_left_out(), "more note", "--json has all"),
            (self.older_open, "older open item", "`scratchpad open --all` lists all"),
        ];
        let omitted = omitted.into_iter().filter(|(number, ..)| *number > 0);
        omitted.map(|(number, noun, how)| format!("Left out: {}; {how}.", count(number, noun))).collect()
    }

    /// How many lines of "Worked on" the markdown has no room for.
    pub fn notes_left_out(&self) -> usize {
        self.projects.iter().map(|section| section.worked_on.len() - shortlist(&section.worked_on).len()).sum()
    }

    fn section(&self, section: &Section, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let happened = |line: &ReportLine| match self.since < self.until {
            true => format!("{}: {}", self.name(line.date), words(line)),
            false => words(line),
        };
        let open = |line: &ReportLine| match line.date < self.since {
            true => format!("{}, since {}", words(line), self.name(line.date)),
            false => words(line),
        };
        let coming = |line: &ReportLine| format!("{}: {}", line.date.date().format("%a %b %-d"), words(line));
        let parts: [(&str, Vec<String>); 5] = [
            ("Done", section.done.iter().map(happened).collect()),
            ("Decided", section.decided.iter().map(happened).collect()),
            ("Worked on", shortlist(&section.worked_on).into_iter().map(happened).collect()),
            ("Open", section.open.iter().map(open).collect()),
            ("Coming up", section.coming_up.iter().map(coming).collect()),
        ];
        for (label, lines) in parts.iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(formatter, "\n**{label}**")?;
            lines.iter().try_for_each(|line| writeln!(formatter, "- {line}"))?;
        }
        Ok(())
    }

    /// A past day, as shortly as it can be told from the others. No "today": the report may be read tomorrow.
    fn name(&self, day: Day) -> String {
        let pattern = match self.until.days_since(day) {
            ..7 => "%a",
            7..300 => "%b %-d",
            _ => "%Y-%m-%d",
        };
        day.date().format(pattern).to_string()
    }
}

fn words(line: &ReportLine) -> String {
    let text = excerpt(&line.text, LINE_CHARS);
    match line.subject.as_deref().map(|subject| subject.trim_end_matches(':')) {
        Some(subject) if !text.to_lowercase().contains(&subject.to_lowercase()) => {
            format!("{} › {text}", excerpt(subject, LABEL_CHARS))
        }
        _ => text,
    }
}

/// The notes that stay, in order. They are picked evenly from all days, from the end of each: that says how things stand.
fn shortlist(lines: &[ReportLine]) -> Vec<&ReportLine> {
    let mut ranked = Vec::new();
    for day in lines.chunk_by(|a, b| a.date == b.date) {
        let first = ranked.len();
        let mut later_notes = 0;
        for (index, line) in day.iter().enumerate().rev() {
            ranked.push((line.is_minor, later_notes, Reverse(first + index)));
            later_notes += usize::from(!line.is_minor);
        }
    }
    ranked.sort_unstable();
    let mut kept: Vec<usize> = ranked.into_iter().take(MOST_NOTES).map(|(.., Reverse(index))| index).collect();
    kept.sort_unstable();
    kept.into_iter().map(|index| &lines[index]).collect()
}
