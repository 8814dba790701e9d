//! Taking a project's notes along: to a pad of its own, or to a new name.
//!
//! There is no journal. Every step copies before it removes, and adds only what is missing, so running the whole again
//! finishes what a kill or an error left. Memory goes first, while the days still show which line is whose.

mod days;
mod holdings;
pub mod marked;
mod mentions;
mod moved;
mod transfer;

use anyhow::Result;
use scratchpad_core::pad::write_log;
use scratchpad_core::{Pad, Project};
use scratchpad_memory::relocate as memory;

use self::holdings::Holdings;
pub use self::marked::default_dir;
pub use self::moved::Moved;
use crate::forget::erase_caches;

/// Moves all that `shared` has of `project` to `own`.
pub fn to_own_pad(shared: &Pad, own: &Pad, project: &Project) -> Result<Moved> {
    let mut moved = transfer::run(shared, own, project)?;
    moved.remarks.extend(mentions::remark(shared, project));
    Ok(moved)
}

/// Files all that `pad` has of `old` under `new`.
pub fn rename(pad: &Pad, old: &Project, new: &Project) -> Result<Moved> {
    let mut moved = Moved::to_name(new);
    if old == new {
        return Ok(moved);
    }
    pad.ensure_present()?;
    let _paused = memory::pause(pad)?;
    let mut holdings = Holdings::scan(pad)?;
    let held = holdings.take(old);
    moved.add(memory::rename(pad, old, new, &held.keys().copied().collect())?);
    for (day, held) in &held {
        days::rename(pad, old, new, *day, &held.files)?;
        moved.days.insert(*day);
    }
    write_log::relocate(pad, old, pad, new)?;
    erase_caches(pad)?;
    holdings.ensure_all_read(moved)
}
