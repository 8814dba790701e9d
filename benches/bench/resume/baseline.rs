//! What people do without the product: an untracked NOTES.md in each folder that agents are started in.
//!
//! It is kept without a mistake. A talk that leaves a note overwrites the state and the next step and adds its
//! decisions, and a reversed decision leaves every file.

use std::collections::HashMap;

use super::score::Start;
use super::script::{Script, Talk, position};

#[derive(Default)]
struct Notes<'a> {
    state: Vec<&'a str>,
    decisions: Vec<&'a str>,
}

pub fn starts(script: &Script) -> Vec<Start> {
    let mut files: HashMap<_, Notes> = HashMap::new();
    let mut starts = Vec::new();
    for (event, talk) in script.talks() {
        // Branches that are switched in place share the main folder's file.
        let worktree = talk.worktree.then_some(talk.branch_id);
        let notes = files.entry((&event.place, worktree, &talk.package)).or_default();
        let text = [notes.state.as_slice(), &notes.decisions].concat().join("\n");
        starts.push(Start { text, refusals: Vec::new() });

        let state = lines_with(talk, &talk.words().cloned().collect::<Vec<_>>());
        if !state.is_empty() {
            notes.state = state;
        }
        notes.decisions.extend(lines_with(talk, &talk.decides));
        for notes in files.values_mut() {
            notes.decisions.retain(|line| !has_any(line, &talk.reverses));
        }
    }
    starts
}

fn lines_with<'a>(talk: &'a Talk, words: &[String]) -> Vec<&'a str> {
    let contents = talk.writes.iter().filter_map(|write| write["content"].as_str());
    contents.flat_map(str::lines).filter(|line| has_any(line, words)).collect()
}

fn has_any(line: &str, words: &[String]) -> bool {
    words.iter().any(|word| position(line, word).is_some())
}
