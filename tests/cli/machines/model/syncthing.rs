//! Syncthing, simulated: any two machines can meet, and each remembers which version of each file it has.
//!
//! The newer version of a file wins, and so does a deletion. If both machines changed it, one version stays and the
//! other becomes a conflict copy; but a change beats a deletion, and a conflict copy gets no copy of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;

use super::machine::{Machine, files_under};

#[derive(Clone, Default)]
struct Version {
    /// How many changes of each machine it includes.
    changes: [usize; 3],
    /// `None` once it is deleted.
    bytes: Option<Vec<u8>>,
}

impl Version {
    fn includes(&self, other: &Self) -> bool {
        self.changes.iter().zip(other.changes).all(|(own, other)| *own >= other)
    }
}

#[derive(Default)]
pub struct Syncthing {
    indexes: [BTreeMap<String, Version>; 3],
    copies_made: usize,
}

/// The manual's `.stignore`.
pub fn is_ignored(path: &str) -> bool {
    (path.starts_with(".scratchpad/") && path.ends_with("lock")) || path.ends_with(".scratchpad-tmp")
}

impl Syncthing {
    /// Gives a remark for each conflict copy that it made.
    pub fn sync(&mut self, machines: &mut [Machine; 3], pair: [usize; 2], rng: &mut Rng) -> Vec<String> {
        for at in pair {
            self.scan(at, &machines[at]);
        }
        let paths: BTreeSet<String> = pair.iter().flat_map(|&at| self.indexes[at].keys().cloned()).collect();
        let mut remarks = Vec::new();
        for path in paths {
            let mut sides = pair.map(|at| (at, self.indexes[at].get(&path).cloned().unwrap_or_default()));
            let is_conflict = !sides[0].1.includes(&sides[1].1) && !sides[1].1.includes(&sides[0].1);
            let first_wins = match (&sides[0].1.bytes, &sides[1].1.bytes) {
                _ if !is_conflict => sides[0].1.includes(&sides[1].1),
                (Some(_), Some(_)) => rng.bool(),
                (first, _) => first.is_some(),
            };
            if !first_wins {
                sides.reverse();
            }
            let [(winner, mut won), (loser, lost)] = sides;
            let [mut seen, lost_seen] = [winner, loser].map(|at| machines[at].seen.remove(&path).unwrap_or_default());
            if won.bytes == lost.bytes {
                seen.extend(lost_seen);
            } else if is_conflict && lost.bytes.is_some() && !path.contains(".sync-conflict-") {
                let copy = self.copy_name(&path);
                let mut changes = [0; 3];
                changes[loser] = 1;
                for at in pair {
                    self.put(at, &machines[at], &copy, Version { changes, bytes: lost.bytes.clone() });
                    machines[at].seen.insert(copy.clone(), lost_seen.clone());
                }
                remarks.push(format!("; {}'s {path} becomes a copy", machines[loser].name));
            }
            won.changes = [0, 1, 2].map(|at| won.changes[at].max(lost.changes[at]));
            for at in pair {
                self.put(at, &machines[at], &path, won.clone());
                if won.bytes.is_some() {
                    machines[at].seen.insert(path.clone(), seen.clone());
                }
            }
        }
        let heard = &machines[pair[0]].heard | &machines[pair[1]].heard;
        for at in pair {
            machines[at].heard = heard.clone();
        }
        remarks
    }

    /// Takes in what has changed on the machine since its last sync.
    fn scan(&mut self, at: usize, machine: &Machine) {
        let mut files = files_under(&machine.home.pad());
        files.retain(|path, _| !is_ignored(path));
        for path in files.keys() {
            self.indexes[at].entry(path.clone()).or_default();
        }
        for (path, version) in &mut self.indexes[at] {
            let bytes = files.remove(path);
            if bytes != version.bytes {
                version.changes[at] += 1;
                version.bytes = bytes;
            }
        }
    }

    fn put(&mut self, at: usize, machine: &Machine, path: &str, version: Version) {
        let old = self.indexes[at].insert(path.into(), version.clone()).unwrap_or_default();
        let path = machine.home.pad().join(path);
        match version.bytes {
            bytes if bytes == old.bytes => {}
            Some(bytes) => machine.home.put(path, bytes),
            None => fs::remove_file(path).unwrap(),
        }
    }

    fn copy_name(&mut self, path: &str) -> String {
        self.copies_made += 1;
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let (stem, extension) = path.split_at(path.rfind('.').filter(|&dot| dot >= name_start).unwrap_or(path.len()));
        let (minutes, seconds) = (self.copies_made / 60, self.copies_made % 60);
        format!("{stem}.sync-conflict-20260504-10{minutes:02}{seconds:02}-ABCDEFG{extension}")
    }
}
