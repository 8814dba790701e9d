//! What the tools are called. A host may put a prefix before these.

pub const READ: &str = "scratchpad_read";
pub const WRITE: &str = "scratchpad_write";
