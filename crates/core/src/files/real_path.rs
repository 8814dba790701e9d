//! One spelling for a path, whatever links lead to it.

use std::path::{Path, PathBuf};

/// `path` with its links followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = |existing: &Path| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}
