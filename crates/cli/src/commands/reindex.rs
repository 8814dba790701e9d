use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use scratchpad_core::Pad;
use scratchpad_core::text::phrase::count;
use scratchpad_search::Stage;

use crate::output;

pub fn run() -> Result<()> {
    let pad = Pad::load()?;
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
    // Without the model, the keyword index is still worth having.
    let fetched = if pad.config.memory.semantic { scratchpad_search::fetch_model(&pad, &mut show) } else { Ok(()) };
    let report = scratchpad_search::rebuild(&pad, &mut show);
    bar.finish_and_clear();
    let report = report?;
    output::message(&format!("Indexed {} of {}.", count(report.lines, "line"), count(report.files, "file")));
    if report.embedded > 0 {
        output::message(&format!("Embedded {}.", count(report.embedded, "new line")));
    }
    for warning in &report.warnings {
        output::message(&format!("scratchpad: warning: {warning:#}"));
    }
    fetched
}
