//! Syncing through a bare repository, by the recipe in the manual.

use std::collections::BTreeMap;
use std::path::Path;

use super::ledger::Seen;
use super::machine::{DAYS, Machine};
use super::text::{has_markers, needless_comeback};
use super::{Checked, violation};
use crate::harness::{CLI, Home, Run, run};

/// Without housekeeping, which would outlive the command and take most of the time.
const CONFIG: &str = "[user]\nname = test\nemail = test@example.com\n[maintenance]\nauto = false\n\
                      [receive]\nautogc = false\n[init]\ntemplateDir =\n";

pub struct Git {
    _remote: Home,
    /// What has been pushed.
    seen: BTreeMap<String, Seen>,
    heard: Seen,
    days: [String; 2],
    /// The days as each machine last pushed them, which is its next merge base.
    bases: BTreeMap<char, [String; 2]>,
    /// The first line that came back needlessly. It is reported at the end, so that it hides no loss.
    pub comeback: Option<String>,
}

impl Git {
    pub fn new(machines: &[Machine; 3]) -> Self {
        let remote = Home::new();
        let origin = remote.path().join("origin");
        let start = "git init -q --bare -b main origin; cd origin; \
                     git update-ref HEAD $(git commit-tree -m start $(git mktree </dev/null))";
        let clone = format!("git clone -q '{}' scratchpad", origin.display());
        let clones = machines.iter().map(|machine| (&machine.home, clone.as_str()));
        for (home, script) in std::iter::once((&remote, start)).chain(clones) {
            home.put(".gitconfig", CONFIG);
            let run = shell(home, script);
            assert_eq!(run.code, Some(0), "{run:?}");
        }
        let (seen, heard, days, bases) = Default::default();
        Self { _remote: remote, seen, heard, days, bases, comeback: None }
    }

    pub fn sync(&mut self, machine: &mut Machine) -> Checked {
        let manual = include_str!("../../../../docs/sync.md");
        let ours = DAYS.map(|day| machine.day(day));
        let run = shell(&machine.home, manual.split("```sh\n").nth(1).unwrap().split_once("```").unwrap().0);
        if run.code != Some(0) {
            return violation("the git recipe fails", format!("{run:?}, with {:?}", machine.day_files()));
        }
        machine.heard.append(&mut self.heard);
        for (name, seen) in &mut self.seen {
            machine.seen.entry(name.clone()).or_default().append(seen);
        }
        (self.seen, self.heard) = (machine.seen.clone(), machine.heard.clone());

        let merged = DAYS.map(|day| machine.day(day));
        let theirs = std::mem::replace(&mut self.days, merged.clone());
        let bases = self.bases.insert(machine.name, merged.clone()).unwrap_or_default();
        for (index, day) in DAYS.iter().enumerate() {
            let [base, ours, theirs, merged] = [&bases, &ours, &theirs, &merged].map(|days| days[index].as_str());
            if has_markers(merged) {
                return violation("merge leaves a conflict", format!("{day} is {merged:?}"));
            }
            // What git joined without a conflict is not ours to judge.
            if !run.stderr.contains(&format!("Merged {day}")) || has_markers(ours) {
                continue;
            }
            self.comeback = self.comeback.take().or(needless_comeback(base, ours, theirs, merged));
        }
        Ok(())
    }
}

fn shell(home: &Home, script: &str) -> Run {
    let path = format!("{}:{}", Path::new(CLI).parent().unwrap().display(), std::env::var("PATH").unwrap());
    run(home.command("sh").env("PATH", path).args(["-ec", script]), b"")
}
