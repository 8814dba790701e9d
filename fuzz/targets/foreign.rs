//! Other programs' files: templates with Templater's commands, Logseq's settings, and git's URLs. Input: two texts, divided
//! by NUL.

#![no_main]

use std::path::Path;

use scratchpad_app::vaults::{self, Editor, Vault};
use scratchpad_core::Outline;
use scratchpad_core::agent::repository::Remote;
use scratchpad_core::calendar::pattern::NamePattern;
use scratchpad_core::pad::template::Template;
use scratchpad_fuzz::{TempPad, monday, put, texts};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [text, other] = texts(input);
    let machine = TempPad::with_config("");
    template(&machine, &text, &other);
    logseq(&machine, &text);
    remote(&text, &other);
});

fn template(machine: &TempPad, text: &str, pattern: &str) {
    let path = machine.home.path().join("template.md");
    put(&path, text);
    let template = Template::read(&path, &NamePattern::new(pattern).unwrap_or_default()).unwrap();
    let filled = template.fill(monday(), "09:30".parse().unwrap());
    let is_written_on = |day: &str| Outline::parse(day).content().any(|line| !template.has_line(line.text));
    assert!(!is_written_on(template.text()), "the template counts as notes");
    // Where a date runs on into figures or letters, its end cannot be told, and the line is kept as someone's own.
    let runs_on = |end| text.split(end).skip(1).any(|rest| rest.starts_with(|c: char| c.is_alphanumeric()));
    let may_run_on = runs_on("}}") || runs_on("%>");
    assert!(may_run_on || !is_written_on(&filled), "a new day counts as written: {filled:?}");
    if !text.contains("{{") && !text.contains("<%") {
        assert_eq!(filled, template.text());
    }
}

fn logseq(machine: &TempPad, text: &str) {
    let graph = machine.home.path().join("graph");
    let adopt = |config: &str| {
        put(&graph.join("logseq/config.edn"), config);
        vaults::adopt(&machine.environment, &Vault::open(Editor::Logseq, &graph)?, false, true)
    };
    drop(adopt(text));
    drop(adopt(&format!("{{:journal/file-name-format {}}}", json!(text))));
    // Neither a string, a comment nor a discarded form can hide a setting or stand for one.
    let (string, comment) = (json!(text), text.replace(['\n', '\r'], " "));
    let config =
        format!("{{:a {string} :journals-directory \"days\" ;{comment}\n #_ :journals-directory #_ {string}}}");
    assert_eq!(adopt(&config).unwrap().pad.config.dir, graph.join("days"));
}

fn remote(text: &str, other: &str) {
    drop(Remote::parse(text, Path::new("/")));
    let password: String = other.chars().filter(char::is_ascii_alphanumeric).take(200).collect();
    let url = format!("https://me:{password}@example.com/acme/ledger.git");
    let Some(Remote::Network(address)) = Remote::parse(&url, Path::new("/")) else { panic!("{url} is not read") };
    assert_eq!(address.key(), "example.com/acme/ledger");
}
