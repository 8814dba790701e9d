//! The rules of docs/architecture.md that the compiler does not check.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["failure", "files", "text", "calendar", "config", "pad", "tasks", "formats", "agent"];

type Module = Vec<String>;

/// Each Rust file below `dir`, with its code but not its tests.
fn sources(dir: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
            found.push((path, code.collect::<Vec<_>>().join("\n")));
        }
    }
    found
}

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")
}

/// The paths that `code` names from `crate`, `super` or `self`, each made whole.
fn named_paths(module: &Module, code: &str) -> Vec<Module> {
    let starts = ["crate::", "super::", "self::"].into_iter().flat_map(|start| code.match_indices(start));
    let mut paths = Vec::new();
    for (at, _) in starts.filter(|(at, _)| !code[..*at].ends_with([':', '$'])) {
        let rest = &code[at..];
        let (stem, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap());
        let group = after.strip_prefix('{').filter(|_| stem.ends_with("::"));
        for leaf in group.map_or("", |group| group.split('}').next().unwrap()).split(',') {
            let mut path = module.clone();
            for name in stem.split("::").chain(leaf.trim().split("::")) {
                match name {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    "self" | "" => {}
                    name => path.push(name.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

/// For each file of `core`, the others that it imports.
fn imports() -> BTreeMap<Module, Vec<Module>> {
    let root = crates().join("core/src");
    let module_of = |path: &Path| -> Module {
        let names = path.strip_prefix(&root).unwrap().with_extension("");
        names.iter().map(|name| name.to_str().unwrap().into()).filter(|name| name != "mod" && name != "lib").collect()
    };
    let files: BTreeMap<Module, String> =
        sources(&root).into_iter().map(|(path, code)| (module_of(&path), code)).collect();
    let file_of = |mut path: Module| {
        while !files.contains_key(&path) {
            path.pop();
        }
        path
    };
    let imported = |(module, code): (&Module, &String)| {
        (module.clone(), named_paths(module, code).into_iter().map(file_of).filter(|other| other != module).collect())
    };
    files.iter().map(imported).collect()
}

#[test]
fn a_folder_of_core_uses_only_those_above_it() {
    let layer =
        |module: &Module| module.first().map_or(LAYERS.len(), |name| LAYERS.iter().position(|it| it == name).unwrap());
    let imports = imports();
    assert!(
        imports[&vec!["pad".to_owned(), "folder".to_owned()]].contains(&vec!["files".to_owned(), "disk".to_owned()])
    );
    for (module, imported) in &imports {
        for other in imported {
            assert!(layer(other) <= layer(module), "{module:?} imports {other:?}");
        }
    }
}

#[test]
fn no_files_of_core_import_each_other_in_a_circle() {
    let mut left = imports();
    while let Some(leaf) =
        left.keys().find(|module| !left[*module].iter().any(|other| left.contains_key(other))).cloned()
    {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "these are in a circle, or lead to one: {:?}", left.keys());
}

#[test]
fn the_environment_is_read_programs_are_run_and_folders_are_listed_in_one_place_each() {
    let adapters = ["cli/src/invocation.rs", "inject/src/lib.rs", "mcp/src/lib.rs"];
    let rules: [(&[&str], &[&str]); 4] = [
        (&["env::var", "env::current_dir", "dirs::"], &["core/src/config/environment.rs"]),
        (&["Environment::of_this_process"], &adapters),
        (&[".spawn()", ".output()", "command.status()"], &["core/src/files/process.rs"]),
        (&["read_dir", "RawDir"], &["core/src/files/disk.rs"]),
    ];
    for (calls, homes) in rules {
        let mut files = sources(&crates());
        files.retain(|(path, code)| !path.ends_with("build.rs") && calls.iter().any(|call| code.contains(call)));
        let mut callers: Vec<PathBuf> = files.into_iter().map(|(path, _)| path).collect();
        callers.sort();
        assert_eq!(callers, homes.iter().map(|home| crates().join(home)).collect::<Vec<_>>(), "{calls:?}");
    }
}
