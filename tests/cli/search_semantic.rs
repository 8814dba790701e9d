//! Search by meaning, with the real model. It is downloaded once, into the build folder.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::json;

use crate::harness::{CLI, Home, TODAY, has};
use crate::search::{hits, texts};

const ON: &str = "[memory]\nenabled = true\nsemantic = true";
const VET: &str = "- took the puppy to the vet";
const INVOICE: &str = "- sent the invoice to the accountant";

static MODEL: LazyLock<PathBuf> = LazyLock::new(|| {
    let home = Home::with_config(ON);
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    fs::create_dir_all(&kept).unwrap();
    let cache = home.path().join(if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" });
    fs::create_dir_all(cache.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(&kept, cache).unwrap();
    let network = std::env::vars().filter(|(name, _)| {
        ["HF_ENDPOINT", "SSL_CERT_", "HTTPS_PROXY"].iter().any(|start| name.to_uppercase().starts_with(start))
    });
    let output = home.command(CLI).envs(network).arg("reindex").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    kept.join("daily-scratchpad/models/all-MiniLM-L6-v2")
});

fn home_with_model() -> Home {
    let home = Home::with_config(&format!("{ON}\nmodel_dir = '{}'", MODEL.display()));
    home.put_day("2026-05-01", format!("{VET}\n{INVOICE}\n- upgraded postgres\n"));
    home
}

fn vectors(home: &Home) -> Option<PathBuf> {
    let mut paths = home.files().into_iter().map(|(path, _)| home.path().join(path));
    paths.find(|path| path.to_str().unwrap().ends_with("vectors.sqlite"))
}

#[test]
fn a_line_is_found_without_any_of_its_words() {
    let home = home_with_model();
    has(&home.cli(&["reindex"]).stderr, &["Embedded 3 new lines"]);
    assert_eq!(texts(&home, "dog doctor"), [VET]);
    assert_eq!(texts(&home, "volcano"), [""; 0]);
    let found = home.server().call("memory_search", json!({"query": "billing"})).unwrap();
    assert_eq!(found, format!("2026-05-01:2 {INVOICE}"));
    home.set_config("");
    assert_eq!(texts(&home, "dog doctor"), [""; 0]);
}

#[test]
fn vectors_follow_edits_and_filters_and_outlive_a_reindex() {
    let home = home_with_model();
    home.ok(&["reindex"]);
    home.put_day(TODAY, "- [ ] walk the dog\n");
    assert_eq!(hits(&home, "date", &["canine", "--since", "today"]), [TODAY]);
    assert_eq!(hits(&home, "text", &["canine", "--until", "yesterday"]), [VET]);
    assert_eq!(hits(&home, "text", &["canine", "--source", "facts"]), [""; 0]);
    home.put_day(TODAY, "- [x] walk the dog\n");
    fs::remove_file(home.day_path("2026-05-01")).unwrap();
    assert_eq!(home.cli(&["reindex"]).stderr, "Indexed 1 line of 1 file.\n");
    assert_eq!(texts(&home, "canine"), ["- [x] walk the dog"]);
}

#[test]
fn a_line_without_a_vector_is_found_by_keyword_and_an_exact_id_stays_first() {
    let home = home_with_model();
    home.put_day(TODAY, (450..490).map(|number| format!("- ZAP-{number}\n")).collect::<String>());
    assert_eq!(texts(&home, "postgres")[0], "- upgraded postgres");
    has(&home.cli(&["reindex"]).stderr, &["Embedded 19 new lines"]);
    assert_eq!(texts(&home, "ZAP-462")[0], "- ZAP-462");
}

#[test]
fn a_model_that_is_overwritten_under_a_server_is_loaded_anew() {
    let home = home_with_model();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        home.put(Path::new("model").join(name), fs::read(MODEL.join(name)).unwrap());
    }
    home.set_config(format!("{ON}\nmodel_dir = '~/model'"));
    let mut server = home.server();
    has(&server.call("memory_search", json!({"query": "dog doctor"})).unwrap(), &[VET]);
    fs::File::options().write(true).open(home.path().join("model/model.safetensors")).unwrap().set_len(100).unwrap();
    has(&server.call("memory_search", json!({"query": "vet"})).unwrap(), &["keyword only", "model.safetensors", VET]);
}

#[test]
fn damaged_vectors_are_made_again_and_forget_removes_them() {
    let home = home_with_model();
    home.ok(&["reindex"]);
    fs::File::options().write(true).open(vectors(&home).unwrap()).unwrap().set_len(10_000).unwrap();
    assert_eq!(texts(&home, "dog doctor"), [VET]);
    home.ok(&["forget", "--yes", "puppy"]);
    assert_eq!(vectors(&home), None);
}

#[cfg(unix)]
#[test]
fn a_search_that_cannot_store_a_vector_keeps_the_others() {
    let home = home_with_model();
    home.ok(&["reindex"]);
    let path = vectors(&home).unwrap();
    let before = fs::read(&path).unwrap();
    // SQLite cannot create its journal through a link that leads nowhere.
    std::os::unix::fs::symlink("gone/journal", format!("{}-journal", path.display())).unwrap();
    home.put_day(TODAY, "- walk the dog\n");
    has(&home.cli(&["search", "dog"]).stderr, &["searched by keyword only"]);
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn only_reindex_downloads_and_keywords_work_without_the_model() {
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    let mut home = Home::with_config(ON);
    home.set_variable("HF_ENDPOINT", &format!("http://{}", hub.local_addr().unwrap()));
    home.put_day(TODAY, VET);
    has(&home.server().call("memory_search", json!({"query": "vet"})).unwrap(), &["scratchpad reindex", VET]);
    assert_eq!(texts(&home, "vet"), [VET]);
    assert_eq!(hub.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    std::thread::scope(|scope| {
        hub.set_nonblocking(false).unwrap();
        scope.spawn(|| drop(hub.accept()));
        let run = home.cli(&["reindex"]);
        assert_eq!(run.code, Some(1));
        has(&run.stderr, &["Indexed 1 line", "cannot download", "memory.model_dir"]);
    });
}

#[test]
fn a_named_folder_without_the_model_says_what_it_must_hold() {
    let run = Home::with_config(&format!("{ON}\nmodel_dir = '~/nothing'")).cli(&["reindex"]);
    assert_eq!(run.code, Some(1));
    has(&run.stderr, &["nothing", "model.safetensors"]);
}

#[cfg(unix)]
#[test]
fn the_server_loads_the_model_at_its_first_search_and_keeps_it() {
    let home = home_with_model();
    let link = home.path().join("model");
    home.set_config(format!("{ON}\nmodel_dir = '~/model'"));
    let mut server = home.server();
    server.append("- a note").unwrap();
    std::os::unix::fs::symlink(&*MODEL, &link).unwrap();
    let first = server.call("memory_search", json!({"query": "dog doctor"})).unwrap();
    assert_eq!(first, format!("2026-05-01:1 {VET}"));
    fs::remove_file(link).unwrap();
    assert_eq!(server.call("memory_search", json!({"query": "dog doctor"})).unwrap(), first);
}
