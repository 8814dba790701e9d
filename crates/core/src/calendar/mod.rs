//! Days, weeks, the clock and date formats.

pub mod clock;
pub mod day;
pub mod moment;
pub mod pattern;
pub mod week;
