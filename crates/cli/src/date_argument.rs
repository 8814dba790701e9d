//! The `[DATE]` that many commands take.

use anyhow::Result;
use scratchpad_core::{Day, Pad};

#[derive(clap::Args)]
pub struct DateArgument {
    /// YYYY-MM-DD, today (the default), yesterday, tomorrow, or an offset such as -3 or +1
    #[arg(allow_negative_numbers = true)]
    pub date: Option<String>,
}

impl DateArgument {
    pub fn resolve(&self, pad: &Pad) -> Result<Day> {
        resolve(pad, self.date.as_deref())
    }
}

pub fn resolve(pad: &Pad, date: Option<&str>) -> Result<Day> {
    Day::parse(date.unwrap_or_default(), pad.today()?)
}
