use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use scratchpad_app::rollup::{self, OwnPad};
use scratchpad_memory::rollup::{Options, Outcome, Progress, Report};
use scratchpad_memory::schedule;
use serde::Serialize;

use crate::invocation::Invocation;
use crate::output;

/// A shorter run is over before a bar could be read.
const LONG_RUN: Duration = Duration::from_millis(500);
const LARGE_IMPORT_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Say what would be sent where, and write and send nothing
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run: print the exact text that would be sent
    #[arg(long, requires = "dry_run")]
    verbose: bool,
    /// Try every failed or abandoned day now
    #[arg(long)]
    retry: bool,
    /// Use the model for days older than `catch_up_days` too, and for those with only a computed entry
    #[arg(long)]
    backfill: bool,
    /// Roll up the shared pad and every project's own, as the schedule does
    #[arg(long)]
    all: bool,
    /// Print one JSON object on a terminal too
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Reports {
    #[serde(flatten)]
    first: Report,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    own_pads: Vec<OwnPad>,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let reports = roll_up(invocation, args)?;
    let own = reports.own_pads.iter().map(|own| (format!("{}: ", own.dir.display()), &own.report));
    let named: Vec<(String, &Report)> = std::iter::once((String::new(), &reports.first)).chain(own).collect();
    for (name, report) in &named {
        report.warnings.iter().for_each(|warning| output::warn(format!("{name}{warning}")));
    }
    if args.json || !io::stdout().is_terminal() {
        output::json(&reports)?;
    } else {
        named.iter().try_for_each(|(name, report)| output::data(&sentences(name, report)))?;
    }
    let failed = named.iter().filter(|(_, report)| report.status == Outcome::Error);
    let failures: Vec<String> = failed.map(|(name, report)| format!("{name}{}", report.message)).collect();
    if !failures.is_empty() {
        bail!("{}", failures.join("\n"));
    }
    Ok(())
}

fn roll_up(invocation: &Invocation, args: &Args) -> Result<Reports> {
    let environment = &invocation.environment;
    let options =
        Options { dry_run: args.dry_run, backfill: args.backfill, retry: args.retry, shows_requests: args.verbose };
    // It draws only on a terminal.
    let bar = ProgressBar::no_length();
    let in_days = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} days")?;
    let in_bytes = ProgressStyle::with_template("Importing conversations {wide_bar} {bytes}/{total_bytes} {eta}")?;
    let start = Instant::now();
    let show = |progress| match progress {
        Progress::Waiting => output::message("Another rollup of this pad is under way; waiting for it to end."),
        Progress::Importing { done, total } if total > LARGE_IMPORT_BYTES => {
            if bar.length() != Some(total) {
                bar.set_style(in_bytes.clone());
                bar.set_length(total);
            }
            bar.set_position(done);
        }
        Progress::At { day, done, total, is_asking_model } if is_asking_model || start.elapsed() > LONG_RUN => {
            bar.set_style(in_days.clone());
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(format!("{} {day}", if is_asking_model { "Asking the model about" } else { "Rolling up" }));
        }
        Progress::At { .. } | Progress::Importing { .. } => {}
    };
    let (first, own_pads) = if args.all || schedule::is_job(environment) {
        rollup::run_all(environment, options, &show)
    } else {
        (rollup::run(environment, options, &show), Vec::new())
    };
    bar.finish_and_clear();
    Ok(Reports { first, own_pads })
}

/// The days that there is more to say about, and then the outcome. That of a failed run goes out as the error.
fn sentences(name: &str, report: &Report) -> String {
    let details = report.days.iter().filter_map(|day| Some(format!("{name}{}: {}\n", day.date, day.detail.as_ref()?)));

    let requests = report.requests.iter().map(|it| format!("--- {name}{} ---\n{}\n", it.date, it.prompt.text()));
    let mut text: String = requests.chain(details).collect();
    if report.status != Outcome::Error {
        text += &format!("{name}{}\n", report.message);
    }
    text
}
