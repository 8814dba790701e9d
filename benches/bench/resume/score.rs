//! Scoring the text that each talk starts with, by the planted words of the talks before it.

use std::fmt;

use super::script::{Event, Script, Talk, position};

/// What came of one talk.
pub struct Start {
    /// What the agent was given.
    pub text: String,
    /// The product's answers to the talk's writes that it refused.
    pub refusals: Vec<String>,
}

pub struct Score<'a> {
    event: &'a Event,
    talk: &'a Talk,
    start: &'a Start,
    /// The last talk that changed this piece of work. Without one, a start is neither right nor wrong.
    pub truth: Option<&'a Talk>,
    /// The state and next words in the text, in order.
    words: Vec<&'a String>,
    pub is_right: bool,
    pub is_wrong: bool,
    /// The place's standing decisions, in the text and not.
    pub shown: Vec<&'a String>,
    pub missing: Vec<&'a String>,
    /// Reversed decisions in the text.
    pub reversed: Vec<&'a String>,
}

pub fn scores<'a>(script: &'a Script, starts: &'a [Start]) -> Vec<Score<'a>> {
    let talks: Vec<(&Event, &Talk)> = script.talks().collect();
    let mut scores = Vec::new();
    for (index, (&(event, talk), start)) in talks.iter().zip(starts).enumerate() {
        scores.push(score(event, talk, start, &talks[..index]));
    }
    scores
}

fn score<'a>(event: &'a Event, talk: &'a Talk, start: &'a Start, earlier: &[(&Event, &'a Talk)]) -> Score<'a> {
    let is_in_text = |word: &&String| position(&start.text, word).is_some();
    let anywhere = || earlier.iter().map(|(_, other)| *other);
    let in_place = || earlier.iter().filter(|(other, _)| other.place == event.place).map(|(_, other)| *other);

    let is_same_work = |other: &&Talk| other.branch_id == talk.branch_id && other.package == talk.package;
    let truth = in_place().filter(is_same_work).rfind(|other| other.state.is_some());
    let mut words: Vec<&String> = anywhere().flat_map(Talk::words).filter(is_in_text).collect();
    words.sort_by_key(|word| position(&start.text, word));
    let is_true = |word: &String| truth.is_some_and(|truth| truth.words().any(|own| own == word));
    let is_next = |word: &String| anywhere().any(|other| other.next.as_ref() == Some(word));
    let is_right = words.first().is_some_and(|word| is_true(word));
    let is_wrong = truth.is_some() && words.iter().take_while(|word| !is_true(word)).any(|word| is_next(word));

    let all_reversed: Vec<&String> = anywhere().flat_map(|other| &other.reverses).collect();
    let standing = in_place().flat_map(|other| &other.decides).filter(|word| !all_reversed.contains(word));
    let (shown, missing) = standing.partition(is_in_text);
    let reversed = all_reversed.into_iter().filter(is_in_text).collect();
    Score { event, talk, start, truth, words, is_right, is_wrong, shown, missing, reversed }
}

/// The truth and the verdict, then a rule, then the text.
impl fmt::Display for Score<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let or_none = |text: &Option<String>| text.clone().unwrap_or("none".into());
        let verdict = match self.truth {
            None => "new work",
            Some(_) if self.is_right => "right",
            Some(_) if self.is_wrong => "wrong",
            Some(_) => "neither",
        };
        let (branch, package) = (or_none(&self.talk.branch), or_none(&self.talk.package));
        writeln!(f, "Verdict: {verdict}")?;
        writeln!(f, "Start: {}, {} in {}", self.event.at, self.talk.host, self.event.place)?;
        writeln!(f, "Work: branch {branch}, package {package}")?;
        if let Some(truth) = self.truth {
            let (writes, commits) = (truth.writes.len(), truth.commits.len());
            writeln!(f, "Truth: state {}, next {}", or_none(&truth.state), or_none(&truth.next))?;
            writeln!(f, "That talk: {}, {writes} writes, {commits} commits", truth.host)?;
            if let Some((_, answer)) = truth.exchanges.last() {
                writeln!(f, "Its last answer: {answer}")?;
            }
        }
        writeln!(f, "State and next words in the text: {:?}", self.words)?;
        writeln!(f, "Decisions: shown {:?}, missing {:?}, reversed {:?}", self.shown, self.missing, self.reversed)?;
        for refusal in &self.start.refusals {
            writeln!(f, "Refused later in this talk: {refusal}")?;
        }
        writeln!(f, "-----\n{}", self.start.text)
    }
}
