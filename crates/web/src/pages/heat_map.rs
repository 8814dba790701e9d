//! A year of days, shaded by how much was written on each.

use chrono::Datelike;
use maud::{Markup, html};
use scratchpad_core::pad::naming::Listing;

use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad, Page, Week};

use super::widgets::day_name;
use crate::links;

const WEEKS: i64 = 53;
const SPAN: i64 = 7 * WEEKS;

/// The lines that a day needs for each shade.
const SHADES: [usize; 4] = [1, 5, 9, 16];

/// The year that has `shown`. Years are counted from this week, so that the map stands still while one moves in it.
pub fn around(pad: &Pad, listing: &Listing, shown: Day, today: Day) -> Markup {
    let to_sunday = (Week::of(today).end() - today.date()).num_days();
    // A day after this week extends the map, since a year that starts next Monday would be blank.
    let last = to_sunday.max((Week::of(shown).end() - today.date()).num_days());
    let first = last - SPAN * ((last - shown.days_since(today)).div_euclid(SPAN) + 1) + 1;
    let days: Vec<Option<Day>> = (first..first + SPAN).map(|offset| today.offset(offset)).collect();
    let other_year =
        |offset: i64, is_written: bool| if is_written { shown.offset(offset).map(links::day) } else { None };
    let before = other_year(-SPAN, listing.days.first().is_some_and(|day| day.days_since(today) < first));
    let has_later = listing.days.last().is_some_and(|day| day.days_since(today) >= first + SPAN);
    let after = other_year(SPAN, has_later || first + SPAN <= 0);
    html! {
        header.row {
            h2.grow { "The year" }
            @if let Some(link) = before { a.muted href=(link) { "‹ Earlier" } }
            @if let Some(link) = after { a.muted href=(link) { "Later ›" } }
        }
        nav.heat #heat aria-label="Days" {
            .weeks {
                @for week in days.chunks(7) {
                    span.month { @if let Some(day) = week[0].filter(|day| day.date().day() <= 7) { (day.date().format("%b")) } }
                    @for day in week { @if let Some(day) = *day { (cell(pad, listing, day, shown, today)) } @else { span {} } }
                }
            }
        }
    }
}

fn cell(pad: &Pad, listing: &Listing, day: Day, shown: Day, today: Day) -> Markup {
    let count_lines = |page: Page| if pad.has_content(&page) { page.outline().content().count() } else { 0 };
    let lines = if listing.days.binary_search(&day).is_ok() { pad.page_or_start(day).map(count_lines) } else { Ok(0) };
    let shade = lines.as_ref().map_or(1, |lines| SHADES.partition_point(|least| least <= lines));
    let amount = lines.map_or_else(|_| "unreadable".into(), |lines| count(lines, "line"));
    html! {
        a.later[day > today] id={ "heat-" (day) } href=(links::day(day)) data-shade=(shade)
            title={ (day_name(day)) ": " (amount) }
            aria-current=[(day == shown).then_some("date")] tabindex=[(day != shown).then_some("-1")] {}
    }
}
