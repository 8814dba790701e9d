use anyhow::Result;
use scratchpad_core::Week;
use scratchpad_core::text::phrase::count;
use scratchpad_memory::weeks::view::{self, DayView, WeekView};

use crate::invocation::Invocation;
use crate::output;

const BAR_CELLS: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// YYYY-Www, or any date in the week, such as -7 [default: this week]
    #[arg(allow_negative_numbers = true)]
    week: Option<String>,
    /// Print one JSON array, with an item per day
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let week = Week::parse(args.week.as_deref().unwrap_or_default(), pad.today()?)?;
    let view = view::view(&pad, week)?;
    output::data(&if args.json { serde_json::to_string(&view.days)? } else { describe(&view) })?;
    if view.is_broken {
        let path = view.path.display();
        output::message(&format!(
            "{path} has a broken header. `scratchpad rollup` sets it aside and rebuilds the week."
        ));
    } else if !args.json && view.days.iter().all(|day| day.entry.is_none()) {
        output::message("That week has no entries yet. `scratchpad rollup` makes one for each past day.");
    }
    output::fail_on(&view.errors)
}

fn describe(view: &WeekView) -> String {
    let busiest = view.days.iter().filter_map(|day| day.items).max().unwrap_or(0).max(BAR_CELLS);
    let chart: String = view.days.iter().map(|day| row(day, busiest)).collect();
    let coverage = view.coverage.as_ref().map(|line| format!("\n{line}\n")).unwrap_or_default();
    let preface = if view.preface.is_empty() { String::new() } else { format!("\n{}", view.preface) };
    let mut entries = String::new();
    for day in &view.days {
        let parts: Vec<String> = day.entry.iter().cloned().chain(day.done_elsewhere_list()).collect();
        if !parts.is_empty() {
            entries += &format!("\n## {}\n\n{}", day.date.with_weekday(), parts.join("\n"));
        }
    }
    format!("# {} ({})\n\n{chart}{coverage}{preface}{entries}", view.week.title(), view.week)
}

fn row(day: &DayView, busiest: usize) -> String {
    let bar = "█".repeat((day.items.unwrap_or(0) * BAR_CELLS).div_ceil(busiest));
    let numbers = match (day.items, day.progress().describe()) {
        (None, _) => "unreadable".into(),
        (Some(0), progress) => progress.unwrap_or_default(),
        (Some(items), None) => count(items, "item"),
        (Some(items), Some(progress)) => format!("{}, {progress}", count(items, "item")),
    };
    format!("{}  {bar:·<BAR_CELLS$}  {numbers}", day.date.date().format("%a %m-%d")).trim_end().to_owned() + "\n"
}
