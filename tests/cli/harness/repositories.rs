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

    /// A repository with a history of its own and, unless that is empty, this `origin`.
    pub fn project(&self, name: &str, origin: &str) -> Folder<'_> {
        let folder = self.repository(name);
        folder.git(&["commit", "-q", "--allow-empty", "-m", &format!("start {name} {origin}")]);
        if !origin.is_empty() {
            folder.git(&["remote", "add", "origin", origin]);
        }
        folder
    }

    /// Moves a folder, as `mv` does.
    pub fn moved(&self, from: &Folder, to: &str) -> Folder<'_> {
        let moved = self.folder(to);
        fs::rename(&from.path, &moved.path).unwrap();
        moved
    }

    pub fn cloned(&self, from: &Folder, to: &str) -> Folder<'_> {
        let clone = self.folder(to);
        clone.git(&["clone", "-q", "--template=", from.path.to_str().unwrap(), "."]);
        clone
    }

    /// A clone as it would be if it had come from `url`.
    pub fn downloaded(&self, from: &Folder, to: &str, url: &str) -> Folder<'_> {
        let clone = self.cloned(from, to);
        clone.git(&["remote", "set-url", "origin", url]);
        fs::remove_dir_all(clone.path.join(".git/logs")).unwrap();
        clone
    }

    pub fn worktree(&self, of: &Folder, name: &str) -> Folder<'_> {
        let worktree = self.folder(name);
        of.git(&["worktree", "add", "-q", "--detach", worktree.path.to_str().unwrap()]);
        worktree
    }
}

impl Folder<'_> {
    /// The name of its project; empty if it has none.
    #[track_caller]
    pub fn project(&self) -> String {
        self.json(&["project", "--json"])["project"].as_str().unwrap_or_default().into()
    }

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
