//! One of memory's files, at the lines that a hit or a citation points to.

use maud::{Markup, html};
use serde::Deserialize;

use super::layout::Layout;
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::filter::Filter;
use crate::links::Lines;
use crate::markdown::{self, Extras};

#[derive(Deserialize)]
pub struct Name {
    path: String,
}

pub fn page(app: &App, Name { path }: Name, Lines { lines }: Lines, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    let text = scratchpad_search::memory_file(&pad, &path)?;
    let text = text.ok_or_else(|| Failure::missing("memory has no such file"))?;
    let cited = markdown::span_of(&text, 1, lines.as_ref());
    Ok(Layout { title: &path, tab: None }.filtered(
        &pad,
        filter,
        html! {
            .narrow {
                header.title { h1.path { (path) } }
                article.card { (markdown::render(&text, Extras { cited, ..Extras::default() })) }
            }
        },
    ))
}
