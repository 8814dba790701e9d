//! Forgetting, in the one kind of transcript that is ours: the copies of OpenCode's conversations.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use scratchpad_core::files::disk;
use scratchpad_core::pad::forget::{Forget, MatchedLine, Matches};
use scratchpad_core::{Host, Pad};
use serde_json::Value;

use crate::placement::Placement;
use crate::transcript::Transcript;

/// A message that holds the text.
struct Holding {
    /// Its line's number, first byte and length.
    number: usize,
    start: usize,
    length: usize,
    record: Value,
}

/// Adds the messages that hold the text to `matches`.
pub fn find(pad: &Pad, forget: &Forget, matches: &mut Matches) {
    let errors = visit(pad, forget, |path, holding| {
        let said = holding.record["content"].as_str().unwrap_or_default();
        let text = said.lines().find(|line| line.contains(forget.text())).unwrap_or(forget.text());
        matches.lines.push(MatchedLine { path: path.into(), number: holding.number, text: text.into() });
        Ok(())
    });
    matches.errors.extend(errors);
}

/// Each line keeps its place and length, because the plugin may be appending and the import knows how far it has read.
pub fn erase(pad: &Pad, forget: &Forget) -> Vec<anyhow::Error> {
    visit(pad, forget, |path, Holding { start, length, mut record, .. }| {
        record["content"] = forget.without(record["content"].as_str().unwrap_or_default()).into();
        let mut line = record.to_string().into_bytes();
        ensure!(line.len() <= length, "it is not as the plugin writes it");
        line.resize(length, b' ');
        let mut file = File::options().write(true).open(path)?;
        file.seek(SeekFrom::Start(start as u64))?;
        file.write_all(&line)?;
        Ok(file.sync_all()?)
    })
}

/// Gives the errors of the copies that could not be dealt with.
fn visit(pad: &Pad, forget: &Forget, mut act: impl FnMut(&Path, Holding) -> Result<()>) -> Vec<anyhow::Error> {
    let paths = match disk::entries(&pad.config.state_dir.opencode_copies()) {
        Ok(paths) => paths,
        Err(error) => return vec![error],
    };
    let mut act_on = |path: &Path| {
        let found = holding(&fs::read(path)?, forget.text());
        if found.is_empty() || is_of_another_pad(pad, path)? {
            return Ok(());
        }
        found.into_iter().try_for_each(|holding| act(path, holding))
    };
    let outcomes = paths.iter().map(|path| act_on(path).with_context(|| format!("cannot check {}", path.display())));
    outcomes.filter_map(Result::err).collect()
}

fn holding(bytes: &[u8], text: &str) -> Vec<Holding> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        let record: Value = serde_json::from_slice(line).unwrap_or_default();
        if record["content"].as_str().is_some_and(|said| said.contains(text)) {
            found.push(Holding { number, start, length: line.len(), record });
        }
        start += line.len() + 1;
    }
    found
}

fn is_of_another_pad(pad: &Pad, path: &Path) -> Result<bool> {
    let transcript = Transcript::at(Host::OpenCode, path.into()).context("it is not a file")?;
    Ok(matches!(Placement::of(&pad.config, Host::OpenCode, &transcript.head()?)?, Placement::Elsewhere))
}
