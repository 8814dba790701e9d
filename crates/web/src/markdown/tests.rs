use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use scratchpad_core::Outline;

use super::*;

fn inner(text: &str, extras: Extras) -> String {
    let page = render(text, extras).into_string().replace('\n', "");
    page.strip_prefix(r#"<div class="prose">"#).unwrap().strip_suffix("</div>").unwrap().into()
}

#[test]
fn notes_stay_text() {
    for (text, page) in [
        ("<script>a()</script>", r#"<pre class="raw">&lt;script&gt;a()&lt;/script&gt;</pre>"#),
        ("a <img src=x onerror=b()>", "<p>a &lt;img src=x onerror=b()&gt;</p>"),
        ("[a](javascript:b())", r#"<p><span class="unlinked" title="javascript:b()">a</span></p>"#),
        ("[a](&#106;avascript:b)", r#"<p><span class="unlinked" title="javascript:b">a</span></p>"#),
        ("[a](//x.test)", r#"<p><span class="unlinked" title="//x.test">a</span></p>"#),
        ("javascript://a/%0ab()", "<p>javascript://a/%0ab()</p>"),
        ("![a](https://x.test/a.png)", r#"<p><a href="https://x.test/a.png" rel="noreferrer">a</a></p>"#),
        ("[a](<https://x.test/\" b=\">)", r#"<p><a href="https://x.test/&quot; b=&quot;" rel="noreferrer">a</a></p>"#),
        ("https://x.test/a_b_", r#"<p><a href="https://x.test/a_b_" rel="noreferrer">https://x.test/a_b_</a></p>"#),
        ("```\"><b>\n<i>\n```", r#"<pre><code class="language-&quot;&gt;&lt;b&gt;">&lt;i&gt;</code></pre>"#),
        ("---\na: <b>\n---\n", r#"<pre class="raw">---a: &lt;b&gt;---</pre>"#),
    ] {
        assert_eq!(inner(text, Extras::default()), page);
    }
}

#[test]
fn no_words_vanish() {
    for (text, words) in [
        ("- [RULE]: verify\n- [RULE]: again", "<li>[RULE]: verify</li><li>[RULE]: again</li>"),
        ("```\n[a]: b\n```", "<code>[a]: b</code>"),
        ("![](https://x.test/a.png)", ">https://x.test/a.png</a>"),
        ("| a |\n|---|\n| b | c |\n| d |\n", "<td>b| c</td></tr><tr><td>d</td>"),
    ] {
        let page = inner(text, Extras::default());
        assert!(page.contains(words), "{page}");
    }
}

#[test]
fn a_nest_too_deep_to_parse_is_shown_as_typed() {
    let line = format!("{}a", "- 1. ".repeat(100));
    assert_eq!(inner(&line, Extras::default()), format!("<p>{line}</p>"));
}

#[test]
fn an_insert_takes_the_place_of_its_range_and_cited_lines_are_marked() {
    let text = "- [ ] é\n- b `c`\n- d\n";
    let extras =
        Extras { inserts: vec![(2..5, html! { hr; })], cited: span_of(text, 7, Some(&(8..=8))), ..Extras::default() };
    let page = r#"<ul><li><hr> é</li><li><mark id="cited">b </mark><mark><code>c</code></mark></li><li>d</li></ul>"#;
    assert_eq!(inner(text, extras), page);
}

fn handles(text: &str) -> Vec<(Range<usize>, Markup)> {
    let numbered = lines::with_offsets(text).zip(1..);
    numbered.map(|((start, line), number)| (start..start + line.len(), html! { "#" (number) })).collect()
}

#[test]
fn each_line_with_words_gets_its_handle_before_them() {
    let text = "# a\n\n- `b`\n  [c](http://c)\n```\nd\ne\n```\n**f**\n";
    let page = inner(text, Extras { handles: handles(text), ..Extras::default() });
    for marked in [">#1a", "#3<code>b", "#4<a ", "<code>#6d#7e<", "#9<strong>f"] {
        assert!(page.contains(marked), "{page}");
    }
    assert_eq!(page.matches('#').count(), 6);
}

#[test]
fn paths_and_globs_are_shown_as_typed_and_emphasis_still_works() {
    for text in [
        "src/__init__.py",
        "__init__.py and __main__",
        "*.tmp and *.bak",
        "*.tmp,*.bak",
        "src/*.rs and lib/*.rs",
        "**/*.rs and **/*.ts",
        "test_* and *_test",
        "2*3*4",
        r"C:\me\.config and \\host\_share\*",
        "~/a:~/b",
    ] {
        assert_eq!(inline(text).into_string(), text);
    }
    assert_eq!(inner("C:\\me\\\nb", Extras::default()), r"<p>C:\me\<br />b</p>");
    let page = "<strong>Done.</strong> <em>a</em>, (<em>b</em>) <del>c</del> 很<strong>好</strong>的";
    assert_eq!(inline("**Done.** *a*, (_b_) ~~c~~ 很**好**的").into_string(), page);
}

#[test]
fn an_inline_text_has_links_and_no_blocks() {
    assert_eq!(inline("# [a](http://b) <i>").into_string(), r#"# <a href="http://b" rel="noreferrer">a</a> &lt;i&gt;"#);
}

#[test]
fn a_blank_line_or_a_hidden_one_changes_no_other_item() {
    let hidden = Vec::from_iter(Some(4..13));
    let extras = Extras { inserts: vec![(6..9, html! { input; })], hidden, ..Extras::default() };
    assert_eq!(inner("- a\n- [ ] é\n\n- c\n", extras), "<ul><li>a</li><li>c</li></ul>");
}

const PIECES: [&str; 32] = [
    "\n",
    "\n\n",
    "\n- [ ] ",
    "\n1. TODO ",
    "\t",
    "    ",
    "> ",
    "# ",
    "é",
    "界",
    "`",
    "```",
    "*",
    "~~",
    "\\",
    "&amp;",
    "[",
    "]",
    "]: ",
    "](",
    ")",
    "![",
    "|",
    "\n|-|\n",
    "---",
    "<!--",
    "-->",
    "<x>",
    "<script>",
    "\"",
    "javascript:",
    "http://a.b/",
];

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_note_gives_only_our_tags(pieces in vec(select(&PIECES[..]), 0..24), line in 1..4_usize) {
        let text = pieces.concat();
        let starts = Vec::from_iter(lines::with_offsets(&text).map(|(start, _)| start));
        let boxes = Outline::parse(&text).tasks().map(|found| {
            let (start, state) = (starts[found.index], found.state());
            (start + state.start..start + state.end, html! { input; })
        });
        let cited = span_of(&text, 1, Some(&(line..=line)));
        let page = inner(&text, Extras { inserts: boxes.collect(), handles: handles(&text), cited, hidden: Vec::new() });
        for foreign in ["<x", "<script", "<img", "<!--", "href=\"j"] {
            prop_assert!(!page.contains(foreign), "{page}");
        }
        prop_assert_eq!(page.matches("<a ").count(), page.matches("</a>").count());
    }
}
