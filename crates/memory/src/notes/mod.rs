//! Facts, knowledge and the playbook. The change log is the truth, and the markdown is rendered from it.

pub mod actions;
mod actor;
mod evidence;
mod files;
pub mod forget;
mod forgotten;
mod intake;
mod ledger;
mod log;
mod note;
pub(crate) mod relocate;
mod replay;
pub mod save;
mod state;
mod turns;
pub mod undo;

pub use self::actor::Actor;
pub use self::evidence::{Evidence, Origin};
pub use self::files::originals;
pub use self::ledger::{Ledger, Made};
pub use self::log::{Change, Reason, Step, Version, set_aside_damaged};
pub use self::note::Note;
pub(crate) use self::note::key;
pub(crate) use self::state::State;
pub(crate) use self::turns::read_and_lock;
