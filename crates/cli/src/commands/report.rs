use anyhow::Result;
use scratchpad_app::report::{self, Request};
use scratchpad_core::Day;
use scratchpad_core::pad::known::scope_to_read;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The first day, such as -4 [default: the last earlier day that had work]
    #[arg(long, value_name = "DATE", allow_negative_numbers = true)]
    since: Option<String>,
    /// The last day [default: today]
    #[arg(long, value_name = "DATE", allow_negative_numbers = true)]
    until: Option<String>,
    /// Only this project, or `none` for the general part
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let (pad, caller) = invocation.open()?;
    let today = pad.today()?;
    let day = |date: &Option<String>| date.as_deref().map(|date| Day::parse(date, today)).transpose();
    let scope = scope_to_read(&pad, caller.project.as_ref(), args.project.as_deref().unwrap_or_default())?;
    let request = Request { since: day(&args.since)?, until: day(&args.until)?, scope, days_back: None };
    let report = report::report(&pad, &request)?;
    if args.json {
        output::data(&serde_json::to_string(&report)?)?;
    } else {
        output::data(&report.to_string())?;
        report.omissions().iter().for_each(|omission| output::message(omission));
    }
    output::fail_on(&report.errors)
}
