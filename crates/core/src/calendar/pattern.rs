//! A strftime pattern that gives each day a file name, and reads it back.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use chrono::format::{Item, Parsed, StrftimeItems, parse};

use super::day::Day;

const DEFAULT: &str = "%Y-%m-%d.md";

/// The `filename` setting.
#[derive(Clone, Debug)]
pub struct NamePattern {
    pattern: String,
    /// The pattern of each folder, then of the file.
    levels: Vec<Vec<Item<'static>>>,
}

impl Default for NamePattern {
    fn default() -> Self {
        Self { pattern: DEFAULT.into(), levels: vec![StrftimeItems::new(DEFAULT).collect()] }
    }
}

impl NamePattern {
    pub fn new(pattern: &str) -> Result<Self> {
        // `components` passes over an empty name and a `.`, under which no day would ever be listed.
        let is_name = |level: &str| !["", "."].contains(&level) && !level.contains('\0');
        let stays_inside = Path::new(pattern).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside && pattern.split('/').all(is_name), "{pattern:?} must be a path inside the pad folder");
        let levels = pattern.split('/').map(|level| StrftimeItems::new(level).parse_to_owned());
        let levels = levels.collect::<Result<_, _>>().map_err(|_| anyhow!("{pattern:?} is not a strftime pattern"))?;
        let checked = Self { pattern: pattern.into(), levels };
        // The first two collide under "%Y%-m%-d"; the last lies in the next year's first week.
        let samples = ["2026-01-11", "2026-11-01", "2025-12-29"].map(Day::from_iso);
        ensure!(
            samples.into_iter().flatten().all(|day| checked.is_unique(day)),
            "{pattern:?} must name exactly one day: give year, month and day, and no time, as in {DEFAULT:?}"
        );
        Ok(checked)
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    /// The day's path inside the pad folder.
    pub fn relative_path(&self, day: Day) -> PathBuf {
        self.levels.iter().filter_map(|level| format_name(level, day)).collect()
    }

    /// Whether the day's file name reads back as that day. With `%y`, 1926's does not.
    pub fn is_unique(&self, day: Day) -> bool {
        let mut fields = Parsed::new();
        let mut reads_back = |level: &Vec<Item>| {
            format_name(level, day)
                .is_some_and(|name| !name.contains('/') && parse(&mut fields, &name, level.iter()).is_ok())
        };
        self.levels.iter().all(&mut reads_back) && fields.to_naive_date() == Ok(day.date())
    }

    pub fn is_default(&self) -> bool {
        self.pattern == DEFAULT
    }

    /// How many folders lie between the pad folder and a day's file.
    pub fn folder_count(&self) -> usize {
        self.levels.len() - 1
    }

    /// `from_folders` with what the folder `name` adds to the date, if the pattern has such a folder at `depth`.
    pub fn read_folder(&self, depth: usize, name: &str, from_folders: &Parsed) -> Option<Parsed> {
        let mut fields = from_folders.clone();
        parse(&mut fields, name, self.levels[depth].iter()).ok()?;
        Some(fields)
    }

    pub fn day_of(&self, file_name: &str, from_folders: &Parsed) -> Option<Day> {
        let level = self.levels.last()?;
        let mut fields = from_folders.clone();
        parse(&mut fields, file_name, level.iter()).ok()?;
        let day = Day::new(fields.to_naive_date().ok()?)?;
        (format_name(level, day)? == file_name).then_some(day)
    }
}

fn format_name(level: &[Item], day: Day) -> Option<String> {
    let mut name = String::new();
    write!(name, "{}", day.date().format_with_items(level.iter())).ok()?;
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_that_name_one_day() {
        let day = Day::from_iso("2026-05-04").unwrap();
        for (pattern, path) in [
            ("%Y/%m/%Y-%m-%d.md", "2026/05/2026-05-04.md"),
            ("%Y_%m_%d.md", "2026_05_04.md"),
            ("%Y%m%d.md", "20260504.md"),
            ("Daily/%Y/%B/%-d %A.md", "Daily/2026/May/4 Monday.md"),
        ] {
            assert_eq!(NamePattern::new(pattern).unwrap().relative_path(day), Path::new(path));
        }
    }

    #[test]
    fn patterns_that_do_not() {
        for pattern in
            ["", "a.md", "%m-%d.md", "%Y-%m.md", "../%F.md", "/%F.md", "%F-%H.md", "%Q", "%Y%-m%-d.md", "%F/", "%D.md"]
        {
            assert!(NamePattern::new(pattern).is_err(), "{pattern}");
        }
        for pattern in ["%Y/./%F.md", "%F/.", "%F\0.md"] {
            assert!(NamePattern::new(pattern).unwrap_err().to_string().contains("must be a path"), "{pattern}");
        }
    }
}
