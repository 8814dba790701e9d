//! The rules of docs/architecture.md that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 13] = [
    "failure",
    "files",
    "text",
    "scope",
    "outline",
    "merge",
    "calendar",
    "config",
    "pad",
    "tasks",
    "decisions",
    "formats",
    "agent",
];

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

/// The paths that `code` names from `crate`, `super`, `self` or one of its `children`, each made whole.
fn named_paths(module: &Module, children: &[&str], code: &str) -> Vec<Module> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_:$".contains(c);
    let mut paths = Vec::new();
    for start in ["crate", "super", "self"].iter().chain(children) {
        for (at, _) in code.match_indices(&format!("{start}::")) {
            if code[..at].ends_with(is_in_path) {
                continue;
            }
            let (stem, after) = code[at..].split_at(code[at..].find(|c| !is_in_path(c)).unwrap());
            let leaves = match after.strip_prefix('{') {
                Some(group) if stem.ends_with("::") => {
                    group.split('}').next().unwrap().trim_end().trim_end_matches(',')
                }
                _ => "",
            };
            for leaf in leaves.split(',') {
                let mut path = module.clone();
                for name in stem.split("::").chain(leaf.split_whitespace().next().unwrap_or("").split("::")) {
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
    }
    paths
}

/// The code of each module of the crate whose sources are in `root`.
fn modules(root: &Path) -> BTreeMap<Module, String> {
    let module_of = |path: &Path| -> Module {
        let names = path.strip_prefix(root).unwrap().with_extension("");
        let names = names.iter().map(|name| name.to_str().unwrap());
        names.filter(|name| !["mod", "lib", "main"].contains(name)).map(String::from).collect()
    };
    let files = sources(root).into_iter().filter(|(path, _)| !path.ends_with("tests.rs"));
    files.map(|(path, code)| (module_of(&path), code)).collect()
}

/// For each module, the others that it imports. A re-exported name counts as an import of the module that defines it.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let named = |module: &Module, code: &str| {
        let children = modules.keys().filter(|other| other.split_last().is_some_and(|(_, parent)| parent == module));
        named_paths(module, &Vec::from_iter(children.map(|child| child.last().unwrap().as_str())), code)
    };
    let mut exports = BTreeMap::new();
    for (module, code) in modules {
        for (at, _) in code.match_indices("pub use ").chain(code.match_indices(") use ")) {
            for target in named(module, code[at..].split_inclusive(';').next().unwrap()) {
                exports.insert([module.as_slice(), &target[target.len() - 1..]].concat(), target);
            }
        }
    }
    // `None` for a module that `#[path]` brings in from elsewhere.
    let owner = |mut path: Module| {
        while !modules.contains_key(&path) {
            if let Some(target) = exports.get(&path) {
                path = target.clone();
                continue;
            }
            let name = path.pop().unwrap();
            if modules.get(&path).is_some_and(|code| code.contains(&format!("mod {name};"))) {
                return None;
            }
        }
        Some(path)
    };
    let imported = |(module, code): (&Module, &String)| {
        (module.clone(), named(module, code).into_iter().filter_map(owner).filter(|other| other != module).collect())
    };
    modules.iter().map(imported).collect()
}

/// The modules that are in a circle of imports, or between two.
fn in_circles(modules: &BTreeMap<Module, String>) -> Vec<String> {
    let mut left = imports(modules);
    loop {
        let imports_any = |module: &Module| left[module].iter().any(|other| left.contains_key(other));
        let is_imported = |module: &Module| left.values().any(|imported| imported.contains(module));
        match left.keys().find(|module| !imports_any(module) || !is_imported(module)).cloned() {
            Some(outside) => drop(left.remove(&outside)),
            None => return left.keys().map(|module| format!("crate::{}", module.join("::"))).collect(),
        }
    }
}

#[test]
fn a_folder_of_core_uses_only_those_above_it() {
    let layer =
        |module: &Module| module.first().map_or(LAYERS.len(), |name| LAYERS.iter().position(|it| it == name).unwrap());
    let imports = imports(&modules(&crates().join("core/src")));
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
fn no_files_of_any_crate_or_benchmark_import_each_other_in_a_circle() {
    let folders = |dir: PathBuf| fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let libraries = folders(crates()).map(|folder| folder.join("src"));
    let roots = Vec::from_iter(libraries.chain(folders(crates().join("../benches"))).filter(|root| root.is_dir()));
    assert!(roots.len() >= 12, "{roots:?}");
    let mut circles = BTreeMap::from_iter(roots.iter().map(|root| (root, in_circles(&modules(root)))));
    circles.retain(|_, circle| !circle.is_empty());
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_its_imports_are_spelled() {
    let circle = |lib: &str, a: &str, b: &str| {
        let files = [(vec![], lib), (vec!["a".to_owned()], a), (vec!["b".to_owned()], b)];
        in_circles(&files.into_iter().map(|(module, code)| (module, code.to_owned())).collect())
    };
    assert_eq!(circle("", "use crate::b::B;", "fn f() { super::a::g() }"), ["crate::a", "crate::b"]);
    assert_eq!(circle("pub use a::{A, Z};", "use crate::{a, b};", "use crate::A;"), ["crate::a", "crate::b"]);
    assert_eq!(circle("fn f() { a::g() }", "use super::Shared;", ""), ["crate::", "crate::a"]);
    assert!(circle("pub use a::A; pub use b::B;", "", "use crate::A;").is_empty());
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
