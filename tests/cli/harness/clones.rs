//! Two machines whose pads are git clones, synced by the recipe in the manual.

use std::path::Path;

use super::{CLI, Home, run};

pub struct Clones {
    pub desk: Home,
    pub laptop: Home,
    _remote: Home,
}

impl Clones {
    pub fn new() -> Self {
        let (desk, laptop, remote) = (Home::new(), Home::new(), Home::new());
        let origin = remote.path().display();
        for home in [&desk, &laptop] {
            home.put(".gitconfig", "[user]\nname = test\nemail = test@example.com\n");
        }
        assert!(shell(&remote, "git init -q --bare -b main ."));
        let first = "git init -q -b main scratchpad; cd scratchpad; git commit -q --allow-empty -m start";
        assert!(shell(&desk, &format!("{first}; git remote add origin {origin}; git push -qu origin main")));
        assert!(shell(&laptop, &format!("git clone -q {origin} scratchpad")));
        Self { desk, laptop, _remote: remote }
    }

    pub fn run_recipe(home: &Home) -> bool {
        let manual = include_str!("../../../docs/sync.md");
        shell(home, manual.split("```sh\n").nth(1).unwrap().split_once("```").unwrap().0)
    }

    pub fn run(home: &Home, script: &str) -> bool {
        shell(home, script)
    }

    #[track_caller]
    pub fn sync(&self) {
        assert_eq!([&self.desk, &self.laptop, &self.desk].map(Self::run_recipe), [true; 3]);
    }
}

/// Whether the script succeeded, with git and `scratchpad` on its PATH.
fn shell(home: &Home, script: &str) -> bool {
    let path = format!("{}:{}", Path::new(CLI).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run = run(home.command("sh").env("PATH", path).args(["-ec", script]), b"");
    eprintln!("{run:?}");
    run.code == Some(0)
}
