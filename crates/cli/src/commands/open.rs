use anyhow::Result;
use scratchpad_core::Project;
use scratchpad_core::pad::known::scope_to_read;
use scratchpad_core::tasks::days;
use scratchpad_core::tasks::open_items::{self, Listed, WINDOW};
use scratchpad_core::tasks::upcoming::{self, Planned};
use scratchpad_core::text::phrase::count;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Also list tasks from before the last 14 written days, and those more than 14 days ahead
    #[arg(long)]
    all: bool,
    /// Only this project's, or `none` for the general part's
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let (pad, caller) = invocation.open()?;
    let (today, listing) = (pad.today()?, pad.list()?);
    let scope = scope_to_read(&pad, caller.project.as_ref(), args.project.as_deref().unwrap_or_default())?;
    let (pages, mut errors) = days::up_to(&pad, &listing, today, usize::MAX);
    let (mut planned, later_errors) = upcoming::all(&pad, &listing, today);
    errors.extend(later_errors);

    let mut items = open_items::listed(&pad, &pages, today);
    items.retain(|item| scope.holds(item.project.as_ref()));
    let (rows, older): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| args.all || !item.is_older);
    if rows.is_empty() && errors.is_empty() && !args.json {
        output::message(&match older.len() {
            0 => "Nothing is open.".into(),
            _ => format!("Nothing is open today, or in the {WINDOW} written days before."),
        });
    }
    output::list(&rows, args.json, row)?;
    if !older.is_empty() {
        output::message(&format!("{}: `scratchpad open --all` lists all.", count(older.len(), "older open item")));
    }
    planned.retain(|line| scope.holds(line.project.as_ref()));
    let (planned, far): (Vec<_>, Vec<_>) = planned.into_iter().partition(|line| args.all || line.is_near(today));
    if !planned.is_empty() && !args.json {
        output::data(if rows.is_empty() { "Coming up:" } else { "\nComing up:" })?;
        output::list(&planned, false, planned_row)?;
    }
    if !far.is_empty() {
        output::message(&format!("{}: `scratchpad open --all` lists all.", count(far.len(), "later task")));
    }
    output::fail_on(&errors)
}

fn row(item: &Listed) -> String {
    let children: String = item.children.iter().map(|child| format!("\n{:25}{child}", "")).collect();
    let under = item.under.as_ref().map(|under| format!("  (under {under})")).unwrap_or_default();
    let place = under + &label(item.project.as_ref());
    format!("{}  {} {:>4}d  {}{place}{children}", item.id, item.date, item.age_days, item.text)
}

fn planned_row(line: &Planned) -> String {
    let (id, weekday) = (line.id.as_deref().unwrap_or_default(), line.date.date().format("%a"));
    format!("{id:5}  {}   {weekday}  {}{}", line.date, line.text, label(line.project.as_ref()))
}

fn label(project: Option<&Project>) -> String {
    project.map(|project| format!("  [{project}]")).unwrap_or_default()
}
