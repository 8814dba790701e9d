//! Real git repositories under HOME, and the three programs started in one.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{CLI, HOOK, Home, MCP, Run, Server, native, run};

/// A folder under HOME that someone works in.
pub struct Folder<'a> {
    home: &'a Home,
    pub path: PathBuf,
}

impl Home {
    /// Made if it is missing.
    pub fn folder(&self, name: &str) -> Folder<'_> {
        let path = native(self.path().join(name));
        fs::create_dir_all(&path).unwrap();
        Folder { home: self, path }
    }

    /// A new repository on the branch `main`, with no commit and no origin.
    pub fn repository(&self, name: &str) -> Folder<'_> {
        let folder = self.folder(name);
        if cfg!(windows) {
            // Wine has no git. These are the files that the programs read.
            self.put(folder.path.join(".git/HEAD"), "ref: refs/heads/main\n");
            self.put(folder.path.join(".git/config"), "[core]\n\tbare = false\n");
        } else {
            folder.git(&["init", "-q", "-b", "main", "--template="]);
        }
        folder
    }
}

impl Folder<'_> {
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) {
        let settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
        let mut git = self.home.command("git");
        git.current_dir(&self.path).args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        let run = run(&mut git, b"");
        assert_eq!(run.code, Some(0), "{run:?}");
    }

    pub fn cli(&self, arguments: &[&str]) -> Run {
        run(self.home.command(CLI).current_dir(&self.path).args(arguments), b"")
    }

    /// The stdout and then the stderr of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let run = self.cli(arguments);
        assert_eq!(run.code, Some(0), "{run:?}");
        run.stdout + &run.stderr
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.cli(arguments).stdout).unwrap()
    }

    /// What an agent that starts here is given; empty if nothing.
    #[track_caller]
    pub fn block(&self) -> String {
        let event = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": self.path});
        let run = run(self.home.command(HOOK).current_dir(&self.path), event.to_string().as_bytes());
        let answer: Value =
            if run.stdout.is_empty() { Value::Null } else { serde_json::from_str(&run.stdout).unwrap() };
        answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
    }

    pub fn server(&self) -> Server {
        Server::start(self.home.command(MCP).current_dir(&self.path))
    }
}
