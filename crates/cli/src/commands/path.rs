use anyhow::Result;

pub use crate::date_argument::DateArgument as Args;
use crate::invocation::Invocation;
use crate::output;

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    output::data(&pad.path(args.resolve(&pad)?).to_string_lossy())
}
