//! The progress of importing conversations, on a terminal.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// A night's few messages are done before a bar could be read.
const QUIET_BYTES: u64 = 1 << 20;

pub struct ImportBar(ProgressBar);

impl ImportBar {
    pub fn new() -> Result<Self> {
        let style = ProgressStyle::with_template("Importing conversations {wide_bar} {bytes}/{total_bytes} {eta}")?;
        Ok(Self(ProgressBar::no_length().with_style(style)))
    }

    pub fn show(&self, done: u64, total: u64) {
        if total < QUIET_BYTES {
            return;
        }
        // Each pad has an import of its own.
        if self.0.length() != Some(total) || (self.0.is_finished() && done < total) {
            self.0.reset();
            self.0.set_length(total);
        }
        self.0.set_position(done);
        if done == total {
            self.0.finish_and_clear();
        }
    }
}
