//! Noticing that the files have changed, so that nothing has to ask again and again.
//!
//! The system's events tell at once. They can be lost, and a network folder sends none, so a thread also compares
//! stamps: a few every second, and all of them now and then.

mod news;
mod places;
mod watcher;

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use scratchpad_core::Environment;

pub use self::news::Watch;
use self::watcher::Watcher;

/// Its thread ends with the process.
pub fn start(environment: &Environment) -> Result<Arc<Watch>> {
    let watch = Arc::new(Watch::default());
    let watcher = Watcher::new(environment.clone(), Arc::clone(&watch));
    thread::Builder::new().name("watch".into()).spawn(|| watcher.run())?;
    Ok(watch)
}
