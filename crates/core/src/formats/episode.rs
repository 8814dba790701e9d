//! The names of episode files: `2026-05-04.laptop.md` holds what was said that day on that machine.

use std::path::PathBuf;

use crate::calendar::day::Day;
use crate::pad::folder::Pad;

pub fn dir(pad: &Pad) -> PathBuf {
    pad.memory_dir().join("episodes")
}

pub fn path(pad: &Pad, day: Day, machine: &str) -> PathBuf {
    dir(pad).join(format!("{day}.{machine}.md"))
}

/// The day and machine in a file's name without its `.md`.
pub fn named(stem: &str) -> Option<(Day, &str)> {
    let (day, machine) = stem.split_once('.')?;
    Day::from_iso(day).zip(machine.chars().all(is_name_character).then_some(machine))
}

/// Whether `c` can stand in a machine's name, and so in a file name and a citation.
pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}
