//! The three kinds of undo. Each may take away only what the reverted versions added.

use serde_json::Value;

use super::text::{has_markers, headings_over, worded_lines};
use super::world::World;
use super::{Checked, violation};

impl World {
    pub fn undo_last(&mut self) -> Checked {
        self.undo(None)
    }

    pub fn undo_to(&mut self) -> Checked {
        self.undo(Some("--to"))
    }

    pub fn undo_only(&mut self) -> Checked {
        self.undo(Some("--only"))
    }

    fn undo(&mut self, flag: Option<&str>) -> Checked {
        let day = self.day;
        let versions = self.machine().list(&["history", day, "--json"])?;
        if versions.is_empty() {
            return self.condense();
        }
        let name = |version: &Value| version["version"].as_str().unwrap().to_owned();
        let chosen = self.rng.usize(..versions.len().min(4));
        let mut arguments = vec!["undo".to_owned(), day.into()];
        arguments.extend(flag.into_iter().flat_map(|flag| [flag.into(), name(&versions[chosen])]));
        let command = format!("undo{}", flag.map(|flag| format!(" {flag}")).unwrap_or_default());
        let target = if flag.is_some() { chosen } else { 0 };
        self.say(format!("{command} in {day} (its {} version, {target} before the newest)", versions[target]["kind"]));

        let before = self.machine().day(day);
        let run = self.machine().home.cli(&Vec::from_iter(arguments.iter().map(String::as_str)));
        let after = self.machine().day(day);
        match run.code {
            Some(0) => {}
            // Later changes may overlap the one version, or leave nothing to revert.
            Some(1) if flag != Some("--to") && after == before => {
                self.log.last_mut().unwrap().push_str(": refused");
                return Ok(());
            }
            _ => return violation(format!("`{command}` fails"), format!("{run:?}")),
        }
        let reverted = match flag {
            Some("--only") => &versions[chosen..=chosen],
            Some(_) => &versions[..=chosen],
            // It passes over versions that no longer make a difference, and names the one that it reached.
            None => &versions[..=versions.iter().position(|version| run.stderr.contains(&name(version))).unwrap_or(0)],
        };
        let (added, removed) = (diff_lines(reverted, '+'), diff_lines(reverted, '-'));
        self.record_change(&before, &after, |word| added.contains(word));

        if has_markers(&before) || has_markers(&after) {
            return Ok(());
        }
        for (word, _) in worded_lines(&before) {
            let Some(heading) = self.ledger.words[word].heading else { continue };
            let is_untouched = !added.contains(word) && !removed.contains(word) && !added.contains(heading);
            let has_moved = after.contains(word) && !headings_over(&after, word).contains(&Some(heading));
            if is_untouched && headings_over(&before, word) == [Some(heading)] && has_moved {
                return violation("undo puts a line under another heading", format!("{word}: {before:?} to {after:?}"));
            }
        }
        Ok(())
    }
}

fn diff_lines(versions: &[Value], sign: char) -> String {
    let lines = versions.iter().flat_map(|version| version["diff"].as_str().unwrap().lines());
    lines.filter(|line| line.starts_with(sign)).collect()
}
