//! Making the summary of a day: word for word, computed, or by a model.

pub(crate) mod computed;
pub mod digest;
pub(crate) mod modelled;
pub(crate) mod prompt;
pub(crate) mod ticks;
pub(crate) mod verbatim;
