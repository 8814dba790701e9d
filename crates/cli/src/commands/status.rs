use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::text::phrase::count;
use scratchpad_memory::Machine;
use scratchpad_memory::status::{self, FailedDay, Run};

use crate::invocation::Invocation;
use crate::output;

const TIME: &str = "%a %Y-%m-%d %H:%M";

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let (pad, machine) = (invocation.pad()?, Machine::new(&invocation.environment)?);
    let status = status::read(&pad, &machine, None)?;
    if args.json {
        return output::json(&status);
    }
    let next_run = match (status.next_run, &status.scheduled_on) {
        (Some(time), _) => time.format(TIME).to_string(),
        (None, Some(other)) if *other != machine.name => format!("on the machine {other}"),
        (None, _) => "not scheduled; `scratchpad schedule install` sets it up".into(),
    };
    let mut failed_days: Vec<String> = status.failed_days.iter().map(describe_failure).collect();
    failed_days.extend(status.days_in_error().map(|(day, cause)| format!("{day} was not rolled up: {cause}")));
    let mut rows = vec![
        ("Model", status.model.unwrap_or_else(|| "none; entries are computed, and nothing is sent".into())),
        ("Next run", next_run),
        ("Failed days", if failed_days.is_empty() { "none".into() } else { failed_days.join("\n") }),
    ];
    if status.unconfirmed_rules > 0 {
        let rules = count(status.unconfirmed_rules, "rule");
        rows.push(("Waiting", format!("{rules} for you to confirm; see `scratchpad facts`")));
    }
    let [good, last] =
        [&status.last_good_run, &status.last_run].map(|run| run.as_ref().map(|run| describe_run(&pad, run)));
    rows.push(("Last good run", good.clone().unwrap_or_else(|| "none yet".into())));
    rows.extend(last.filter(|last| Some(last) != good.as_ref()).map(|last| ("Last run", last)));
    rows.extend(status.warnings.into_iter().map(|warning| ("Warning", warning.to_string())));
    let indent = format!("\n{:15}", "");
    rows.iter().try_for_each(|(label, text)| output::data(&format!("{label:15}{}", text.replace('\n', &indent))))
}

fn describe_failure(day: &FailedDay) -> String {
    format!("{} {} after {}: {}", day.date, day.marker.name(), count(day.attempts as usize, "attempt"), day.reason)
}

fn describe_run(pad: &Pad, run: &Run) -> String {
    let time = pad.config.clock.local(run.time).format(TIME);
    let newest = run.output.rolled_date.map(|day| format!(" Newest day: {day}.")).unwrap_or_default();
    format!("{time}, {}\n{}{newest}", run.cost(), run.output.message)
}
