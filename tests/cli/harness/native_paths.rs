//! How paths are spelled on Windows. Elsewhere there is one separator, and nothing to do.

/// Asserts that no path in a program's output mixes separators or starts with `\\?\`.
#[track_caller]
pub fn check(output: &str) {
    if !cfg!(windows) {
        return;
    }
    for word in output.split([' ', '\n', '"']) {
        // The tests' folders are all on drive C.
        let Some((_, path)) = word.split_once(r"C:\") else { continue };
        // In JSON, a line's end is no white space.
        let path = path.split(r"\n").next().unwrap_or(path);
        assert!(!path.contains('/') && !word.contains(r"\?\"), "{word} is not a native path, in:\n{output}");
    }
}

/// `text` with `/` as the separator from each `~\` to the end of its line, because a name may hold spaces.
pub fn with_slashes(text: &str) -> String {
    let convert = |line: &str| match line.split_once(r"~\") {
        Some((before, path)) if cfg!(windows) => {
            format!("{before}~/{}", path.trim_start_matches('\\').replace(r"\\", "/").replace('\\', "/"))
        }
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(convert).collect()
}
