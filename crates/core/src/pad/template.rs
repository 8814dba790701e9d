//! The text that a new day starts from.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use chrono::NaiveTime;

use crate::calendar::day::Day;
use crate::calendar::moment;
use crate::files::text_file::TextFile;
use crate::text::markdown::blank;

/// Empty when there is no template.
#[derive(Debug, Default)]
pub struct Template(TextFile);

impl Template {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self(TextFile::read(path)?.unwrap_or_default()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.text().is_empty()
    }

    /// Fills in the placeholders of Obsidian's daily notes. Any other stays as it is.
    pub fn fill(&self, day: Day, file: &Path, time: NaiveTime) -> String {
        let value = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
            "date" => Some(day.to_string()),
            "time" => Some(time.format("%H:%M").to_string()),
            "title" => Some(file.file_stem()?.to_str()?.to_owned()),
            _ => {
                let pattern = moment::to_strftime(name.trim().strip_prefix("date:")?.trim()).ok()?;
                let mut date = String::new();
                write!(date, "{}", day.date().format(&pattern)).ok().map(|()| date)
            }
        };
        let mut pieces = self.0.text().split("{{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once("}}").and_then(|(name, rest)| Some((value(name)?, rest))) {
                Some((value, rest)) => filled.extend([value.as_str(), rest]),
                None => filled.extend(["{{", piece]),
            }
        }
        filled
    }

    /// Whether `text` says anything that the template did not.
    pub fn is_written_on(&self, text: &str, day: Day, file: &Path) -> bool {
        let mut content = blank::content_lines(text).map(str::trim).peekable();
        if content.peek().is_none() || self.0.text().is_empty() {
            return content.next().is_some();
        }
        // We do not know the time at which the day was made, but it fills in only what differs between two times.
        let [early, late] = [(0, 0), (11, 11)]
            .map(|(hour, minute)| self.fill(day, file, NaiveTime::from_hms_opt(hour, minute, 0).unwrap_or_default()));
        let (fixed, timed): (Vec<_>, Vec<_>) =
            early.lines().map(str::trim).zip(late.lines().map(str::trim)).partition(|(early, late)| early == late);
        let fixed: HashSet<&str> = fixed.into_iter().map(|(line, _)| line).collect();
        let differs_only_in_time = |line: &str, (early, late): (&str, &str)| {
            let mut columns = line.bytes().zip(early.bytes().zip(late.bytes()));
            line.len() == early.len() && columns.all(|(byte, (a, b))| byte == a || (a != b && byte.is_ascii_digit()))
        };
        content.any(|line| !fixed.contains(line) && !timed.iter().any(|&pair| differs_only_in_time(line, pair)))
    }

    pub fn ensure_decoded(&self, path: &Path) -> Result<()> {
        self.0.ensure_decoded(path)
    }
}
