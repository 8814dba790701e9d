//! Markdown's syntax, a line or a block at a time. All of it works on text with `\n` line ends.

pub mod blocks;
pub mod children;
pub mod decoration;
pub mod heading;
pub mod item;
pub mod markers;
pub mod nesting;
pub mod purpose;
pub mod stamps;
