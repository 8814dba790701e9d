//! The copies that sync tools leave when two machines changed one file.

/// The name of the file that `name` is a conflict copy of, as Syncthing, Dropbox or Nextcloud name one.
pub fn original_name(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let end = stem.find(".sync-conflict-").or_else(|| {
        let words = stem.to_ascii_lowercase().find("conflicted copy")?;
        stem[..words].rfind(" (")
    })?;
    Some(format!("{}.{extension}", &stem[..end]))
}
