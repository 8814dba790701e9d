//! Work on a long log, done so that no writer of a day waits long for the pad's lock.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::disk::{self, Stamp};
use scratchpad_core::files::lock::Lock;
use scratchpad_core::pad::forgotten::record;

use super::log;

const TURN: Duration = Duration::from_millis(100);
/// The lock has no queue: taken again at once, it would not reach a process that waits for it.
const PAUSE: Duration = Duration::from_millis(10);

/// Takes the pad's lock, and gives what `read` makes of the log and the records of forgetting as they then are.
/// It reads before it locks, and again only if they changed meanwhile.
pub fn read_and_lock<T>(pad: &Pad, read: impl Fn() -> T) -> Result<(T, Lock)> {
    let before = stamps(pad);
    let value = read();
    let lock = pad.lock()?;
    let is_current = before.is_some() && stamps(pad) == before;
    Ok((if is_current { value } else { read() }, lock))
}

/// `None` if a folder cannot be listed.
fn stamps(pad: &Pad) -> Option<Vec<(Option<Stamp>, PathBuf)>> {
    let (log, records) = (disk::entries(&log::dir(pad)).ok()?, disk::entries(&record::dir(pad)).ok()?);
    Some(log.into_iter().chain(records).map(|path| (Stamp::of(&path), path)).collect())
}

/// Takes `jobs` from the end and does them: at least one, and more while the turn lasts.
pub fn one_turn<T>(_lock: &Lock, jobs: &mut Vec<T>, mut work: impl FnMut(T) -> Result<()>) -> Result<()> {
    let start = Instant::now();
    while let Some(job) = jobs.pop() {
        work(job)?;
        if start.elapsed() >= TURN {
            break;
        }
    }
    Ok(())
}

/// Does all `jobs`, last first and each under the pad's lock, which others can take between turns.
pub fn in_turns<T>(pad: &Pad, mut jobs: Vec<T>, mut work: impl FnMut(T) -> Result<()>) -> Result<()> {
    while !jobs.is_empty() {
        one_turn(&pad.lock()?, &mut jobs, &mut work)?;
        thread::sleep(PAUSE);
    }
    Ok(())
}
