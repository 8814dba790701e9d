//! The news that open pages get.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::web_pages::PAGES;
use crate::harness::{Home, Site};

const OLD: &str = "2026-04-01";
/// Less than the time between two full checks, so that those cannot stand in for an event.
const PATIENCE: Duration = Duration::from_secs(20);

struct Stream {
    lines: Lines<BufReader<TcpStream>>,
    last: Value,
}

impl Stream {
    fn open(site: &Site) -> Self {
        let mut socket = TcpStream::connect(site.origin.trim_start_matches("http://")).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(socket, "GET /events HTTP/1.1\r\nhost: localhost\r\nauthorization: {}\r\n\r\n", site.bearer).unwrap();
        let mut stream = Self { lines: BufReader::new(socket).lines(), last: Value::Null };
        stream.read();
        stream
    }

    /// Gives whether the next message is news, and not a repeat.
    fn read(&mut self) -> bool {
        let data = self.lines.find_map(|line| line.unwrap().strip_prefix("data: ").map(String::from)).unwrap();
        let news: Value = serde_json::from_str(&data).unwrap();
        std::mem::replace(&mut self.last, news) != self.last
    }

    /// Waits for quiet, makes the change, and waits for news of it.
    #[track_caller]
    fn tells_of(&mut self, change: impl FnOnce()) {
        let end = Instant::now() + PATIENCE;
        while self.read() {
            assert!(Instant::now() < end, "the news does not stop");
        }
        change();
        let end = Instant::now() + PATIENCE;
        while !self.read() {
            assert!(Instant::now() < end, "no news came");
        }
    }
}

#[test]
fn a_pad_is_followed_from_before_it_exists_and_into_new_folders() {
    let home = Home::with_config("filename = \"%Y/%m/%Y-%m-%d.md\"");
    let site = home.site(&[]);
    let mut stream = Stream::open(&site);
    stream.tells_of(|| home.put("scratchpad/2026/04/2026-04-01.md", "- a\n"));
    stream.tells_of(|| home.put("scratchpad/2026/04/2026-04-01.md", "- b\n"));
    stream.tells_of(|| home.put("scratchpad/memory/knowledge/own.md", "- c\n"));
    stream.tells_of(|| home.put("scratchpad/memory/knowledge/own.md", "- d\n"));
}

#[test]
fn the_config_is_followed_while_it_is_broken_and_to_another_folder() {
    let home = Home::new();
    home.put("other/2026-04-01.md", "- a\n");
    let site = home.site(&[]);
    let mut stream = Stream::open(&site);
    stream.tells_of(|| home.set_config("dir = "));
    stream.tells_of(|| home.set_config("dir = \"~/other\""));
    stream.tells_of(|| home.put("other/2026-04-01.md", "- b\n"));
}

#[cfg(unix)]
#[test]
fn a_folder_that_takes_the_pads_place_is_watched() {
    let home = Home::new();
    home.put_day(OLD, "- a\n");
    home.put("restored/2026-04-01.md", "- b\n");
    let site = home.site(&[]);
    let mut stream = Stream::open(&site);
    stream.tells_of(|| {
        fs::rename(home.pad(), home.path().join("former")).unwrap();
        fs::rename(home.path().join("restored"), home.pad()).unwrap();
    });
    stream.tells_of(|| home.put_day(OLD, "- c\n"));
}

/// As on a network folder: a write through another name gives the pad's folder no event.
#[cfg(target_os = "linux")]
#[test]
fn a_change_without_an_event_is_found_and_so_is_midnight() {
    use crate::harness::TODAY;

    let home = Home::new();
    for day in [OLD, TODAY] {
        home.put(format!("elsewhere/{day}"), "- a\n");
        fs::create_dir_all(home.pad()).unwrap();
        fs::hard_link(home.path().join("elsewhere").join(day), home.day_path(day)).unwrap();
    }
    let site = home.site(&[]);
    let mut stream = Stream::open(&site);
    stream.tells_of(|| home.put(format!("elsewhere/{TODAY}"), "- b\n"));
    stream.tells_of(|| {
        home.put(format!("elsewhere/{OLD}"), "- b\n");
        // It is no news, but it changes the folder's stamp, and that brings the full check forward.
        home.put("scratchpad/.swap", "");
    });
    stream.tells_of(|| home.set_time("2026-05-05T00:01:00Z"));
}

#[test]
fn reading_is_no_news_but_a_rollup_of_another_process_is() {
    let home = Home::new();
    home.ok(&["add", "- [ ] a"]);
    home.ok(&["facts", "add", "about", "b"]);
    let site = home.site(&[]);
    let mut stream = Stream::open(&site);
    for path in PAGES {
        site.get(path);
    }
    assert!(!stream.read() && !stream.read(), "{}", stream.last);

    let lock = File::create(home.pad().join(".scratchpad/rollup.lock")).unwrap();
    stream.tells_of(|| lock.lock().unwrap());
    assert_eq!(stream.last["is_rolling_up"], true);
    stream.tells_of(|| drop(lock));
    assert_eq!(stream.last["is_rolling_up"], false);
}

#[cfg(unix)]
#[test]
fn an_open_stream_does_not_keep_the_server_from_ending() {
    let home = Home::new();
    let site = home.site(&[]);
    let stream = Stream::open(&site);
    assert!(std::process::Command::new("kill").arg(site.pid().to_string()).status().unwrap().success());
    let messages = stream.lines.map(Result::unwrap).filter(|line| line.starts_with("data: "));
    assert!(messages.take(3).count() < 3);
}
