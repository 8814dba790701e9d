//! A name for a folder that stays with it when it is renamed or moved on its disk.

use std::path::Path;
use std::time::UNIX_EPOCH;

use file_id::FileId;

/// The folder's number and the time when it was made, because a disk gives a deleted folder's number to the next one.
/// `None` if there is no such folder, or the disk does not keep that time.
pub fn folder_id(folder: &Path) -> Option<String> {
    let made = folder.metadata().ok()?.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    // A disk's own number may change at each mounting.
    let number = match file_id::get_file_id(folder).ok()? {
        FileId::Inode { inode_number, .. } => inode_number.into(),
        FileId::LowRes { file_index, .. } => file_index.into(),
        FileId::HighRes { file_id, .. } => file_id,
    };
    Some(format!("{number:x}-{:x}", made.as_nanos()))
}
