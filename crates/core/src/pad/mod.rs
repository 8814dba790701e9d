//! The folder of days: naming, templates, writes, history, undo, conflicts and erasing.

pub mod change;
pub mod claims;
pub mod conflicts;
pub mod edited;
pub mod erase;
pub mod filing;
pub mod folder;
pub mod forget;
pub mod forgotten;
pub mod history;
pub mod known;
pub mod leftovers;
pub mod line_edit;
pub mod marks;
pub mod masks;
pub mod naming;
pub mod notices;
pub mod page;
mod presence;
mod repeats;
mod revision;
pub mod side_files;
pub mod template;
pub mod undo;
pub mod write;
