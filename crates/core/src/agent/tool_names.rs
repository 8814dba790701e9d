//! What the tools are called. A host may put a prefix before these.

pub const READ: &str = "scratchpad_read";
pub const WRITE: &str = "scratchpad_write";
pub const SEARCH: &str = "memory_search";
pub const GET: &str = "memory_get";
pub const SAVE: &str = "memory_save";
