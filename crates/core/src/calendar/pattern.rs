//! A strftime pattern that gives each day a file name, and reads it back.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::format::Parsed;

use super::day::Day;
use super::name_format::NameFormat;

const DEFAULT: &str = "%Y-%m-%d.md";
const ISO_BYTES: usize = "2026-05-04".len();

/// The `filename` setting.
#[derive(Clone, Debug)]
pub struct NamePattern {
    pattern: String,
    folders: Vec<NameFormat>,
    /// The file's name without its extension.
    stem: NameFormat,
    /// With its dot; empty if there is none.
    extension: String,
}

impl Default for NamePattern {
    fn default() -> Self {
        Self { pattern: DEFAULT.into(), folders: Vec::new(), stem: NameFormat::iso(), extension: ".md".into() }
    }
}

impl NamePattern {
    pub fn new(pattern: &str) -> Result<Self> {
        // `components` passes over an empty name and a `.`, under which no day would ever be listed.
        let is_name = |level: &str| !["", "."].contains(&level) && !level.contains('\0');
        let stays_inside = Path::new(pattern).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside && pattern.split('/').all(is_name), "{pattern:?} must be a path inside the pad folder");
        let is_extension = |&dot: &usize| pattern[dot + 1..].chars().all(char::is_alphanumeric);
        let (path, extension) = pattern.split_at(pattern.rfind('.').filter(is_extension).unwrap_or(pattern.len()));
        let levels: Option<Vec<_>> = path.split('/').map(NameFormat::new).collect();
        let mut folders = levels.unwrap_or_default();
        let stem = folders.pop().with_context(|| format!("{pattern:?} is not a strftime pattern"))?;
        let checked = Self { pattern: pattern.into(), folders, stem, extension: extension.into() };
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
        // The hook asks for every day of the pad.
        if self.is_default() {
            return format!("{day}.md").into();
        }
        let file = self.stem.spell(day).map(|stem| stem + &self.extension);
        self.folders.iter().filter_map(|folder| folder.spell(day)).chain(file).collect()
    }

    /// Whether the day's file name reads back as that day. With `%y`, 1926's does not.
    pub fn is_unique(&self, day: Day) -> bool {
        let mut fields = Parsed::new();
        let reads_back = |level: &NameFormat| {
            level.spell(day).is_some_and(|name| !name.contains('/') && level.read(&name, &mut fields) == Some(""))
        };
        self.folders.iter().chain([&self.stem]).all(reads_back) && fields.to_naive_date() == Ok(day.date())
    }

    pub fn is_default(&self) -> bool {
        self.pattern == DEFAULT
    }

    /// How many folders lie between the pad folder and a day's file.
    pub fn folder_count(&self) -> usize {
        self.folders.len()
    }

    /// `from_folders` with what the folder `name` adds to the date, if the pattern has such a folder at `depth`.
    pub fn read_folder(&self, depth: usize, name: &str, from_folders: &Parsed) -> Option<Parsed> {
        let mut fields = from_folders.clone();
        self.folders[depth].read(name, &mut fields)?.is_empty().then_some(fields)
    }

    /// The day whose own file in `dir` has this name.
    pub fn day_of(&self, dir: &Path, file_name: &str, from_folders: &Parsed) -> Option<Day> {
        let stem = file_name.strip_suffix(&self.extension)?;
        let day = self.day_at_start(stem, from_folders)?;
        // Reading passes over some tokens, such as a week's number, so a folder with one may be another day's.
        let is_in_place = || {
            !self.folders.iter().any(NameFormat::has_braces) || dir.join(file_name).ends_with(self.relative_path(day))
        };
        (self.stem.spell(day)? == stem && is_in_place()).then_some(day)
    }

    /// The day that a file is named after, as `2026-05-04 (1).md` and `2026-05-04-importer.md` are.
    pub fn day_named_by(&self, file_name: &str, from_folders: &Parsed) -> Option<Day> {
        let stem = file_name.strip_suffix(&self.extension)?;
        let starts_with = |date: &str| stem.strip_prefix(date).is_some_and(|rest| !rest.starts_with(char::is_numeric));
        let as_days_are = self.day_at_start(stem, from_folders);
        let as_days_are = as_days_are.filter(|&day| self.stem.spell(day).is_some_and(|date| starts_with(&date)));
        as_days_are.or_else(|| stem.get(..ISO_BYTES).filter(|date| starts_with(date)).and_then(Day::from_iso))
    }

    fn day_at_start(&self, stem: &str, from_folders: &Parsed) -> Option<Day> {
        let mut fields = from_folders.clone();
        self.stem.read(stem, &mut fields)?;
        Day::new(fields.to_naive_date().ok()?)
    }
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
            ("%d.%m.%Y", "04.05.2026"),
            ("%B %{Do}, %Y %%{x}.md", "May 4th, 2026 %{x}.md"),
            ("%Y/%{gggg}-W%{ww}/%F %{dd}.md", "2026/2026-W19/2026-05-04 Mo.md"),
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
