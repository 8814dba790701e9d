//! What the fuzz targets share.

use std::path::Path;
use std::{env, fs};

use scratchpad_core::{Day, Pad, config};
use tempfile::TempDir;

/// The input as `N` texts, divided at NUL bytes. Those that it lacks are empty.
pub fn texts<const N: usize>(input: &[u8]) -> [String; N] {
    let mut parts = input.splitn(N, |&byte| byte == 0);
    std::array::from_fn(|_| String::from_utf8_lossy(parts.next().unwrap_or_default()).into())
}

/// The day that is written on: yesterday, to a [`TempPad`].
pub fn monday() -> Day {
    Day::from_iso("2026-05-04").unwrap()
}

/// The lines that are not blank, without the space around them.
pub fn filled_lines(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// A pad in a fresh HOME, which the environment then names.
pub struct TempPad {
    pub pad: Pad,
    pub home: TempDir,
}

impl TempPad {
    pub fn with_config(text: &str) -> Self {
        let home = TempDir::new().unwrap();
        let [path, clock] = ["config.toml", "clock"].map(|name| home.path().join(name));
        put(&clock, "2026-05-05T12:00:00Z");
        put(&path, format!("timezone = 'UTC'\n{text}"));
        // SAFETY: no other thread runs between two inputs, but for libFuzzer's own, which reads no variable.
        unsafe {
            config::VARIABLES.iter().for_each(|name| env::remove_var(name));
            env::set_var("HOME", home.path());
            env::set_var(config::CONFIG, path);
            env::set_var("DAILY_SCRATCHPAD_CLOCK_FILE", clock);
        }
        Self { pad: Pad::load().unwrap(), home }
    }
}

pub fn put(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
