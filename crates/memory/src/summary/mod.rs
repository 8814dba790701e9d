//! Making the summary of a day: word for word, computed, or by a model.

pub mod computed;
pub mod modelled;
mod prompt;
pub mod ticks;
pub mod verbatim;
