use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use scratchpad_core::text::phrase::count;
use scratchpad_search::Stage;

use crate::invocation::Invocation;
use crate::output;

pub fn run(invocation: &Invocation) -> Result<()> {
    let pad = invocation.pad()?;
    // It draws only on a terminal.
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {eta}")?);
    let mut show = |stage, done: usize, total: usize| {
        let (message, unit) = match stage {
            Stage::Download => ("Downloading the model (KB)", 1000),
            Stage::Files => ("Indexing files", 1),
            Stage::Vectors => ("Embedding lines", 1),
        };
        if bar.message() != message {
            bar.reset();
            bar.set_message(message);
        }
        bar.set_length((total / unit) as u64);
        bar.set_position((done / unit) as u64);
    };
    let outcome = scratchpad_app::search::reindex(&pad, &invocation.environment, &mut show);
    bar.finish_and_clear();
    let (report, fetched) = outcome?;
    output::message(&format!("Indexed {} of {}.", count(report.lines, "line"), count(report.files, "file")));
    if report.embedded > 0 {
        output::message(&format!("Embedded {}.", count(report.embedded, "new line")));
    }
    // A model that could not be had is missed by the indexing too.
    let failure = fetched.as_ref().err().map(|error| error.root_cause().to_string());
    for warning in &report.warnings {
        if !failure.as_ref().is_some_and(|cause| warning.to_string().ends_with(cause)) {
            output::warn(warning);
        }
    }
    fetched
}
