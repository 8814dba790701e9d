//! Replacing a file that another program keeps open for writing, as `slow-command >> day.md` does.
//!
//! After a plain rename, that program would write on into a file with no name. So the old file gets a second name, the
//! new text is renamed into place as usual, the old file is given the same text, and then its name back. At every moment
//! the name leads to the old text or the new one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use tempfile::TempPath;

use super::disk::{self, Stamp};

/// The old file, under its second name. Dropping it removes that name.
pub struct HeldOpen {
    aside: TempPath,
    target: PathBuf,
    /// What it held when it was read.
    old: Vec<u8>,
    /// As the link left it.
    stamp: Stamp,
    /// Whether it still counts as unchanged after something was added to its end.
    may_grow: bool,
}

impl HeldOpen {
    /// `None` if nobody else writes to `file`, if it has changed since it was `read`, or if it cannot be linked.
    /// Given the bytes that were read as `grown_from`, a file that has only been added to counts as unchanged.
    pub fn link(mut file: &File, path: &Path, read: Stamp, grown_from: Option<&[u8]>) -> Option<Self> {
        // A further name may be a backup's, which must keep the old text.
        if !may_have_writer(file) || file.metadata().ok()?.nlink() > 1 {
            return None;
        }
        let target = disk::target(path).ok()?;
        let mut old = Vec::new();
        file.take(read.size).read_to_end(&mut old).ok()?;
        file.rewind().ok()?;
        let may_grow = grown_from == Some(&old);
        if !may_grow && Stamp::new(&file.metadata().ok()?) != read {
            return None;
        }
        let aside = disk::aside_path(&target);
        disk::remove(&aside).ok()?;
        fs::hard_link(&target, &aside).ok()?;
        let aside = TempPath::try_from_path(aside).ok()?;
        // Another program may have renamed its own file into place just before the link.
        let (opened, linked) = (file.metadata().ok()?, fs::metadata(&aside).ok()?);
        if opened.ino() != linked.ino() {
            return None;
        }
        let stamp = Stamp::new(&opened);
        let is_unchanged = may_grow || (stamp.size, stamp.modified) == (read.size, read.modified);
        is_unchanged.then_some(Self { aside, target, old, stamp, may_grow })
    }

    pub fn is_unchanged(&self) -> Result<bool> {
        if !self.may_grow {
            return Ok(Stamp::checked(&self.target)? == Some(self.stamp));
        }
        let is_intact = fs::read(&self.aside)?.starts_with(&self.old);
        Ok(is_intact && fs::metadata(&self.target)?.ino() == fs::metadata(&self.aside)?.ino())
    }

    /// Call once `new` stands under the name. Gives false if the old file was saved anew, and not only added to.
    pub fn restore(self, new: &[u8]) -> io::Result<bool> {
        if !fs::read(&self.aside)?.starts_with(&self.old) {
            return Ok(false);
        }
        let mut interim = File::open(&self.target)?;
        let mut appending = File::options().append(true).open(&self.aside)?;
        let file = File::options().read(true).write(true).open(&self.aside)?;
        replace_start(&file, &mut appending, self.old.len(), new)?;
        file.set_modified(SystemTime::now())?;
        disk::sync(&file)?;
        // Another program may have saved under the name meanwhile, and then its text stays.
        if !fs::read(&self.target)?.starts_with(new) {
            return Ok(true);
        }
        self.aside.persist(&self.target)?;
        interim.seek(io::SeekFrom::Start(new.len() as u64))?;
        let mut added = Vec::new();
        interim.read_to_end(&mut added)?;
        appending.write_all(&added)?;
        Ok(true)
    }
}

/// Puts `new` in place of the first `old_length` bytes, and keeps what is appended to the file, even meanwhile.
fn replace_start(file: &File, appending: &mut File, old_length: usize, new: &[u8]) -> io::Result<()> {
    let read = |start: u64, end: u64| {
        let mut bytes = vec![0; usize::try_from(end.saturating_sub(start)).map_err(io::Error::other)?];
        file.read_exact_at(&mut bytes, start).map(|()| bytes)
    };
    if new.len() > old_length {
        // The room is appended, so that the other program's next output lands behind it.
        let room = vec![b'\n'; new.len() - old_length];
        appending.write_all(&room)?;
        let output = read(old_length as u64, appending.stream_position()?.saturating_sub(room.len() as u64))?;
        return file.write_all_at(&[new, &output].concat(), 0);
    }
    file.write_all_at(new, 0)?;
    if new.len() == old_length {
        return Ok(());
    }
    let (mut from, mut to) = (old_length as u64, new.len() as u64);
    loop {
        let end = file.metadata()?.len();
        if end <= from {
            return file.set_len(to);
        }
        file.write_all_at(&read(from, end)?, to)?;
        (from, to) = (end, to + end - from);
    }
}

/// Linux grants a read lease only on a file that nobody has open for writing. Any refusal leaves it in doubt.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "no safe wrapper offers leases")]
fn may_have_writer(file: &File) -> bool {
    use std::os::fd::AsRawFd;

    const F_SETSIG: libc::c_int = 10;
    // SAFETY: the descriptor is open, and these commands take an integer and touch no memory.
    let set = |command, value: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), command, value) } == 0;
    // Whoever opens the file during the lease sends us a signal. The usual one would end the process.
    let is_leased = set(F_SETSIG, libc::SIGURG) && set(libc::F_SETLEASE, libc::F_RDLCK);
    if is_leased {
        set(libc::F_SETLEASE, libc::F_UNLCK);
    }
    !is_leased
}

#[cfg(not(target_os = "linux"))]
fn may_have_writer(_: &File) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_that_arrives_during_the_write_is_kept() {
        for new in ["a longer text\n", "new\n", "n\n"] {
            let dir = tempfile::tempdir().unwrap();
            let path = dir.path().join("day.md");
            let mut command = disk::open_private(&path).unwrap();
            command.write_all(b"old\n").unwrap();
            let held = HeldOpen::link(&File::open(&path).unwrap(), &path, Stamp::of(&path).unwrap(), None).unwrap();
            disk::write(&path, new.as_bytes()).unwrap();
            command.write_all(b"during\n").unwrap();
            disk::open_private(&path).unwrap().write_all(b"another\n").unwrap();
            assert!(held.restore(new.as_bytes()).unwrap());
            command.write_all(b"after\n").unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), format!("{new}during\nanother\nafter\n"));
            assert_eq!(disk::entries(dir.path()).unwrap(), [path]);
        }
    }
}
