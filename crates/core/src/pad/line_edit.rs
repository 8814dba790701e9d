//! Changing or removing one line that a person points at, wherever it has moved since they saw it.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::edited::{self, Saved};
use super::folder::Pad;
use super::history::VersionId;
use super::write;
use crate::calendar::day::Day;
use crate::failure::{outdated, wrong_call};
use crate::files::text_file::with_bare_line_ends;
use crate::outline::Outline;
use crate::text::lines;
use crate::text::phrase::excerpt;

/// A line by its text. Of the `among` lines that have that text, it is number `place`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct ClickedLine<'a> {
    pub text: &'a str,
    pub place: usize,
    pub among: usize,
    /// Its name from [`spots`]. A count cannot tell that one equal line went and another came.
    pub spot: Option<&'a str>,
}

/// A name for each line that is not blank, by its offset. It is made of the line's text, project and heading, and of
/// the line above it, so it stays with the line while others come and go.
pub fn spots(text: &str) -> HashMap<usize, String> {
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    let mut above = "";
    for line in Outline::parse(text).lines() {
        let project = line.part.project.as_ref().map_or("", |project| project.key());
        let heading = line.heading().map_or("", |heading| heading.title);
        alike.entry([project, heading, above, line.text].join("\n")).or_default().push(line.start);
        above = line.text;
    }
    let mut spots = HashMap::new();
    for (surroundings, starts) in alike {
        for (index, &start) in starts.iter().enumerate() {
            let name = format!("{surroundings}\n{index} of {}", starts.len());
            spots.insert(start, format!("{:016x}", xxh3_64(name.as_bytes())));
        }
    }
    spots
}

/// Puts `content`, which may be several lines, in the line's place. Blank content removes the line.
pub fn edit(pad: &Pad, day: Day, line: ClickedLine, content: &str, id: Option<VersionId>) -> Result<Saved> {
    write::ensure_within_limit(content.len())?;
    ensure!(!line.text.trim().is_empty() && !line.text.contains('\n'), wrong_call!("`old` must be one line of text"));
    ensure!((1..=line.among).contains(&line.place), wrong_call!("`place` must be from 1 to `among`"));
    let page = pad.page(day)?;
    page.ensure_editable()?;
    let text = page.text();
    let namesakes = lines::with_offsets(text).filter(|(_, other)| other.trim_end() == line.text.trim_end());
    let namesakes: Vec<Range<usize>> = namesakes.map(|(start, other)| start..start + other.len()).collect();
    let shown = excerpt(line.text, 60);
    ensure!(!namesakes.is_empty(), outdated!("not changed: {day} no longer has the line \"{shown}\""));
    let is_one_of_several = namesakes.len() > 1 || line.among > 1;
    let range = match line.spot {
        Some(spot) if is_one_of_several => {
            let spots = spots(text);
            let found = namesakes.iter().find(|range| spots.get(&range.start).is_some_and(|own| own == spot));
            found.ok_or_else(|| outdated!("not changed: the lines that say \"{shown}\" have changed; look again"))?
        }
        _ if namesakes.len() == line.among => &namesakes[line.place - 1],
        _ => bail!(outdated!(
            "not changed: the number of lines that say \"{shown}\" is now {}; look again",
            namesakes.len()
        )),
    };
    let (above, below) = (&text[..range.start], &text[range.end..]);
    let edited = match lines::tidy(&with_bare_line_ends(content)).as_str() {
        "" => without_double_gap(above, below),
        content => [above, content, below].concat(),
    };
    edited::save(pad, &page, &edited, id)
}

/// A line that stood between blank ones takes one of them along.
fn without_double_gap(above: &str, below: &str) -> String {
    match (above.strip_suffix("\n\n"), below.strip_prefix('\n')) {
        (Some(above), _) if below.is_empty() => format!("{above}\n"),
        (Some(_), Some(below)) => [above, below].concat(),
        (None, Some(below)) if above.is_empty() => below.into(),
        _ => [above, below].concat(),
    }
}
