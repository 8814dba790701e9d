use anyhow::Result;
use scratchpad_core::Day;
use scratchpad_core::text::cut;
use scratchpad_core::text::phrase::{count, excerpt};
use serde::Serialize;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    date: Day,
    path: String,
    characters: usize,
    is_empty: bool,
    #[serde(skip)]
    opening: String,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let (mut rows, mut errors) = (Vec::new(), Vec::new());
    for date in pad.list()?.days {
        match pad.page(date) {
            Ok(page) => rows.push(Row {
                date,
                path: page.path.to_string_lossy().into(),
                characters: cut::length(page.text()),
                is_empty: !pad.has_content(&page),
                opening: excerpt(page.outline().content().next().map_or("", |line| line.text), 44),
            }),
            Err(error) => errors.push(error),
        }
    }
    if rows.is_empty() && errors.is_empty() && !args.json {
        output::message(&format!(
            "There are no days in {}. `scratchpad add TEXT` starts one.",
            pad.config.dir.display()
        ));
    }
    output::list(&rows, args.json, |row| {
        let size = if row.is_empty {
            "empty".into()
        } else {
            format!("{:>17}  {}", count(row.characters, "character"), row.opening)
        };
        format!("{} {}  {size}", row.date, row.date.date().format("%a"))
    })?;
    output::fail_on(&errors)
}
