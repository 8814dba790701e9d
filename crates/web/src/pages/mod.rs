//! The pages. Showing one changes nothing; its forms and boxes post to the API.

mod block;
mod changes;
mod conversation;
mod day;
mod day_text;
mod file;
mod heat_map;
mod history;
mod layout;
mod lessons;
mod memory;
mod note;
mod open_items;
mod project;
mod project_menu;
mod report;
mod search;
mod settings;
mod sign_in;
mod status;
mod tasks;
mod week;
mod widgets;

use axum::http::Uri;
use maud::{Markup, html};

use self::layout::Layout;
use crate::failure::{Code, Failure};
use crate::markdown;
use crate::routes::Routes;

/// How far back a page looks where the command reads every day, so that it is as quick after ten years as after one.
const DAYS_BACK: i64 = 365;

pub fn add_to(routes: Routes) -> Routes {
    routes
        .page("/", day::today)
        .page("/day/{date}", day::any)
        .page("/week", week::current)
        .page("/week/{week}", week::any)
        .page("/tasks", tasks::page)
        .page("/report", report::page)
        .page("/projects", project::page)
        .page("/memory", memory::page)
        .page("/memory/notes/{id}", note::page)
        .page("/memory/lessons", lessons::page)
        .page("/memory/changes", changes::page)
        .page("/file/{*path}", file::page)
        .page("/conversations/{name}", conversation::page)
        .page("/search", search::page)
        .page("/status", status::page)
}

pub fn failure(failure: &Failure, uri: &Uri) -> Markup {
    if failure.code == Code::Unauthorized {
        return sign_in::page(failure, uri);
    }
    let title = failure.code.status().canonical_reason().unwrap_or_default();
    Layout { title, tab: None }.around(html! {
        .narrow {
            h1 { (title) }
            p.sentence role="alert" { (markdown::line(&failure.error)) }
        }
    })
}
