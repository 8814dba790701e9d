//! Which tasks are open, and closing them.

pub mod open_items;
pub mod tick;
