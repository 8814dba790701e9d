//! What an agent is given: the block and the two tools.

pub mod activity;
pub mod block;
mod budget;
pub mod caller;
pub mod limits;
pub mod projects;
pub mod repository;
pub mod resumes;
pub mod tool_names;
pub mod tools;
