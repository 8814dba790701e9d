//! The real binaries in a fresh HOME, with a cleared environment and a clock that the test moves.

mod clones;
mod native_paths;
mod repositories;
mod server;
mod site;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use self::clones::Clones;
pub use self::repositories::Folder;
pub use self::server::Server;
pub use self::site::Site;

pub const CLI: &str = env!("CARGO_BIN_EXE_scratchpad");
pub const HOOK: &str = env!("CARGO_BIN_EXE_daily-scratchpad-inject");
pub const MCP: &str = env!("CARGO_BIN_EXE_daily-scratchpad-mcp");

/// Our folders under HOME. Windows has one for both.
pub const STATE: &str = if cfg!(target_os = "macos") {
    "Library/Application Support/daily-scratchpad"
} else {
    ".local/state/daily-scratchpad"
};
pub const CACHE: &str = cfg_select! {
    target_os = "macos" => "Library/Caches/daily-scratchpad",
    windows => STATE,
    _ => ".cache/daily-scratchpad",
};

/// A Monday.
pub const TODAY: &str = "2026-05-04";

pub struct Home {
    root: TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        let home = Self { root: TempDir::new().unwrap(), variables: Vec::new() };
        home.set_time(&format!("{TODAY}T10:00:00Z"));
        home
    }

    pub fn with_config(config: &str) -> Self {
        let home = Self::new();
        home.set_config(config);
        home
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn pad(&self) -> PathBuf {
        self.path().join("scratchpad")
    }

    pub fn day_path(&self, date: &str) -> PathBuf {
        self.pad().join(format!("{date}.md"))
    }

    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    pub fn set_time(&self, instant: &str) {
        self.put("clock", instant);
    }

    pub fn set_config(&self, config: impl AsRef<[u8]>) {
        self.put(".config/daily-scratchpad/config.toml", config);
    }

    /// Writes a file under HOME, as another program would.
    pub fn put(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = native(self.path().join(path));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = fs::File::create(path).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
        // As a sync tool does. Otherwise the next write would wait to see whether an editor is still saving.
        file.set_modified(std::time::SystemTime::now()).unwrap();
    }

    pub fn put_day(&self, date: &str, bytes: impl AsRef<[u8]>) {
        self.put(self.day_path(date), bytes);
    }

    pub fn day(&self, date: &str) -> String {
        fs::read_to_string(self.day_path(date)).unwrap()
    }

    /// Every file under HOME but the clock, with its bytes.
    pub fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = Vec::new();
        let mut pending = vec![self.path().to_owned()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if !path.ends_with("clock") {
                files.push((path.strip_prefix(self.path()).unwrap().to_owned(), fs::read(&path).unwrap()));
            }
        }
        files.sort();
        files
    }

    /// The files under HOME that hold `text`.
    pub fn files_with(&self, text: &str) -> Vec<PathBuf> {
        self.files()
            .into_iter()
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text))
            .map(|(path, _)| path)
            .collect()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.path()).env("HOME", self.path()).env("TMPDIR", self.path());
        command
            .env("PATH", "/usr/bin:/bin")
            .env("TZ", "UTC")
            .env("DAILY_SCRATCHPAD_CLOCK_FILE", self.path().join("clock"));
        if cfg!(windows) {
            let system = PathBuf::from(std::env::var_os("SYSTEMROOT").unwrap());
            command.env("SYSTEMROOT", &system).env("PATH", system.join("System32")).env("PATHEXT", ".EXE;.CMD");
            command.env("USERPROFILE", self.path()).env("TEMP", self.path());
            command.env("LOCALAPPDATA", self.path().join(".local").join("state"));
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn cli(&self, arguments: &[&str]) -> Run {
        self.cli_with_stdin(arguments, "")
    }

    pub fn cli_with_stdin(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        run(self.command(CLI).args(arguments), stdin.as_ref())
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let run = self.cli(arguments);
        assert_eq!(run.code, Some(0), "{run:?}");
        run.stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// The hook's answer; null if it printed nothing.
    #[track_caller]
    pub fn hook(&self, arguments: &[&str], event: &Value) -> Value {
        let run = run(self.command(HOOK).args(arguments), event.to_string().as_bytes());
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
        if run.stdout.is_empty() { Value::Null } else { serde_json::from_str(&run.stdout).unwrap() }
    }

    #[track_caller]
    pub fn start_up(&self) -> Value {
        self.hook(&[], &json!({"hook_event_name": "SessionStart", "source": "startup"}))
    }

    #[track_caller]
    pub fn block(&self) -> String {
        self.start_up()["hookSpecificOutput"]["additionalContext"].as_str().unwrap().into()
    }

    pub fn server(&self) -> Server {
        Server::start(&mut self.command(MCP))
    }

    pub fn site(&self, flags: &[&str]) -> Site {
        Site::start(&mut self.command(CLI), flags)
    }

    /// `text` with HOME's random path spelled `~`, and `/` in the paths below it, for snapshots.
    pub fn redact(&self, text: &str) -> String {
        let home = self.path().to_str().unwrap();
        // In a quoted setting, Windows' separators are doubled.
        native_paths::with_slashes(&text.replace(home, "~").replace(&home.replace('\\', r"\\"), "~"))
    }
}

/// Whether a path below HOME is in the cache, which on Windows shares its folder.
pub fn is_cached(path: &Path) -> bool {
    let is_in = |folder: &str| path.starts_with(Path::new(CACHE).join(folder));
    if cfg!(windows) { is_in("index") || is_in("days") } else { path.starts_with(CACHE) }
}

/// `path` with the system's separator, as the programs print it.
pub fn native(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().components().collect()
}

pub fn run(command: &mut Command, stdin: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command may rightly exit without reading all of its input.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
    native_paths::check(&run.stdout);
    native_paths::check(&run.stderr);
    run
}

/// Asserts that `text` holds every piece.
#[track_caller]
pub fn has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece:?} is missing from:\n{text}");
    }
}

/// Asserts that `text` holds none of the pieces.
#[track_caller]
pub fn lacks(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(!text.contains(piece), "{piece:?} should not be in:\n{text}");
    }
}
