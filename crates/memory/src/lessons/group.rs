//! Telling that two lines teach the same lesson in other words.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rust_stemmers::{Algorithm, Stemmer};
use schemars::JsonSchema;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad};
use serde::Serialize;

use super::candidate::{self, Severity, Tag};
use crate::notes::{Actor, Evidence, Note, Origin, key};

const FILLER: &str = "a an the to of and or in on at for it its is are be that this you your we i should must always any \
    anything first do does make sure please";
const NEGATIONS: [&str; 8] = ["not", "never", "no", "don't", "dont", "doesn't", "avoid", "stop"];

/// Two lessons that differ in one of these say opposite things.
const CONTRASTS: [&str; 3] = ["after", "without", "last"];
/// What follows one of these is the thing not to do.
const PIVOTS: [&str; 3] = ["instead", "than", "over"];

/// How many of the latest lessons with a word in common are compared, which keeps grouping linear.
const COMPARED_PER_WORD: usize = 50;
const DAYS_TO_PATTERN: usize = 3;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Lesson {
    pub id: NoteId,
    /// A heuristic that has recurred on three days is a pattern.
    pub tag: Tag,
    /// Its first wording.
    pub text: String,
    pub severity: Option<Severity>,
    pub dates: Vec<Day>,
    pub evidence: Vec<Evidence>,
    #[serde(skip)]
    wording: Wording,
    /// The id that each of its wordings would give it. Which comes first depends on the days that were read.
    #[serde(skip)]
    ids: Vec<NoteId>,
}

/// The stems that carry a line's meaning.
#[derive(Debug)]
pub struct Wording {
    stems: BTreeSet<String>,
    is_negated: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let lowered = text.to_lowercase().replace('’', "'");
        let words = lowered.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
        let (negations, words): (Vec<&str>, Vec<&str>) = words.partition(|word| NEGATIONS.contains(word));
        let meaningful = words.into_iter().filter(|word| !FILLER.split(' ').any(|filler| filler == *word));
        let mut side = "";
        let mut stem = |word: &str| {
            side = if PIVOTS.contains(&word) { "!" } else { side };
            format!("{side}{}", stemmer.stem(word))
        };
        let mut stems: BTreeSet<String> = meaningful.map(&mut stem).collect();
        if stems.is_empty() {
            stems.insert(key(text));
        }
        Self { stems, is_negated: !negations.is_empty() }
    }

    /// Both or neither negated, and seven in ten of their stems shared.
    fn is_like(&self, other: &Self) -> bool {
        let shared = self.stems.intersection(&other.stems).count();
        let is_opposed = self
            .stems
            .symmetric_difference(&other.stems)
            .any(|stem| CONTRASTS.contains(&stem.as_str()) || stem.starts_with('!'));
        self.is_negated == other.is_negated && !is_opposed && 20 * shared >= 7 * (self.stems.len() + other.stems.len())
    }
}

impl Lesson {
    pub(super) fn is_named(&self, id: &str) -> bool {
        self.ids.iter().any(|own| own.eq_ignore_ascii_case(id.trim()))
    }

    /// Whether `note` is about this lesson. Its first line may have been condensed away since, and its id with it.
    pub(super) fn is(&self, note: &Note, wording: &Wording) -> bool {
        let is_about_rule = note.section == Section::StandingOrder
            || (note.section == Section::Dismissed && note.topic == Tag::Rule.to_string());
        let is_same_kind = is_about_rule == (self.tag == Tag::Rule);
        let shares_line =
            |old: &Evidence| self.evidence.iter().any(|own| (own.date, &own.quote) == (old.date, &old.quote));
        note.id == self.id || note.evidence.iter().any(shares_line) || (is_same_kind && self.wording.is_like(wording))
    }

    pub(super) fn note(&self, section: Section, topic: &str, by: Actor) -> Note {
        Note { id: self.id.clone(), ..Note::new(section, topic, self.text.clone(), by) }
            .with_evidence(self.evidence.clone())
    }
}

/// Every lesson of the days from `since` to today, and the errors of days that could not be read.
pub fn all(pad: &Pad, since: Option<Day>) -> Result<(Vec<Lesson>, Vec<anyhow::Error>)> {
    let today = pad.today()?;
    let (mut lessons, mut errors): (Vec<Lesson>, _) = (Vec::new(), Vec::new());
    let mut by_stem: HashMap<String, Vec<usize>> = HashMap::new();
    for day in pad.list()?.days.into_iter().filter(|day| *day <= today && Some(*day) >= since) {
        let Some(page) = pad.page(day).map_err(|error| errors.push(error)).ok() else { continue };
        if candidate::find(page.text()).is_empty() {
            continue;
        }
        let (text, first_line) = (secrets::mask(page.text()), page.first_line());
        // An example line in the template is on every day, and teaches nothing.
        for (index, line, found) in
            candidate::find(&text).into_iter().filter(|(_, line, _)| pad.is_beyond_template(&page, line))
        {
            let wording = Wording::of(&found.text);
            let related = wording.stems.iter().filter_map(|stem| by_stem.get(stem));
            let related = related.flat_map(|lessons| lessons.iter().rev().take(COMPARED_PER_WORD)).copied();
            let is_it = |known: &Lesson| {
                (known.tag == Tag::Rule) == (found.tag == Tag::Rule) && known.wording.is_like(&wording)
            };
            let position = related.filter(|&position| is_it(&lessons[position])).min().unwrap_or(lessons.len());
            let id = NoteId::derived(&format!("{} {}", found.tag == Tag::Rule, key(&found.text)));
            if position == lessons.len() {
                wording.stems.iter().for_each(|stem| by_stem.entry(stem.clone()).or_default().push(position));
                lessons.push(Lesson {
                    id: id.clone(),
                    tag: found.tag,
                    text: found.text,
                    severity: None,
                    dates: Vec::new(),
                    evidence: Vec::new(),
                    wording,
                    ids: Vec::new(),
                });
            }
            let lesson = &mut lessons[position];
            lesson.ids.push(id);
            if lesson.dates.last() != Some(&day) {
                lesson.dates.push(day);
            }
            let recurred = if lesson.dates.len() >= DAYS_TO_PATTERN { Tag::Pattern } else { Tag::Heuristic };
            (lesson.tag, lesson.severity) =
                (lesson.tag.max(found.tag).max(recurred), lesson.severity.max(found.severity));
            lesson.evidence.push(Evidence {
                date: day,
                source: Origin::Lines(vec![Citation::line(day, first_line + index)]),
                quote: line.into(),
            });
        }
    }
    Ok((lessons, errors))
}

#[cfg(test)]
mod tests {
    use super::Wording;

    #[test]
    fn rewordings_match_and_opposites_do_not() {
        for (one, other, is_like) in [
            ("Verify before announcing", "Always verify the fix before you announce it.", true),
            ("Run the tests before pushing", "before a push, run tests", true),
            ("先测试再发布", "先测试再发布。", true),
            ("Use npm instead of pnpm", "Use pnpm instead of npm", false),
            (
                "Run the database migration tests before deploying",
                "Run the database migration tests after deploying",
                false,
            ),
            ("Deploy on Fridays", "Never deploy on Friday", false),
            ("Use tabs in Makefiles", "Use spaces in Makefiles", false),
            ("Run the tests before pushing", "Read the logs before restarting", false),
        ] {
            assert_eq!(Wording::of(one).is_like(&Wording::of(other)), is_like, "{one} / {other}");
        }
    }
}
