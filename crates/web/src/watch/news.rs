//! What the watching thread shares with the requests.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use scratchpad_core::Pad;
use scratchpad_core::files::disk::Stamp;
use serde::Serialize;
use tokio::sync::watch::{Receiver, Sender};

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
    pub(super) gets_events: AtomicBool,
}

impl Watch {
    pub fn subscribe(&self) -> Receiver<News> {
        self.news.subscribe()
    }

    /// The same number for as long as nothing has changed. `None` if the system gives no events.
    pub fn changes(&self, pad: &Pad) -> Option<u64> {
        if !self.gets_events.load(Ordering::SeqCst) {
            return None;
        }
        // The event of a write that has just ended may still be on its way. These stamps show most writes without it.
        let paths = [pad.config.dir.clone(), pad.memory_dir(), pad.config.path.clone(), pad.path(pad.today().ok()?)];
        let state = (self.changes.load(Ordering::SeqCst), paths.map(|path| Stamp::of(&path)));
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(state))
    }

    pub(super) fn count_change(&self) {
        self.changes.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn publish(&self, is_rolling_up: bool) {
        let news = News { generation: self.changes.load(Ordering::SeqCst), is_rolling_up };
        self.news.send_if_modified(|last| std::mem::replace(last, news) != news);
    }
}
