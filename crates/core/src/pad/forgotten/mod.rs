//! What was forgotten, in a form that reaches the other machines without the text.
//!
//! Each `forget` leaves a `record` in the pad folder, which holds the `traces` of the lines that it erased. No clock decides
//! anything: a line that is written `again` by someone who has the record gets a mark beside it, and is then left alone.

pub mod again;
mod halves;
pub mod record;
pub mod traces;
