//! Who is handed what with no setting, from the first minute.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{Home, STATE, has, lacks, run};
use crate::stand_in::Installed;
use crate::transcripts::{HOSTS, Talk, repository};

const WITHHELD: &str = "is not shared with you";

fn block(home: &Home, host: &str, folder: &Path) -> String {
    Talk::new(home, host, "new", folder).hook("startup", &[])
}

fn make_old(path: &Path, days: u64) {
    let time = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn after_setup_the_first_conversation_is_told_how_the_last_one_ended() {
    let installed = Installed::with_claude();
    let home = &installed.home;
    let (shop, blog) = (repository(home, "shop"), repository(home, "blog"));
    // OpenCode's conversations are only ever those that our plugin has copied.
    let hosts = HOSTS.into_iter().filter(|host| *host != "opencode");
    for host in hosts.clone() {
        Talk::new(home, host, "old", &shop).at_hour(7).say(&["an older request", "Old."]);
        Talk::new(home, host, "last", &shop).say(&["fix the cart", &format!("Fixed by {host}.")]);
    }
    let setup = run(home.command(installed.bin.join("scratchpad")).current_dir(&shop).arg("setup"), b"");
    has(&setup.stdout, &["Person: fix the cart\nAgent: Fixed by claude."]);
    for host in hosts {
        let block = block(home, host, &shop);
        has(&block, &["branch main", &format!("Person: fix the cart\nAgent: Fixed by {host}.")]);
        assert_eq!(block.matches("Fixed by").count(), 1);
    }
    lacks(&block(home, "claude", &blog), &["conversation here"]);
    assert!(!home.pad().exists());
}

#[test]
fn a_conversation_that_the_hook_missed_since_the_first_use_is_only_mentioned() {
    let installed = Installed::with_claude();
    let home = &installed.home;
    let shop = repository(home, "shop");
    let trace = home.path().join(STATE).join("pads/0123456789abcdef");
    home.put(&trace, "/somewhere");
    make_old(&trace, 100);
    make_old(&Talk::new(home, "claude", "before", &shop).at_hour(6).say(&["fix the cart", "Fixed."]).path(), 101);
    make_old(&Talk::new(home, "claude", "since", &shop).say(&["hide the quokka", "Hidden."]).path(), 2);
    for _ in 0..2 {
        installed.ok(&["setup"]);
        let block = block(home, "claude", &shop);
        has(&block, &[WITHHELD, "An earlier conversation here", "fix the cart"]);
        lacks(&block, &["quokka", "Hidden"]);
    }
}

#[test]
fn no_host_gets_a_word_that_was_said_in_another() {
    for speaker in HOSTS {
        let home = Home::with_config("[memory]\nenabled = true\n");
        let shop = repository(&home, "shop");
        Talk::new(&home, speaker, "one", &shop).start().say(&[
            "feed the quokka",
            "Fed.",
            "what is a quokka for?",
            "Joy.",
        ]);
        for host in HOSTS {
            let block = block(&home, host, &shop);
            if host == speaker {
                has(&block, &["feed the quokka"]);
            } else {
                has(&block, &["branch main, 59 minutes ago) is not shared with you"]);
                lacks(&block, &["quokka", "Fed.", "Joy."]);
            }
        }
        let mut server = home.folder("shop").server();
        let calls = [("scratchpad_read", json!({})), ("memory_search", json!({"query": "feed quokka"}))];
        for (name, arguments) in calls {
            let result = server.request("tools/call", json!({"name": name, "arguments": arguments}));
            assert!(result["content"].is_array() && result["isError"] != true, "{result}");
            lacks(&result.to_string(), &["quokka", "Fed.", "Joy."]);
        }
    }
}

#[test]
fn nothing_crosses_from_a_private_or_off_project() {
    let installed = Installed::with_claude();
    let home = &installed.home;
    let shop = repository(home, "shop");
    home.set_config(
        "[projects.acme]\npaths = ['~/shop/acme']\ndir = '~/acme-pad'\n[projects.diary]\npaths = ['~/shop/diary']\noff = true\n",
    );
    let [acme, diary] = ["shop/acme", "shop/diary"].map(|name| home.folder(name).path);
    for (id, folder) in [("acme", &acme), ("diary", &diary)] {
        make_old(&Talk::new(home, "claude", id, folder).say(&[&format!("an early secret of {id}")]).path(), 9);
    }
    installed.ok(&["setup"]);
    has(&block(home, "claude", &acme), &["an early secret of acme"]);
    Talk::new(home, "claude", "acme 2", &acme).start().say(&["a later secret"]);
    Talk::new(home, "claude", "diary 2", &diary).start().say(&["a later secret"]);
    Talk::new(home, "claude", "off", &shop).say(&["a secret"]).hook("startup", &[("DAILY_SCRATCHPAD_OFF", "1")]);
    for host in ["claude", "codex"] {
        let block = Talk::new(home, host, "outside", &shop).hook("startup", &[]);
        has(&block, &["Project: shop"]);
        lacks(&block, &["secret", "conversation here"]);
    }
}

#[test]
fn another_provider_is_another_host() {
    let home = Home::new();
    let shop = repository(&home, "shop");
    let proxy = [("ANTHROPIC_BASE_URL", "http://me:hunter2@127.0.0.1:9")];
    Talk::new(&home, "claude", "one", &shop).say(&["feed the quokka"]).hook("startup", &proxy);
    has(&Talk::new(&home, "claude", "two", &shop).hook("startup", &proxy), &["quokka"]);
    has(&block(&home, "claude", &shop), &[WITHHELD]);
    lacks(&block(&home, "claude", &shop), &["quokka"]);
    assert!(home.files_with("hunter2").is_empty());

    Talk::new(&home, "codex", "one", &shop).start().say(&["feed the numbat"]).save(&json!({"model_provider": "local"}));
    for (provider, is_told) in [("local", true), ("openai", false)] {
        let next = Talk::new(&home, "codex", provider, &shop);
        next.save(&json!({"model_provider": provider}));
        assert_eq!(next.hook("startup", &[]).contains("numbat"), is_told);
    }
    home.ok(&["config", "set", "context.handover", "true"]);
    has(&block(&home, "claude", &shop), &["Person: feed the"]);
}

#[test]
fn a_no_to_the_released_setup_holds_and_the_hook_still_records() {
    let installed = Installed::with_claude();
    let home = &installed.home;
    let shop = repository(home, "shop");
    assert_eq!(home.ok(&["config", "get", "context.handover"]), "same-host\n");
    home.put(format!("{STATE}/asked-about-handover"), "");
    assert_eq!(home.ok(&["config", "get", "context.handover"]), "false\n");
    lacks(&installed.ok(&["setup"]).stderr, &["context.handover"]);
    Talk::new(home, "claude", "one", &shop).start().say(&["fix the cart"]);
    lacks(&block(home, "claude", &shop), &["conversation here"]);
    home.ok(&["config", "set", "context.handover", "same-host"]);
    has(&block(home, "claude", &shop), &["fix the cart"]);
    has(&home.cli(&["config", "set", "context.handover", "all"]).stderr, &["same-host"]);
}

#[test]
fn a_search_without_hits_offers_the_import() {
    let home = Home::new();
    lacks(&home.cli(&["search", "quokka"]).stderr, &["memory.transcripts"]);
    Talk::new(&home, "codex", "one", &repository(&home, "shop")).say(&["feed the quokka"]);
    has(&home.cli(&["search", "quokka"]).stderr, &["No hits.", "config set memory.transcripts true"]);
    home.set_config("[memory]\ntranscripts = true\n");
    has(&home.cli(&["search", "quokka"]).stderr, &["No hits.", "Conversations in Codex are not imported"]);
}

#[test]
fn two_machines_of_one_name_write_their_own_episodes_and_nothing_twice() {
    let config = "[memory]\ntranscripts = true\n";
    let (desk, mut twin) = (Home::with_config(config), Home::with_config(config));
    twin.set_variable("DAILY_SCRATCHPAD_DIR", desk.pad().to_str().unwrap());
    let episodes = desk.pad().join("memory/episodes");
    let names = || Vec::from_iter(fs::read_dir(&episodes).unwrap().map(|entry| entry.unwrap().path()));
    let talk = Talk::new(&desk, "claude", "one", desk.path()).say(&["the first quokka"]);
    desk.ok(&["rollup"]);
    // As version 0.2 named it.
    let named = names()[0].to_str().unwrap().rsplit_once('-').unwrap().0.to_owned() + ".md";
    fs::rename(&names()[0], &named).unwrap();
    fs::remove_dir_all(desk.path().join(STATE).join("rollup")).unwrap();

    talk.say(&["the second quokka"]);
    Talk::new(&twin, "claude", "two", twin.path()).say(&["the third quokka"]);
    desk.ok(&["rollup"]);
    twin.ok(&["rollup"]);
    let counts = Vec::from_iter(names().iter().map(|path| fs::read_to_string(path).unwrap().matches("quokka").count()));
    assert_eq!(counts, [1, 1, 1]);
    has(&desk.ok(&["search", "--source", "episodes", "quokka"]), &["first", "second", "third"]);
}

#[test]
fn records_go_with_their_transcripts_unless_they_keep_something_private() {
    let home = Home::with_config("[projects.acme]\npaths = ['~/acme']\ndir = '~/acme-pad'\n");
    let [shop, blog, acme] = ["shop", "blog", "acme"].map(|name| repository(&home, name));
    Talk::new(&home, "claude", "id-present", &shop).start().say(&["hello"]);
    for (id, folder) in [("id-deleted", &shop), ("id-deleted-too", &blog), ("id-private", &acme)] {
        Talk::new(&home, "claude", id, folder).start();
    }
    Talk::new(&home, "claude", "id-off", &shop).hook("startup", &[("DAILY_SCRATCHPAD_OFF", "1")]);
    for entry in fs::read_dir(home.path().join(STATE).join("conversations/by-id")).unwrap() {
        make_old(&entry.unwrap().path(), 31);
    }
    Talk::new(&home, "claude", "id-unwritten", &shop).start();
    home.ok(&["rollup"]);
    let ids = ["deleted", "present", "private", "off", "unwritten"];
    assert_eq!(ids.map(|id| home.files_with(&format!(r#""id":"id-{id}"#)).len()), [0, 2, 2, 1, 2]);
}

#[test]
fn a_repository_gets_no_earlier_conversation_of_a_private_one_that_stood_in_its_folder() {
    let home = Home::new();
    let client = home.project("shop", "https://example.com/client/app");
    make_old(&Talk::new(&home, "codex", "old", &client.path).say(&["fix the quokka", "Fixed."]).path(), 30);
    let client = home.moved(&client, "client");
    let shop = home.project("shop", "https://example.com/me/shop");
    home.cli(&["setup"]);
    has(&block(&home, "codex", &shop.path), &["quokka"]);
    client.ok(&["project", "private"]);
    lacks(&block(&home, "codex", &shop.path), &["quokka"]);
}
