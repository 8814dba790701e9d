//! A day as a model gets it: numbered lines, in chunks of a bounded size.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use scratchpad_core::formats::citation::Citation;
use scratchpad_core::outline::LineKind;
use scratchpad_core::{Day, Outline, Project};

use crate::source::{Document, Source};

pub const CHUNK_CHARS: usize = 15_000;
pub const MOST_CHUNKS: usize = 6;

/// A longer line goes as several with one number, so that chunks fill evenly.
const PIECE_BYTES: usize = 3_000;

/// The lines of one request, and so the only ones that its reply may cite.
pub struct Excerpt<'a> {
    pub day: Day,
    pub lines: Vec<ExcerptLine<'a>>,
}

#[derive(Clone)]
pub struct ExcerptLine<'a> {
    /// It runs on through the day's documents, so one integer names a line.
    pub number: usize,
    pub text: &'a str,
    pub project: Option<Project>,
    /// The numbers of the lines that it stands under: its headings, its parent items, and the line that leads into its list.
    pub above: Rc<[usize]>,
    document: &'a Document,
    index: usize,
}

pub struct Chunks<'a> {
    pub excerpts: Vec<Excerpt<'a>>,
    /// The middle of a day that is too long for them, line by line.
    pub left_out: Vec<Citation>,
}

impl<'a> Chunks<'a> {
    pub fn of(source: &'a Source, most: usize) -> Self {
        let lines = numbered(source);
        let mut chunks = Vec::new();
        let mut rest = lines.as_slice();
        let mut cut_front = |rest: &mut &[ExcerptLine<'a>]| {
            let (chunk, after) = rest.split_at(fitting(rest.iter()));
            chunks.push(chunk.to_vec());
            *rest = after;
        };
        (0..most.div_ceil(2)).for_each(|_| cut_front(&mut rest));
        // The rest is cut from the end, because how a day ended matters more than its middle.
        let front = chunks.len();
        for _ in front..most {
            let (before, chunk) = rest.split_at(rest.len() - fitting(rest.iter().rev()));
            chunks.insert(front, chunk.to_vec());
            rest = before;
        }
        let excerpts = chunks.into_iter().filter(|lines| !lines.is_empty());
        Self {
            excerpts: excerpts.map(|lines| Excerpt { day: source.day, lines }).collect(),
            left_out: rest.iter().map(ExcerptLine::citation).collect(),
        }
    }

    pub fn chars(&self) -> usize {
        self.excerpts.iter().flat_map(|excerpt| &excerpt.lines).map(ExcerptLine::chars).sum()
    }
}

/// How many of the lines go in one chunk.
fn fitting<'a, 'b: 'a>(lines: impl Iterator<Item = &'a ExcerptLine<'b>>) -> usize {
    let mut chars = 0;
    lines
        .take_while(|line| {
            chars += line.chars();
            chars <= CHUNK_CHARS + 1
        })
        .count()
}

/// Every line but blank ones, frontmatter and comments.
fn numbered(source: &Source) -> Vec<ExcerptLine<'_>> {
    let mut numbered = Vec::new();
    let mut first_number = 1;
    for document in &source.documents {
        let projects = document.projects();
        for line in Outline::parse(&document.text).lines().filter(|line| line.kind != LineKind::Comment) {
            let headings = line.headings.iter().map(|heading| heading.index);
            let above = headings.chain(line.parents().map(|parent| parent.index)).chain(line.lead_in);
            let above: Rc<[usize]> = above.map(|index| first_number + index).collect();
            let (number, index) = (first_number + line.index, line.index);
            let piece = |text| ExcerptLine {
                number,
                text,
                project: projects.at(index).cloned(),
                above: above.clone(),
                document,
                index,
            };
            numbered.extend(pieces(line.text).map(piece));
        }
        first_number += document.text.lines().count();
    }
    numbered
}

fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = line.floor_char_boundary(PIECE_BYTES);
        let space = if most < line.len() { line[..most].rfind(' ') } else { None };
        let (piece, rest) = line.split_at(space.map_or(most, |space| space + 1));
        line = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

impl ExcerptLine<'_> {
    pub fn citation(&self) -> Citation {
        self.document.cite(self.index, self.index)
    }

    pub fn is_in_same_document(&self, other: &Self) -> bool {
        self.document.machine == other.document.machine
    }

    fn chars(&self) -> usize {
        self.text.chars().count() + 1
    }
}

impl Excerpt<'_> {
    /// The projects that the lines with these numbers belong to, each once.
    pub fn projects_of(&self, numbers: &[usize]) -> BTreeSet<&Project> {
        self.lines
            .iter()
            .filter(|line| numbers.contains(&line.number))
            .filter_map(|line| line.project.as_ref())
            .collect()
    }

    pub fn projects(&self) -> BTreeSet<&Project> {
        self.lines.iter().filter_map(|line| line.project.as_ref()).collect()
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut project = None;
        for line in &self.lines {
            // A chunk may start far below a Project heading, and a section ends with no mark of its own.
            if line.project.as_ref() != project {
                project = line.project.as_ref();
                writeln!(formatter, "[{}]", project.map_or_else(|| "No project".into(), Project::title))?;
            }
            writeln!(formatter, "{}: {}", line.number, line.text)?;
        }
        Ok(())
    }
}
