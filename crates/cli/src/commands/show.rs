use anyhow::Result;
use scratchpad_core::pad::page::lossy_warning;

pub use crate::date_argument::DateArgument as Args;
use crate::invocation::Invocation;
use crate::output;

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let page = pad.page(args.resolve(&pad)?)?;
    if page.file.is_lossy() {
        output::message(&format!("Warning: {}.", lossy_warning(page.day)));
    }
    if !pad.has_content(&page) {
        output::message(&format!("{} is empty.", page.day.with_weekday()));
    }
    output::data(page.text())
}
