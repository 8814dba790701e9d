//! From the parser's events to HTML, with our own markup among the note's words.

use std::collections::VecDeque;
use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use super::as_typed;
use super::extras::Extras;
use crate::links::ANCHOR;

const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

#[derive(Default)]
pub struct Renderer<'a> {
    text: &'a str,
    inserts: VecDeque<(Range<usize>, Markup)>,
    handles: VecDeque<(Range<usize>, Markup)>,
    /// The text up to here has been shown or replaced.
    done_to: usize,
    /// Whether the next or the open paragraph goes without its tags.
    is_bare: bool,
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
    pub fn new(text: &'a str, Extras { inserts, handles, cited, .. }: Extras) -> Self {
        Self { text, inserts: inserts.into(), handles: handles.into(), cited, ..Self::default() }
    }

    pub fn only_words_after(&mut self, offset: usize) {
        self.done_to = offset;
        self.is_bare = true;
    }

    pub fn frontmatter(&mut self, length: usize) {
        if length > 0 {
            self.markup(r#"<pre class="raw">"#);
            self.source(0..length);
            self.markup("</pre>");
        }
    }

    /// `body` is what the parser gets in place of the text from `start` on.
    pub fn body(&mut self, body: &'a str, start: usize) {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let mut events = Parser::new_ext(body, options).into_offset_iter().peekable();
        let is_verbatim = |event: &Event, range: &Range<usize>| match event {
            Event::Text(it) | Event::Html(it) | Event::InlineHtml(it) => **it == body[range.clone()],
            _ => false,
        };
        while let Some((event, mut range)) = events.next() {
            if is_verbatim(&event, &range) {
                // The parser splits text at every `_` and `[`, also in the middle of a bare link.
                while let Some((_, next)) =
                    events.next_if(|(event, next)| next.start == range.end && is_verbatim(event, next))
                {
                    range.end = next.end;
                }
                // A backslash is shown even where markdown takes it for an escape, as in `C:\me\.config`.
                let backslash = usize::from(body[..range.start].ends_with('\\'));
                self.source(start + range.start - backslash..start + range.end);
                continue;
            }
            if let Some(mark) = as_typed::mark_of(&event, body, range.clone()) {
                self.source(start + mark.start..start + mark.end);
                if event != Event::HardBreak {
                    continue;
                }
            }
            match (&event, events.peek()) {
                // Markdown drops the cells that a row has beyond its header's.
                (Event::End(TagEnd::TableCell), Some((Event::End(TagEnd::TableRow), row))) => {
                    let surplus = body.get(range.end..row.end).unwrap_or_default();
                    let surplus = surplus.trim_end().trim_end_matches(['|', ' ']);
                    self.source(start + range.end..start + range.end + surplus.len());
                }
                // An append's blank line would wrap every item above it anew, and cost the page its selection.
                (Event::Start(Tag::Item), Some((Event::Start(Tag::Paragraph), _))) => self.is_bare = true,
                _ => {}
            }
            self.event(event, start + range.start);
        }
    }

    pub fn finish(self) -> Markup {
        let mut page = String::new();
        pulldown_cmark::html::push_html(&mut page, self.events.into_iter());
        PreEscaped(page)
    }

    /// Puts out the handle of the line that has the offset `at`, unless that was done.
    fn handle(&mut self, at: usize) {
        while let Some((line, handle)) = self.handles.pop_front_if(|(line, _)| line.start <= at) {
            if at < line.end && self.links.is_empty() {
                self.markup(handle.into_string());
            }
        }
    }

    fn markup(&mut self, markup: impl Into<String>) {
        self.events.push(Event::InlineHtml(markup.into().into()));
    }

    fn event(&mut self, event: Event<'a>, at: usize) {
        if matches!(
            event,
            Event::Text(_)
                | Event::Code(_)
                | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
        ) {
            self.handle(at);
        }
        match event {
            Event::Start(Tag::Paragraph) if self.is_bare => {}
            Event::End(TagEnd::Paragraph) if self.is_bare => self.is_bare = false,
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
        let mut at = range.start.max(self.done_to);
        while at < range.end {
            self.handle(at);
            if let Some((replaced, markup)) = self.inserts.pop_front_if(|(replaced, _)| replaced.start <= at) {
                self.markup(markup.into_string());
                at = at.max(replaced.end);
                continue;
            }
            let next_insert = self.inserts.front().map(|(replaced, _)| replaced.start);
            let next_handle = self.handles.front().map(|(line, _)| line.start);
            let edges = [self.cited.start, self.cited.end].into_iter().chain(next_insert).chain(next_handle);
            let end = edges.filter(|&edge| edge > at).fold(range.end, usize::min);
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
        self.done_to = at;
    }

    fn words(&mut self, at: usize, words: Markup) {
        let marked = if self.cited.contains(&at) {
            let is_first = !std::mem::replace(&mut self.is_anchored, true);
            html! { mark id=[is_first.then_some(ANCHOR)] { (words) } }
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
