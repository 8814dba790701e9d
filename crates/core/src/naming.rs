//! Which file holds which day.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use chrono::format::{Item, Parsed, StrftimeItems, parse};

use crate::{Day, disk};

const DEFAULT: &str = "%Y-%m-%d.md";

/// The `filename` setting.
#[derive(Clone, Debug)]
pub struct Naming {
    pattern: String,
    /// The pattern of each folder, then of the file.
    levels: Vec<Vec<Item<'static>>>,
}

/// What a pad folder holds.
#[derive(Debug, Default)]
pub struct Listing {
    pub days: Vec<Day>,
    /// The copies that a sync tool left beside a day.
    pub conflict_copies: Vec<(Day, PathBuf)>,
}

impl Default for Naming {
    fn default() -> Self {
        Self { pattern: DEFAULT.into(), levels: vec![StrftimeItems::new(DEFAULT).collect()] }
    }
}

impl Naming {
    pub fn new(pattern: &str) -> Result<Self> {
        // `components` passes over an empty name and a `.`, under which no day would ever be listed.
        let is_name = |level: &str| !["", "."].contains(&level) && !level.contains('\0');
        let stays_inside = Path::new(pattern).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside && pattern.split('/').all(is_name), "{pattern:?} must be a path inside the pad folder");
        let levels = pattern.split('/').map(|level| StrftimeItems::new(level).parse_to_owned());
        let levels = levels.collect::<Result<_, _>>().map_err(|_| anyhow!("{pattern:?} is not a strftime pattern"))?;
        let naming = Self { pattern: pattern.into(), levels };
        // The first two collide under "%Y%-m%-d"; the last lies in the next year's first week.
        let samples = ["2026-01-11", "2026-11-01", "2025-12-29"].map(Day::from_iso);
        ensure!(
            samples.into_iter().flatten().all(|day| naming.is_unique(day)),
            "{pattern:?} must name exactly one day: give year, month and day, and no time, as in {DEFAULT:?}"
        );
        Ok(naming)
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    /// The day's path inside the pad folder.
    pub fn relative_path(&self, day: Day) -> PathBuf {
        self.levels.iter().filter_map(|level| spell(level, day)).collect()
    }

    /// Whether the day's file name reads back as that day. With `%y`, 1926's does not.
    pub fn is_unique(&self, day: Day) -> bool {
        let mut fields = Parsed::new();
        let mut reads_back = |level: &Vec<Item>| {
            spell(level, day).is_some_and(|name| !name.contains('/') && parse(&mut fields, &name, level.iter()).is_ok())
        };
        self.levels.iter().all(&mut reads_back) && fields.to_naive_date() == Ok(day.date())
    }

    /// Oldest first.
    pub fn list(&self, dir: &Path) -> Result<Listing> {
        let mut listing = self.scan(dir, usize::MAX)?;
        listing.days.sort_unstable();
        listing.days.dedup();
        Ok(listing)
    }

    /// The days in no order, stopping once `limit` are found.
    pub fn scan(&self, dir: &Path, limit: usize) -> Result<Listing> {
        let mut listing = Listing::default();
        self.walk(dir, 0, &Parsed::new(), limit, &mut listing)?;
        listing.conflict_copies.sort();
        Ok(listing)
    }

    fn walk(&self, dir: &Path, depth: usize, fields: &Parsed, limit: usize, listing: &mut Listing) -> Result<()> {
        let is_default = self.pattern == DEFAULT;
        disk::visit_names(dir, |name| {
            // The hook meets every name in the folder, so the usual ones skip decoding and the general parser.
            if is_default && let Some(day) = name.as_encoded_bytes().strip_suffix(b".md").and_then(Day::from_iso_bytes)
            {
                listing.days.push(day);
                return Ok(listing.days.len() < limit);
            }
            let Some(name) = name.to_str() else { return Ok(true) };
            if depth + 1 < self.levels.len() {
                let mut fields = fields.clone();
                if parse(&mut fields, name, self.levels[depth].iter()).is_ok() && !dir.join(name).is_file() {
                    self.walk(&dir.join(name), depth + 1, &fields, limit, listing)?;
                }
            } else if let Some(day) = self.day_of(name, fields) {
                listing.days.push(day);
            } else if let Some(day) = original_name(name).and_then(|name| self.day_of(&name, fields)) {
                listing.conflict_copies.push((day, dir.join(name)));
            }
            Ok(listing.days.len() < limit)
        })
    }

    fn day_of(&self, file_name: &str, from_folders: &Parsed) -> Option<Day> {
        let level = self.levels.last()?;
        let mut fields = from_folders.clone();
        parse(&mut fields, file_name, level.iter()).ok()?;
        let day = Day::new(fields.to_naive_date().ok()?)?;
        (spell(level, day)? == file_name).then_some(day)
    }
}

fn spell(level: &[Item], day: Day) -> Option<String> {
    let mut name = String::new();
    write!(name, "{}", day.date().format_with_items(level.iter())).ok()?;
    Some(name)
}

/// The name of the file that `name` is a conflict copy of, as Syncthing, Dropbox or Nextcloud spell one.
pub fn original_name(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let end = stem.find(".sync-conflict-").or_else(|| {
        let words = stem.to_ascii_lowercase().find("conflicted copy")?;
        stem[..words].rfind(" (")
    })?;
    Some(format!("{}.{extension}", &stem[..end]))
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
            assert_eq!(Naming::new(pattern).unwrap().relative_path(day), Path::new(path));
        }
    }

    #[test]
    fn patterns_that_do_not() {
        for pattern in
            ["", "a.md", "%m-%d.md", "%Y-%m.md", "../%F.md", "/%F.md", "%F-%H.md", "%Q", "%Y%-m%-d.md", "%F/", "%D.md"]
        {
            assert!(Naming::new(pattern).is_err(), "{pattern}");
        }
        for pattern in ["%Y/./%F.md", "%F/.", "%F\0.md"] {
            assert!(Naming::new(pattern).unwrap_err().to_string().contains("must be a path"), "{pattern}");
        }
    }
}
