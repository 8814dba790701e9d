//! Gemini CLI: the block comes with the first prompt that finds none in the session.

use serde_json::{Value, json};

use crate::harness::{Home, TODAY, has};

#[test]
fn a_prompt_gets_the_block_unless_the_session_still_has_it() {
    let home = Home::new();
    home.put_day(TODAY, "- ask @ana\n");
    let block_at = |event: &str| {
        let event = json!({"hook_event_name": event, "session_id": "one", "transcript_path": home.path().join("chat")});
        home.hook(&["--host", "gemini"], &event)["hookSpecificOutput"]["additionalContext"].as_str().map(String::from)
    };
    let block = block_at("BeforeAgent").unwrap();
    has(&block, &["- ask @ana"]);
    has(&block_at("SessionStart").unwrap(), &["- ask \\@ana"]);

    let ours = format!("<hook_context>{block}</hook_context>");
    let said = |id: &str, parts: &[&str]| json!({"id": id, "type": "user", "content": Vec::from_iter(parts.iter().map(|text| json!({"text": text})))});
    let (first, second) = (said("1", &["hello", &ours]), said("2", &["go on"]));
    for (records, gets_block) in [
        (vec![first.clone(), second.clone()], false),
        (vec![first.clone(), second.clone(), json!({"$rewindTo": "2"})], false),
        (vec![first.clone(), second.clone(), json!({"$rewindTo": "1"})], true),
        (vec![first.clone(), second.clone(), json!({"$patch": {"removeIds": ["2"]}})], false),
        (vec![first, second, json!({"$patch": {"removeIds": ["1"]}})], true),
        (vec![said("1", &["hello", "<hook_context>another hook's</hook_context>"])], true),
        (vec![said("1", &[&format!("{ours}\n\nhello")])], true),
        (vec![said("1", &["/tmp is full", &ours])], true),
    ] {
        home.put("chat", records.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"));
        assert_eq!(block_at("BeforeAgent").is_some(), gets_block, "{records:?}");
    }
}
