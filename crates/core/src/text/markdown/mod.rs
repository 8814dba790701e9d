//! The structure of a day. All of it works on text with `\n` line ends.

pub mod blank;
pub mod blocks;
pub mod children;
mod decoration;
pub mod item;
pub mod markers;
pub mod nesting;
pub mod outline;
pub mod part;
pub mod projects;
pub mod relocation;
pub mod role;
pub mod sections;
pub mod stamps;
pub mod task;
