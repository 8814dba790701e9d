//! Noticing that the files have changed, so that nothing has to ask again and again.
//!
//! The system's events tell at once. They can be lost, and a network folder sends none, so a thread also compares
//! stamps: a few every second, and all of them now and then.

mod places;
mod watcher;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use anyhow::Result;
use scratchpad_core::files::disk::Stamp;
use scratchpad_core::{Environment, Pad};
use serde::Serialize;
use tokio::sync::watch::{Receiver, Sender};

use self::watcher::Watcher;

/// What an open page is told.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct News {
    /// Grows whenever a page might look different.
    generation: u64,
    is_rolling_up: bool,
}

#[derive(Default)]
pub struct Watch {
    news: Sender<News>,
    /// Counted as they come, while the news waits for a write's last event.
    changes: AtomicU64,
    gets_events: AtomicBool,
}

impl Watch {
    /// Its thread ends with the process.
    pub fn start(environment: &Environment) -> Result<Arc<Self>> {
        let watch = Arc::new(Self::default());
        let watcher = Watcher::new(environment.clone(), Arc::clone(&watch));
        thread::Builder::new().name("watch".into()).spawn(|| watcher.run())?;
        Ok(watch)
    }

    pub fn subscribe(&self) -> Receiver<News> {
        self.news.subscribe()
    }

    /// The same number for as long as nothing has changed. `None` if the system gives no events.
    pub fn changes(&self, pad: &Pad) -> Option<u64> {
        // The event of a write that has just ended may still be on its way. These stamps show most writes without it.
        let paths = [pad.config.dir.clone(), pad.memory_dir(), pad.config.path.clone(), pad.path(pad.today().ok()?)];
        let state = (self.changes.load(Ordering::SeqCst), paths.map(|path| Stamp::of(&path)));
        self.gets_events.load(Ordering::SeqCst).then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(state))
    }

    fn count_change(&self) {
        self.changes.fetch_add(1, Ordering::SeqCst);
    }

    fn tell(&self, is_rolling_up: bool) {
        let news = News { generation: self.changes.load(Ordering::SeqCst), is_rolling_up };
        self.news.send_if_modified(|told| std::mem::replace(told, news) != news);
    }
}
