//! For any day, however it is spelled, every command agrees on whose a line is, and on what it is.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Home, TODAY};

const SEEDS: u64 = 4;
/// The project and branch of each part.
const PARTS: [(&str, &str); 4] = [("none", ""), ("shop", "main"), ("shop", "fix/tax"), ("ledger", "main")];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Note,
    Task,
    Decision,
    /// A task in a code fence, which is none.
    Code,
}

struct Item {
    word: String,
    kind: Kind,
    part: usize,
    subject: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spelling {
    Plain,
    /// With a byte order mark, CRLF, other list markers and decorated headings.
    Windows,
    /// Logseq, with headings and lines side by side.
    Blocks,
    /// Logseq, with lines as children of their heading.
    Nested,
}

/// In the order in which they are written down.
fn items(seed: u64) -> Vec<Item> {
    let (mut random, mut items) = (fastrand::Rng::with_seed(seed), Vec::new());
    for part in 0..PARTS.len() {
        for subject in [None, Some("billing"), Some("Decisions")] {
            for _ in 0..random.usize(usize::from(subject.is_none())..3) {
                let kinds = if subject == Some("Decisions") {
                    &[Kind::Decision][..]
                } else {
                    &[Kind::Note, Kind::Task, Kind::Decision, Kind::Code]
                };
                let word = format!("w{}x", String::from_iter((0..8).map(|_| random.lowercase())));
                items.push(Item { word, kind: kinds[random.usize(..kinds.len())], part, subject });
            }
        }
    }
    items
}

fn spell(items: &[Item], spelling: Spelling) -> String {
    let is_logseq = matches!(spelling, Spelling::Blocks | Spelling::Nested);
    let indent = |depth: usize| if spelling == Spelling::Nested { "\t".repeat(depth) } else { String::new() };
    let heading = |depth: usize, title: &str| {
        let marks = "#".repeat(depth + 2);
        match spelling {
            Spelling::Plain => format!("\n{marks} {title}\n\n"),
            Spelling::Windows if title.contains(':') => format!("{marks} 📁 **{title}**\n"),
            Spelling::Windows => format!("{marks} {title} ##\n"),
            Spelling::Blocks | Spelling::Nested => format!("{}- {marks} {title}\n", indent(depth)),
        }
    };
    let (mut text, mut last) = (String::new(), (0, None));
    for item in items {
        let (project, branch) = PARTS[item.part];
        let part_depth = [0, 1, 2, 1][item.part];
        if item.part != last.0 {
            text += &if branch == "main" {
                heading(0, &format!("Project: {project}"))
            } else {
                heading(1, &format!("Branch: {branch}"))
            };
        }
        if let Some(subject) = item.subject.filter(|_| (item.part, item.subject) != last) {
            text += &heading(part_depth, subject);
        }
        last = (item.part, item.subject);
        let margin = indent(part_depth + usize::from(item.subject.is_some()));
        let (marker, word) = (if spelling == Spelling::Windows { "*" } else { "-" }, &item.word);
        text += &match item.kind {
            Kind::Task if is_logseq => format!("{margin}- TODO {word}\n{margin}  id:: 1\n"),
            Kind::Task => format!("{marker} [ ] {word}\n"),
            Kind::Decision if item.subject != Some("Decisions") => format!("{margin}{marker} Decided: {word}\n"),
            Kind::Note | Kind::Decision => format!("{margin}{marker} {word}\n"),
            Kind::Code => format!("{margin}{marker} ```\n{margin}  - [ ] {word}\n{margin}  ```\n"),
        };
    }
    if spelling == Spelling::Windows { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text }
}

#[test]
fn every_command_agrees_on_the_part_the_subject_and_the_kind_of_each_line() {
    for seed in 0..SEEDS {
        let items = items(seed);
        for spelling in [Spelling::Plain, Spelling::Windows, Spelling::Blocks, Spelling::Nested] {
            let (home, text) = (Home::new(), spell(&items, spelling));
            home.put_day(TODAY, &text);
            let agrees = |what: &str, output: &str, is_expected: &dyn Fn(&Item) -> bool| {
                let words = |is_wanted: &dyn Fn(&Item) -> bool| {
                    BTreeSet::from_iter(items.iter().filter(|item| is_wanted(item)).map(|item| &item.word))
                };
                assert_eq!(
                    words(&|item| output.contains(&item.word)),
                    words(is_expected),
                    "{what}, seed {seed}, {spelling:?}:\n{text}\n{output}"
                );
            };
            let (site, all_words) =
                (home.site(&[]), Vec::from_iter(items.iter().map(|item| item.word.as_str())).join(" "));
            for (part, (project, branch)) in PARTS.into_iter().enumerate() {
                let run = |command: &[&str]| {
                    let branch = if branch.is_empty() { vec![] } else { vec!["--branch", branch] };
                    home.ok(&[command, &["--project", project], &branch].concat())
                };
                let is = |kind: Kind| move |item: &Item| item.part == part && item.kind == kind;
                let in_project = |item: &Item| PARTS[item.part].0 == project;
                agrees("show", &run(&["show"]), &|item| item.part == part);
                agrees("open", &run(&["open"]), &is(Kind::Task));
                let report: Value = serde_json::from_str(&run(&["report", "--json"])).unwrap();
                let section = &report["projects"][0];
                for (key, kind) in [("open", Kind::Task), ("decided", Kind::Decision), ("worked_on", Kind::Note)] {
                    agrees(key, &section[key].to_string(), &is(kind));
                }
                let lines = ["open", "decided", "worked_on"]
                    .iter()
                    .flat_map(|key| section[key].as_array().into_iter().flatten());
                let under_billing: String =
                    lines.filter(|line| line["subject"] == "billing").map(Value::to_string).collect();
                agrees("subjects", &under_billing, &|item| {
                    item.part == part && item.subject == Some("billing") && item.kind != Kind::Code
                });
                agrees("decisions", &home.ok(&["decisions", "--project", project]), &|item| {
                    in_project(item) && item.kind == Kind::Decision
                });
                agrees("search", &home.ok(&["search", "--limit", "50", "--project", project, &all_words]), &in_project);
                let page = site.get(&format!("/day/{TODAY}?project={project}")).text(200);
                agrees(
                    "the page",
                    &page[page.find("<article").unwrap()..page.find("</article>").unwrap()],
                    &in_project,
                );
                if part > 0 {
                    let is_inherited =
                        |item: &Item| in_project(item) && (item.kind == Kind::Decision || PARTS[item.part].1 == "main");
                    agrees("the block", &run(&["context"]), &|item| {
                        item.part == part || item.part == 0 || is_inherited(item)
                    });
                }
            }
            // A copy that differs in one line merges to the same day and that line.
            home.put(format!("scratchpad/{TODAY}.sync-conflict-1.md"), format!("{text}- extra\n"));
            home.ok(&["merge"]);
            for (part, (project, _)) in PARTS.into_iter().enumerate().filter(|(_, (_, branch))| *branch != "fix/tax") {
                agrees("merge", &home.ok(&["show", "--project", project]), &|item| PARTS[item.part].0 == PARTS[part].0);
            }
        }
    }
}
