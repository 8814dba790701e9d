//! A real Chromium that tells how long a page took.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::peers;

pub struct Browser {
    child: Child,
    times: Lines<BufReader<ChildStdout>>,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/browser.mjs"));
        node.args([peers::npm_package("playwright-core", "1.66.1")?, peers::program("chromium")?]);
        let mut child = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { times: BufReader::new(child.stdout.take().context("no stdout")?).lines(), child })
    }

    pub fn load(&mut self, url: &str) -> Result<Duration> {
        writeln!(self.child.stdin.as_mut().context("no stdin")?, "{url}")?;
        let milliseconds: f64 = self.times.next().context("the browser is gone")??.parse()?;
        Ok(Duration::from_secs_f64(milliseconds / 1000.0))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // This closes its stdin, at which it ends.
        let _ = self.child.wait();
    }
}
