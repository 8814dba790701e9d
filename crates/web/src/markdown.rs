//! Notes as HTML. What they hold stays text: no tag of theirs gets through, and nothing is loaded.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use linkify::{LinkFinder, LinkKind};
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::blocks;

use crate::links::CITED;

/// A browser takes seconds over this much, and an open page asks for it again and again.
pub const SHOWN_BYTES: usize = 1 << 20;

const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

#[derive(Default)]
pub struct Extras {
    /// Our own markup, in order, each in the place of a range of the text.
    pub inserts: Vec<(Range<usize>, Markup)>,
    /// The bytes to highlight.
    pub cited: Range<usize>,
}

/// The bytes of those `lines`, in a text that starts on `first_line`. Empty if it has none of them.
pub fn span_of(text: &str, first_line: usize, lines: Option<&RangeInclusive<usize>>) -> Range<usize> {
    let numbered = (first_line..).zip(lines::with_offsets(text));
    let wanted = numbered.filter(|(number, _)| lines.is_some_and(|lines| lines.contains(number)));
    wanted.map(|(_, (start, line))| start..start + line.len()).reduce(|all, next| all.start..next.end).unwrap_or(0..0)
}

pub fn render(whole: &str, extras: Extras) -> Markup {
    let text = &whole[..whole.floor_char_boundary(SHOWN_BYTES)];
    let start = blocks::split_frontmatter(text).0.len();
    let mut renderer = Renderer { text, inserts: extras.inserts.into(), cited: extras.cited, ..Renderer::default() };
    if start > 0 {
        renderer.markup(r#"<pre class="raw">"#);
        renderer.source(0..start);
        renderer.markup("</pre>");
    }
    let body = without_definitions(&blocks::for_parser(&text[start..]));
    let mut events =
        Parser::new_ext(&body, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter().peekable();
    let is_verbatim = |event: &Event, range: &Range<usize>| matches!(event, Event::Text(it) | Event::Html(it) | Event::InlineHtml(it) if **it == body[range.clone()]);
    while let Some((event, mut range)) = events.next() {
        if is_verbatim(&event, &range) {
            // The parser splits text at every `_` and `[`, also in the middle of a bare link.
            while let Some((_, next)) =
                events.next_if(|(event, next)| next.start == range.end && is_verbatim(event, next))
            {
                range.end = next.end;
            }
            renderer.source(start + range.start..start + range.end);
            continue;
        }
        // Markdown drops the cells that a row has beyond its header's.
        if let (Event::End(TagEnd::TableCell), Some((Event::End(TagEnd::TableRow), row))) = (&event, events.peek()) {
            let surplus = body.get(range.end..row.end).unwrap_or_default().trim_end().trim_end_matches(['|', ' ']);
            renderer.source(start + range.end..start + range.end + surplus.len());
        }
        renderer.event(event, start + range.start);
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, renderer.events.into_iter());
    html! {
        @if text.len() < whole.len() { p.notice { "Only the first 1 MiB is shown. An editor has the rest." } }
        .prose { (PreEscaped(page)) }
    }
}

/// Markdown hides a line such as `- [RULE]: verify` as a link's definition. The parser gets another mark in the
/// colon's place, and the page shows the note's own.
fn without_definitions(text: &str) -> String {
    let defuse = |line: &str| match line.split_once("]:") {
        Some((label, rest))
            if label.trim_start_matches(|c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit()).starts_with('[')
                && !label.contains(['`', ']']) =>
        {
            format!("{label}];{rest}")
        }
        _ => line.into(),
    };
    text.split_inclusive('\n').map(defuse).collect()
}

/// One line with its code spans set as code, and nothing else taken for markup.
pub fn line(text: &str) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @for (index, piece) in text.split(|c| c == '`' && is_paired).enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

#[derive(Default)]
struct Renderer<'a> {
    text: &'a str,
    inserts: VecDeque<(Range<usize>, Markup)>,
    /// Where the last insert ended.
    replaced_to: usize,
    cited: Range<usize>,
    is_anchored: bool,
    /// Those that are open.
    links: Vec<Link>,
    events: Vec<Event<'a>>,
}

#[derive(Default)]
struct Link {
    closer: &'static str,
    /// Escaped.
    url: String,
    events_before: usize,
}

impl<'a> Renderer<'a> {
    fn markup(&mut self, markup: impl Into<String>) {
        self.events.push(Event::InlineHtml(markup.into().into()));
    }

    fn event(&mut self, event: Event<'a>, at: usize) {
        match event {
            Event::Html(text) | Event::InlineHtml(text) | Event::Text(text) => self.words(at, html! { (text) }),
            Event::Code(code) => self.words(at, html! { code { (code) } }),
            Event::Start(Tag::HtmlBlock) => self.markup(r#"<pre class="raw">"#),
            Event::End(TagEnd::HtmlBlock) => self.markup("</pre>"),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => self.open_link(&dest_url),
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let Link { closer, url, events_before } = self.links.pop().unwrap_or_default();
                // A pasted image has no words.
                if self.events.len() == events_before {
                    self.markup(url);
                }
                self.markup(closer);
            }
            // Alignment would be an inline style, which the page's policy forbids.
            Event::Start(Tag::Table(columns)) => {
                self.events.push(Event::Start(Tag::Table(vec![Alignment::None; columns.len()])));
            }
            // People write notes by the line.
            Event::SoftBreak => self.events.push(Event::HardBreak),
            other => self.events.push(other),
        }
    }

    fn open_link(&mut self, url: &str) {
        let escaped = html! { (url) }.into_string();
        let (opener, closer) = if is_safe(url) && self.links.is_empty() {
            (format!(r#"<a href="{escaped}" rel="noreferrer">"#), "</a>")
        } else {
            (format!(r#"<span class="unlinked" title="{escaped}">"#), "</span>")
        };
        self.markup(opener);
        self.links.push(Link { closer, url: escaped, events_before: self.events.len() });
    }

    /// Text that stands in the source as it is shown, so that a part of it can be highlighted or replaced.
    fn source(&mut self, range: Range<usize>) {
        let mut at = range.start.max(self.replaced_to);
        while at < range.end {
            if let Some((replaced, markup)) = self.inserts.pop_front_if(|(replaced, _)| replaced.start <= at) {
                self.markup(markup.into_string());
                self.replaced_to = replaced.end;
                at = at.max(replaced.end);
                continue;
            }
            let next_insert = self.inserts.front().map(|(replaced, _)| replaced.start);
            let edges = [self.cited.start, self.cited.end].into_iter().chain(next_insert).filter(|&edge| edge > at);
            let end = edges.fold(range.end, usize::min);
            let piece = &self.text[at..end];
            self.words(
                at,
                if self.links.is_empty() {
                    with_links(piece)
                } else {
                    html! { (piece) }
                },
            );
            at = end;
        }
    }

    fn words(&mut self, at: usize, words: Markup) {
        let marked = if self.cited.contains(&at) {
            let is_first = !std::mem::replace(&mut self.is_anchored, true);
            html! { mark id=[is_first.then_some(CITED)] { (words) } }
        } else {
            words
        };
        self.markup(marked.into_string());
    }
}

fn with_links(text: &str) -> Markup {
    html! {
        @for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            @let text = span.as_str();
            @if span.kind().is_some() && is_safe(text) { a href=(text) rel="noreferrer" { (text) } } @else { (text) }
        }
    }
}

fn is_safe(url: &str) -> bool {
    SCHEMES.iter().any(|scheme| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use scratchpad_core::text::markdown::task;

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
            (
                "[a](<https://x.test/\" b=\">)",
                r#"<p><a href="https://x.test/&quot; b=&quot;" rel="noreferrer">a</a></p>"#,
            ),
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
        let extras = Extras { inserts: vec![(2..5, html! { hr; })], cited: span_of(text, 7, Some(&(8..=8))) };
        let page =
            r#"<ul><li><hr> é</li><li><mark id="cited">b </mark><mark><code>c</code></mark></li><li>d</li></ul>"#;
        assert_eq!(inner(text, extras), page);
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
            let boxes = task::tasks(&text).into_iter().map(|found| {
                let (start, state) = (starts[found.index], found.state());
                (start + state.start..start + state.end, html! { input; })
            });
            let page = inner(&text, Extras { inserts: boxes.collect(), cited: span_of(&text, 1, Some(&(line..=line))) });
            for foreign in ["<x", "<script", "<img", "<!--", "href=\"j"] {
                prop_assert!(!page.contains(foreign), "{page}");
            }
            prop_assert_eq!(page.matches("<a ").count(), page.matches("</a>").count());
        }
    }
}
