//! Queries and refs. Input, divided by NUL: one of those, and the text of every searched file.

#![no_main]

use scratchpad_core::agent::limits;
use scratchpad_core::text::{cut, secrets};
use scratchpad_fuzz::{TempPad, monday, put, texts};
use scratchpad_search::{Request, Searcher};

const PRIVATE: &str = "wombat";
const MEMORY: [&str; 3] = ["weeks/2026-W19.md", "knowledge/people.md", "episodes/2026-05-04.laptop.md"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [query, text] = texts(input).map(|text| text.replace(PRIVATE, ""));
    let TempPad { pad, home, .. } = TempPad::with_config("only_under = 'Pad'");
    put(&pad.path(monday()), format!("# Diary\n{PRIVATE}\n# Pad\n{query}\n{text}"));
    MEMORY.iter().for_each(|name| put(&pad.memory_dir().join(name), &text));
    [home.path(), &pad.config.dir].iter().for_each(|dir| put(&dir.join("other.md"), PRIVATE));
    let get = |reference: &str| scratchpad_search::get(&pad, reference, limits::ReadLimit::of(None));

    let shown = get(&query).unwrap_or_else(|error| error.to_string());
    assert!(!shown.contains(PRIVATE) && cut::length(&shown) <= limits::READ.chars);

    let results = Searcher::default().search(&pad, &Request::new(&query)).expect("no query is wrong");
    assert!(results.warnings.is_empty(), "{:?}", results.warnings);
    assert!(results.hits.is_sorted_by(|hit, next| hit.score >= next.score));
    for hit in &results.hits {
        assert!(hit.score.is_finite() && !hit.text.contains(PRIVATE) && secrets::find(&hit.text).is_empty());
        assert!(!hit.snippet(str::to_owned).contains(['\n', '\x1b']));
        let shown = get(&hit.reference).expect("a hit's ref leads somewhere");
        assert!(shown.contains(&hit.text), "{} does not lead to {:?}", hit.reference, hit.text);
    }
});
