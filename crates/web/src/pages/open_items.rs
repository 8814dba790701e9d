//! The open items of earlier days.

use maud::{Markup, html};
use scratchpad_core::pad::naming::Listing;
use scratchpad_core::tasks::days;
use scratchpad_core::tasks::open_items::{self, Listed};
use scratchpad_core::text::phrase::{count, grouped};
use scratchpad_core::{Day, Pad};

use super::day::{checkbox, id_of};
use super::widgets;
use crate::{links, markdown};

const OPEN_ITEMS_UNFOLDED: usize = 8;
const MOST_OPEN_ITEMS: usize = 200;
/// Written days. The page must not get slower as the years add up; `scratchpad open --all` reads them all.
const DAYS_SEARCHED: usize = 365;

/// Those first written today are in the day beside them.
pub fn panel(pad: &Pad, listing: &Listing, today: Day) -> Markup {
    let (pages, errors) = days::up_to(pad, listing, today, DAYS_SEARCHED);
    let unread = open_items::has_days_before(listing, &pages).filter(|_| pages.len() >= DAYS_SEARCHED);
    let mut items = open_items::listed(pad, &pages, today);
    let older = items.iter().filter(|item| item.is_older).count();
    items.retain(|item| item.date < today && !item.is_older);
    items.sort_by_key(|item| item.age_days);
    let left_out = items.split_off(items.len().min(MOST_OPEN_ITEMS)).len();
    let (unfolded, folded) = items.split_at(items.len().min(OPEN_ITEMS_UNFOLDED));
    html! {
        h2 { "Open from earlier days" }
        (widgets::notices(&errors))
        @if items.is_empty() && older == 0 && unread.is_none() { p.muted { "Nothing is left over." } }
        (open_list(unfolded))
        @if !folded.is_empty() { details #older-items { summary { (folded.len()) " older" } (open_list(folded)) } }
        @if left_out > 0 { p.muted { code { "scratchpad open" } " lists " (grouped(left_out)) " more." } }
        @if older > 0 || unread.is_some() {
            p.muted {
                @if older > 0 { (count(older, "older open item")) ". " }
                @if let Some(first) = unread { "Days before " (first) " are not counted here. " }
                code { "scratchpad open --all" } " lists all."
            }
        }
    }
}

fn open_list(items: &[Listed]) -> Markup {
    html! {
        ul.open {
            @for Listed { id, date, line, text, age_days, last, project, .. } in items {
                li {
                    (checkbox(&id_of(("open", id)), last.date, last.line, &last.revision, text, false))
                    span { (markdown::inline(text)) @if let Some(project) = project { " " span.chip { (project) } } }
                    a.age href=(links::at_lines(&links::day(*date), *line, *line)) title=(widgets::relative(*age_days)) {
                        (age_days) " d"
                    }
                }
            }
        }
    }
}
