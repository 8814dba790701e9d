//! Days, weeks, the clock and date formats.

pub mod clock;
pub mod day;
pub mod mention;
pub mod moment;
mod name_format;
pub mod pattern;
pub mod week;
