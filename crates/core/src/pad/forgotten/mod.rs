//! What was forgotten, in a form that reaches the other machines without the text.
//!
//! Each `forget` leaves a `record` in the pad folder, which holds the `traces` of the lines that it erased. There is one
//! rule: a recorded line is erased wherever it turns up again, unless one of our own writes has added it since.

pub mod record;
pub mod traces;
