//! The hosts' transcripts, and episodes. Input, divided by NUL: a transcript, what was said, a project and a branch.

#![no_main]

use scratchpad_conversations::{Ending, Forwards, Transcript};
use scratchpad_core::formats::episode::{self, ConversationId, Heading, MessageId};
use scratchpad_core::formats::tombstones::Tombstones;
use scratchpad_core::text::secrets;
use scratchpad_core::{Host, Project};
use scratchpad_fuzz::{monday, put, texts};
use serde_json::{Value, json};

const TIME: &str = "2026-05-04T10:00:00Z";
const ANSWER: &str = "The wombat is fed.";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [raw, said, project, branch] = texts(input);
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("chats/a.jsonl");
    for host in [Host::Claude, Host::Codex, Host::Gemini, Host::Omp, Host::Pi] {
        // Most mutations of a record are not JSON, so well-formed ones follow them.
        put(&path, format!("{raw}\n{}\n{}\n", record(host, true, &said), record(host, false, ANSWER)));
        let transcript = Transcript::at(host, path.clone()).unwrap();
        transcript.head().unwrap();
        let mut lines = Forwards::open(&path).unwrap();
        let (messages, _) = transcript.read_on(&mut lines, u64::MAX).unwrap();
        assert!(messages.iter().all(|message| !message.text.trim().is_empty()));
        assert_eq!(messages.last().unwrap().text, ANSWER, "a bad record hid a good one");
        assert!(Forwards::after(&path, lines.bookmark()).unwrap().next_line().unwrap().is_none());

        let ending = Ending::read(&transcript, u64::MAX, &Tombstones::default()).unwrap().unwrap();
        assert_eq!(ending.said.last().unwrap().text, ANSWER, "{host:?} reads differently from the end");
        for words in &ending.said {
            assert!(secrets::find(&words.text).is_empty() && !words.text.contains('\x1b'), "{:?}", words.text);
        }
    }
    let compressed = dir.path().join("a.jsonl.zst");
    std::fs::write(&compressed, [b"\x28\xb5\x2f\xfd", input].concat()).unwrap();
    // Only a panic is a fault here.
    drop(Ending::read(&Transcript::at(Host::Codex, compressed).unwrap(), 1 << 20, &Tombstones::default()));
    forges_no_message(&said, &project, &branch);
});

fn record(host: Host, is_person: bool, text: &str) -> Value {
    let role = |agent: &'static str| if is_person { "user" } else { agent };
    let message = json!({"role": role("assistant"), "content": [{"type": "text", "text": text}]});
    // No mutation is likely to repeat it.
    let id = format!("{is_person} 8c1f0b7e5d3a49269e4b");
    match host {
        Host::Claude => json!({"type": role("assistant"), "uuid": id, "timestamp": TIME, "message": message}),
        Host::Codex => {
            let payload = json!({"type": format!("{}_message", role("agent")), "message": text});
            json!({"type": "event_msg", "timestamp": TIME, "payload": payload})
        }
        Host::Gemini => json!({"type": role("gemini"), "id": id, "timestamp": TIME, "content": text}),
        _ => json!({"type": "message", "id": id, "timestamp": TIME, "message": message}),
    }
}

fn forges_no_message(said: &str, project: &str, branch: &str) {
    let heading = Heading {
        time: "10:00".parse().unwrap(),
        is_person: false,
        project: Project::named(project),
        host: "codex".into(),
        conversation: Some(ConversationId::new("a")),
        branch: Some(branch.into()),
    };
    let (mut text, ids) = (String::new(), ["1", "2"].map(MessageId::new));
    for id in ids {
        episode::append(&mut text, monday(), "laptop", &episode::render(&heading, id, said));
    }
    assert!(episode::message_ids(&text).eq(ids), "{text:?}");
    let messages = episode::messages(&text);
    assert_eq!(messages.len(), 2, "{text:?}");
    for read in messages.iter().map(|message| &message.heading) {
        assert!(!read.is_person && read.is_same_conversation(&heading) && read.project == heading.project, "{text:?}");
    }
}
