//! One of memory's files, at the lines that a hit or a citation points to.

use maud::{Markup, html};
use serde::Deserialize;

use super::layout::Layout;
use crate::app::App;
use crate::cited::CitedLines;
use crate::failure::{Answer, Failure};
use crate::filter::Filter;
use crate::markdown::{self, Extras};

#[derive(Deserialize)]
pub struct Name {
    path: String,
}

pub fn page(app: &App, Name { path }: Name, lines: CitedLines, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    let text = scratchpad_search::memory_file(&pad, &path)?;
    let text = text.ok_or_else(|| Failure::missing("memory has no such file"))?;
    let cited = lines.find_in(&text, 1);
    Ok(Layout { title: &path, tab: None }.filtered(
        &pad,
        filter,
        html! {
            .narrow {
                header.title { h1.path { (path) } }
                article.card #file data-live {
                    (lines.notice(&cited, "file"))
                    (markdown::render(&text, Extras { cited, ..Extras::default() }))
                }
            }
        },
    ))
}
