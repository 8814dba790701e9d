//! Bringing the index up to date with the files.

use std::collections::HashSet;

use anyhow::{Error, Result};
use rusqlite::{Connection, params};
use scratchpad_core::Pad;
use scratchpad_core::text::phrase::excerpt;

use super::Index;
use super::catalog::{Catalog, Listed, PLACE_BITS, Shape};
use crate::document::Document;
use crate::segment::{Segment, entries};
use crate::survey::SurveyedFile;
use crate::{Progress, Stage, words};

/// A heading is stored with each line under it.
const HEADING_CHARS: usize = 120;

impl Catalog {
    pub fn is_current(&self, files: &[SurveyedFile]) -> bool {
        let (stale, new) = self.differences(files);
        stale.is_empty() && new.is_empty()
    }

    /// The entries that are stale, and the files that have to be read.
    fn differences<'a>(&self, files: &'a [SurveyedFile]) -> (Vec<&Listed>, Vec<&'a SurveyedFile>) {
        let known: HashSet<i64> = self.entries.iter().filter_map(|entry| entry.fingerprint).collect();
        let present: HashSet<i64> = files.iter().filter_map(|file| file.fingerprint).collect();
        let is_in =
            |set: &HashSet<i64>, fingerprint: Option<i64>| fingerprint.is_some_and(|print| set.contains(&print));
        let stale: Vec<_> = self.entries.iter().filter(|entry| !is_in(&present, entry.fingerprint)).collect();
        let new: Vec<_> = files.iter().filter(|file| !is_in(&known, file.fingerprint)).collect();
        (stale, new)
    }
}

impl Index {
    /// Gives the errors of the files that could not be read. Those are left out, and tried again next time.
    pub fn catch_up(&mut self, pad: &Pad, files: &[SurveyedFile], progress: Progress) -> Result<Vec<Error>> {
        let (stale, new) = self.catalog.differences(files);
        let mut unread = Vec::new();
        if stale.is_empty() && new.is_empty() {
            return Ok(unread);
        }
        let transaction = self.db.transaction()?;
        for entry in stale {
            remove(&transaction, entry.id, entry.lines.len())?;
        }
        for (done, SurveyedFile { file, fingerprint }) in (1..).zip(&new) {
            let document = file.document(pad);
            match document.read(pad) {
                Ok(text) => {
                    for entry in entries(&document, &text) {
                        add(&transaction, pad, &document, *fingerprint, &entry)?;
                    }
                }
                Err(error) => unread.push(error),
            }
            progress(Stage::Files, done, new.len());
        }
        transaction.commit()?;
        self.catalog = super::load_catalog(&self.db)?;
        Ok(unread)
    }
}

fn remove(db: &Connection, entry: i64, lines: usize) -> Result<()> {
    db.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([entry])?;
    let mut from_lines = db.prepare_cached("DELETE FROM lines WHERE id = ?")?;
    let mut from_words = db.prepare_cached("DELETE FROM words WHERE rowid = ?")?;
    for id in (entry << PLACE_BITS..).take(lines) {
        from_lines.execute([id])?;
        from_words.execute([id])?;
    }
    Ok(())
}

fn add(db: &Connection, pad: &Pad, document: &Document, fingerprint: Option<i64>, entry: &Segment) -> Result<()> {
    let stemmed = entry.lines.iter().map(|line| {
        let join = |(joined, count): (String, usize), stem: String| (joined + &stem + " ", count + 1);
        let (stems, count) = words::stems(line.text).fold((String::with_capacity(line.text.len()), 0), join);
        (count > 0).then(|| (line, stems, Shape::of(line, count)))
    });
    let lines: Vec<_> = stemmed.flatten().collect();
    let shapes: Vec<u8> = lines.iter().map(|(.., shape)| shape.0).collect();
    let (day, path) = (entry.day.map(|day| day.to_string()), document.relative_path(pad));
    let id = db
        .prepare_cached("INSERT INTO entries (fingerprint, source, day, shapes, path) VALUES (?, ?, ?, ?, ?)")?
        .insert(params![fingerprint, document.source as u8, day, shapes, path])?;
    let mut into_lines = db.prepare_cached("INSERT INTO lines (id, number, heading, text) VALUES (?, ?, ?, ?)")?;
    let mut into_words = db.prepare_cached("INSERT INTO words (rowid, stems) VALUES (?, ?)")?;
    for (id, (line, stems, _)) in (id << PLACE_BITS..).zip(lines) {
        let heading = line.heading.map(|heading| excerpt(heading, HEADING_CHARS));
        into_lines.execute(params![id, u32::try_from(line.number)?, heading, line.text])?;
        into_words.execute(params![id, stems])?;
    }
    Ok(())
}
