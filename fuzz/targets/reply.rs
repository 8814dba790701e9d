//! A model's reply. Input, divided by NUL: the day, a quote, a statement, a topic, and a whole reply.

#![no_main]

use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::notes::file::{self, NoteLine};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::single_spaced;
use scratchpad_core::text::secrets;
use scratchpad_fuzz::{monday, texts};
use scratchpad_memory::excerpt::{Chunks, Excerpt};
use scratchpad_memory::guard::{self, Claim, names};
use scratchpad_memory::night::{Present, Proposal, Reply};
use scratchpad_memory::source::{Document, Source};
use serde_json::json;

/// No words around one of these get it past the guard.
const INVENTIONS: [&str; 4] = ["2131-07-19", "WOM-731", "src/wombat.rs", "https://wombat.example"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [day, quote, text, topic, raw] = texts(input);
    let day = secrets::mask(&format!("{day}\n- Ana moved to Oslo\n")).into_owned();
    let documents = vec![Document::of(monday(), &day)];
    let source = Source { day: monday(), documents, has_file: true };
    // Most mutations of a whole reply are not JSON, so well-formed ones are made as well.
    let reply = |line: usize, quote: &str| {
        let section = "knowledge/people";
        json!({"action": "add", "lines": [1, line], "quote": quote, "text": text, "section": section, "topic": topic})
    };
    let replies = [raw, reply(1, &quote).to_string(), reply(day.lines().count(), "Ana moved to").to_string()];
    for sent in Chunks::of(&source, 2).excerpts {
        replies.iter().for_each(|reply| check(reply, &sent, &day));
        for invention in INVENTIONS.iter().filter(|_| !day.contains("31") && !day.contains("wombat")) {
            let (lines, quote) = (vec![1, day.lines().count()], "Ana moved to".into());
            let claim = Claim { lines, quote, text: format!("{text}; then {invention} too") };
            assert!(claim.check(&sent).is_err(), "{invention} passes");
        }
    }
});

fn check(reply: &str, sent: &Excerpt, day: &str) {
    let Ok(claim) = guard::parse::<Claim>(reply) else { return };
    let statement = claim.check(sent);
    match &statement {
        Ok(statement) => is_borne_out(statement, &claim.quote, day),
        Err(objections) => assert!(objections.iter().all(|objection| objection.to_string().len() < 2_000)),
    }
    let Ok(proposed) = guard::parse::<Reply>(reply) else { return };
    for proposal in Reply::check_all(vec![proposed], sent, &Present::beside(day, &[])).unwrap_or_default() {
        assert_eq!(proposal.text, statement.as_ref().expect("a proposal passes the same guard").text);
        stays_one_note(&proposal);
    }
}

fn is_borne_out(statement: &Cited, quote: &str, day: &str) {
    assert!(!statement.text.contains(char::is_control) && secrets::find(&statement.text).is_empty());
    assert_eq!(Cited::parse(&statement.to_string()).as_ref(), Some(statement));
    let lines: Vec<&str> = day.lines().collect();
    let cited: Vec<&str> = statement.citations.iter().flat_map(|it| &lines[it.first - 1..it.last]).copied().collect();
    assert!(cited.iter().any(|line| single_spaced(line).contains(&single_spaced(quote))));
    // Figures and dates may be spelled in another way, but a link may not.
    let mut links = names::find(&statement.text).filter(|name| name.contains("://") && !name.contains('#'));
    assert!(links.all(|link| link.contains(char::is_numeric) || cited.iter().any(|line| line.contains(link))));
}

/// No statement can forge another note, or pass for a person's edit.
fn stays_one_note(proposal: &Proposal) {
    assert!(secrets::find(&proposal.topic).is_empty());
    let entry = |id: &str| NoteLine {
        id: Some(NoteId::new(id)),
        section: proposal.section,
        topic: if proposal.section.is_fact() { "" } else { "Ana" }.into(),
        text: proposal.text.clone(),
        marks: String::new(),
        is_sealed: true,
    };
    let (kind, entries) = (proposal.section.file().unwrap(), [entry("aaaaaa"), entry("bbbbbb")]);
    assert_eq!(file::parse(kind, &file::render(kind, "", &entries)).entries, entries);
}
