//! Which project a folder belongs to, and which pad. The hook, the server and the command line all ask here.

mod folder;
pub mod namesakes;
mod open;
mod place;

pub use self::folder::in_agents_folder;
pub use self::place::{Basis, Place};
