//! One spelling for a path, whatever links lead to it and whichever separators it was given with.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// `path` with its links followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = |existing: &Path| {
        let mut real = canonical(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}

/// `Path::canonicalize` without the `\\?\` that it adds on Windows, which people and other programs do not write.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The bytes of a real path, for the names of stored files. On Windows those are made from the `\\?\` spelling.
pub fn key_bytes(real: &Path) -> Vec<u8> {
    let is_plain =
        matches!(real.components().next(), Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::Disk(_)));
    let prefix: &[u8] = if is_plain { br"\\?\" } else { b"" };
    [prefix, real.as_os_str().as_encoded_bytes()].concat()
}

/// `path` with the system's own separator. Settings and stored files say `a/b` on Windows too.
pub fn native(path: PathBuf) -> PathBuf {
    if cfg!(windows) { path.components().collect() } else { path }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_real_path_is_plain_and_keeps_the_key_of_its_verbatim_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let real = real_path(folder.path());
        assert!(!real.to_str().unwrap().starts_with(r"\\?\"));
        assert_eq!(key_bytes(&real), folder.path().canonicalize().unwrap().as_os_str().as_encoded_bytes());
    }
}
