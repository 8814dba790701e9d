//! What an agent is given: the block and the two tools.

pub mod block;
pub mod caller;
pub mod host;
pub mod limits;
pub mod tool_names;
pub mod tools;
