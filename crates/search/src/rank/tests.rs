use scratchpad_core::Day;

use super::*;
use crate::index::catalog::Shape;
use crate::query::Term;
use crate::segment::SegmentLine;
use crate::{Source, words};

/// Days from 2026-05-01 on, with postings found by reading every line.
struct Days<'a> {
    catalog: Catalog,
    lines: Vec<&'a str>,
}

impl<'a> Days<'a> {
    fn new(texts: &[&'a str]) -> Self {
        let (mut catalog, mut lines) = (Catalog::default(), Vec::new());
        for (id, day) in (1..).zip(texts) {
            let start = lines.len();
            for text in day.lines() {
                let line = SegmentLine {
                    text: text.into(),
                    lends: text.strip_prefix('#').map(String::from),
                    ..SegmentLine::default()
                };
                catalog.shapes.push(Shape::of(&line, words::spans(text).count()));
                lines.push(text);
            }
            let day = Day::from_iso(&format!("2026-05-{id:02}"));
            catalog.entries.push(Listed {
                id,
                fingerprint: None,
                source: Source::Days,
                day,
                lines: start..lines.len(),
            });
        }
        Self { catalog, lines }
    }

    fn holding(&self, term: &Term) -> LineSet {
        let mut holders = LineSet::with_capacity(self.lines.len());
        for (line, text) in self.lines.iter().enumerate() {
            let stems: Vec<String> = words::stems(text).collect();
            holders.set(line, stems.windows(term.stems.len()).any(|run| run == term.stems));
        }
        holders
    }

    /// Best first. Lines that tie keep their order, so a test puts its winner last.
    fn ranked(&self, query: &str, similar: &[(Place, f32)], weights: &Weights) -> Vec<&'a str> {
        let query = Query::parse(query, Day::from_iso("2026-05-20").unwrap());
        let postings = Postings {
            terms: query.terms.iter().map(|term| self.holding(term)).collect(),
            exact: query.exact.iter().map(|exact| self.holding(&exact.term)).collect(),
            phrase: query.phrase.as_ref().map(|phrase| self.holding(phrase)).unwrap_or_default(),
            similar: similar.to_vec(),
            ..Postings::default()
        };
        let mut hits = Vec::new();
        scores(&self.catalog, &query, &postings, weights, |place, score| hits.push((self.lines[place.line], score)));
        assert!(hits.iter().all(|(_, score)| score.is_finite()));
        hits.sort_by(|left, right| right.1.total_cmp(&left.1));
        hits.into_iter().map(|(text, _)| text).collect()
    }
}

fn ranked<'a>(days: &[&'a str], query: &str) -> Vec<&'a str> {
    Days::new(days).ranked(query, &[], &Weights::for_length(1))
}

#[test]
fn a_rare_word_beats_a_common_one() {
    assert_eq!(ranked(&["fix a", "fix b", "fix c", "quokka d"], "fix quokka")[0], "quokka d");
}

#[test]
fn a_short_line_beats_a_long_one_unless_length_has_no_weight() {
    let days = Days::new(&["quokka among many other words", "quokka"]);
    assert_eq!(days.ranked("quokka", &[], &Weights::for_length(1))[0], "quokka");
    let without_length = Weights { line_length: 0.0, ..Weights::for_length(1) };
    assert_eq!(days.ranked("quokka", &[], &without_length)[0], "quokka among many other words");
}

#[test]
fn words_in_order_beat_all_words_which_beat_some() {
    let days = ["cache", "miss one cache", "one cache miss"];
    assert_eq!(ranked(&days, "cache miss"), ["one cache miss", "miss one cache", "cache"]);
}

#[test]
fn an_id_beats_everything_else_together() {
    let days = ["462 zap deploy failed", "a long line that only mentions ZAP-462 in passing"];
    assert_eq!(ranked(&days, "deploy failed ZAP-462 2026-05-01")[0], days[1]);
}

#[test]
fn only_a_question_finds_neighbours_and_none_beyond_a_heading_or_its_day() {
    let days = ["far\nbefore two\nbefore one\nvenue\nafter one\n# Next\nbeyond", "venue again", "next day"];
    assert_eq!(ranked(&days, "venue"), ["venue", "venue again"]);
    assert_eq!(ranked(&days, "which venue?"), ["venue", "venue again", "after one", "before one", "before two"]);
}

#[test]
fn a_line_that_asks_hands_weight_to_its_answer() {
    assert_eq!(ranked(&["venue.\nPorto", "venue?\nLisbon"], "which venue?"), ["venue.", "venue?", "Lisbon", "Porto"]);
}

#[test]
fn a_heading_counts_for_the_lines_under_it() {
    let found = ranked(&["# Work\nrouter one", "# Homelab\nrouter two"], "homelab router");
    assert_eq!(found[0], "router two");
}

#[test]
fn the_rest_of_its_day_counts_for_a_line() {
    let found = ranked(&["quokka one\na\nb\nc\nd", "quokka two\na\nb\nc\nzoo"], "quokka zoo");
    assert_eq!(found, ["zoo", "quokka two", "quokka one"]);
}

#[test]
fn a_named_day_is_favoured_and_a_date_alone_lists_it() {
    let days = ["deploy one", "deploy two\nlunch", "deploy three"];
    assert_eq!(ranked(&days, "deploy 2026-05-02")[0], "deploy two");
    assert_eq!(ranked(&days, "2026-05-02"), ["deploy two", "lunch"]);
}

#[test]
fn a_line_that_is_close_in_meaning_is_a_hit_after_one_with_the_words() {
    let days = Days::new(&["puppy", "invoice", "dog"]);
    assert_eq!(days.ranked("dog", &[(Place { entry: 0, line: 0 }, 1.0)], &Weights::for_length(1)), ["dog", "puppy"]);
}

const LONG: &str = "okay thanks, that sounds good really. going back: next step please, plan rollout, timing, owners, \
    risks, budget, canary?";

fn conversations<'a>(texts: &[&'a str]) -> Days<'a> {
    let mut days = Days::new(texts);
    days.catalog.entries.iter_mut().for_each(|entry| entry.source = Source::Episodes);
    days
}

#[test]
fn a_long_query_favours_recent_lines_and_a_short_one_does_not() {
    let days = Days::new(&["canary old", "canary new"]);
    assert_eq!(days.ranked(LONG, &[], &Weights::for_length(15)), ["canary new", "canary old"]);
    assert_eq!(days.ranked("canary", &[], &Weights::for_length(1)), ["canary old", "canary new"]);
}

#[test]
fn in_a_long_query_a_word_that_keeps_coming_up_beats_one_said_in_passing() {
    let filler = "\nx\nx\nx\n";
    let subject = ["canary it"; 6].join(filler);
    let other = filler.repeat(100);
    let days = conversations(&["thanks it", &subject, &other, "x"]);
    let weights = Weights { recent: 0.0, whole_entry: 0.0, ..Weights::for_length(15) };
    assert_eq!(days.ranked(LONG, &[], &weights)[0], "canary it");
    assert_eq!(days.ranked(LONG, &[], &Weights { subject_words: 0.0, ..weights })[0], "thanks it");
}

#[test]
fn a_long_conversation_counts_less_for_holding_a_word() {
    let days = conversations(&["canary one\na\nb\nc\nd\ne\nf", "canary two\na"]);
    assert_eq!(days.ranked("canary", &[], &Weights::for_length(1)), ["canary two", "canary one"]);
}

#[test]
fn one_conversation_leaves_room_for_another() {
    let repetitive = ["canary"; 20].join("\n");
    let days = conversations(&[&repetitive, "a canary in another one"]);
    assert!(days.ranked("canary", &[], &Weights::for_length(1))[..10].contains(&"a canary in another one"));
}

#[test]
fn a_path_or_a_quoted_phrase_does_not_make_a_query_long() {
    let query = "fix one/two/three/four/five/six.rs \"seven eight nine ten eleven twelve\" 修复了数据库迁移问题";
    assert_eq!(Query::parse(query, Day::from_iso("2026-05-20").unwrap()).length, 4);
}

#[test]
fn nothing_to_search_gives_no_hits() {
    assert!(ranked(&[], "quokka").is_empty());
    assert!(ranked(&["", "wombat"], "quokka?").is_empty());
}
