//! How a conversation ended: its last request and answer, read from the end of the transcript.

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use scratchpad_core::files::text_file::with_lf;
use scratchpad_core::formats::tombstones::Tombstones;
use scratchpad_core::text::phrase::printable;
use scratchpad_core::text::secrets;
use serde::Serialize;

use crate::lines::Backwards;
use crate::message::Message;
use crate::transcript::Transcript;

/// A message of these words alone asks for nothing of its own.
const SMALL_TALK: &str = "a agreed ahead all alright and awesome bye carry cheers continue cool do done excellent fine for \
    go going good great help is it job keep lgtm looks lot makes many much nice no nope now ok okay on perfect please \
    proceed right s sense so sounds sure that the this today very well work worked works yeah yep yes you your";
const THANKS: &str = "thanks thank thx ty danke merci gracias grazie obrigado obrigada bedankt tack спасибо 谢谢 ありがとう \
    ありがとうございます 감사합니다";
/// How many words that are no small talk a thank-you may have, as in "vielen Dank, danke".
const WORDS_BESIDE_THANKS: usize = 1;

#[derive(Clone, Debug)]
pub struct Ending {
    /// Of the last message.
    pub time: DateTime<Utc>,
    pub branch: Option<String>,
    /// In order: the last real request and its answer, then the last small talk and its answer. Before a request that
    /// has no answer yet stands the answer that it follows.
    pub said: Vec<Words>,
    /// Whether the request lies further back than was read.
    pub is_request_unread: bool,
}

/// A message with credentials masked and forgotten texts erased.
#[derive(Clone, Debug, Serialize)]
pub struct Words {
    #[serde(rename = "by_person")]
    pub is_person: bool,
    pub text: String,
}

impl Ending {
    /// `None` if nothing was said in its last `most_bytes`.
    pub fn read(transcript: &Transcript, most_bytes: u64, tombstones: &Tombstones) -> Result<Option<Self>> {
        let mut lines = Backwards::open(&transcript.path, most_bytes).with_context(|| transcript.cannot_read())?;
        let mut picked = Picked::default();
        while !picked.is_complete()
            && let Some(line) = lines.next_line().with_context(|| transcript.cannot_read())?
        {
            if let Some(message) = transcript.message(line) {
                picked.offer(message);
            }
        }
        let Some(last) = picked.messages.first() else { return Ok(None) };
        let (time, branch) = (last.time, last.branch.clone());
        let words = |message: Message| Words {
            is_person: message.is_person,
            // Masked first, because a credential that lost a piece is no longer recognised.
            text: printable(&tombstones.erase_from(secrets::mask(&with_lf(&message.text)).into())),
        };
        let is_request_unread = !picked.has_request && lines.is_limited();
        Ok(Some(Self { time, branch, said: picked.messages.into_iter().rev().map(words).collect(), is_request_unread }))
    }

    /// Whether it stopped before the agent said anything to the last message.
    pub fn is_unanswered(&self) -> bool {
        self.said.last().is_some_and(|words| words.is_person)
    }

    pub fn request(&self) -> Option<&str> {
        self.said.iter().find(|words| words.is_person).map(|words| words.text.as_str())
    }

    /// The last answer to [`Self::request`] itself.
    pub fn answer(&self) -> Option<&str> {
        let request = self.said.iter().position(|words| words.is_person).unwrap_or(0);
        self.said[request..].iter().find(|words| !words.is_person).map(|words| words.text.as_str())
    }
}

/// The messages that make an ending, as they are met from the last to the first.
#[derive(Default)]
struct Picked {
    messages: Vec<Message>,
    /// The last answer of the exchange that is being passed.
    has_answer: bool,
    has_request: bool,
    /// How many messages the conversation's last exchange gave, once it is passed.
    last_exchange: Option<usize>,
}

impl Picked {
    fn offer(&mut self, message: Message) {
        if !message.is_person {
            if !self.has_answer {
                self.messages.push(message);
            }
            self.has_answer = true;
            return;
        }
        self.has_answer = false;
        if self.has_request {
            return;
        }
        self.has_request = !is_small_talk(&message.text);
        match self.last_exchange {
            Some(length) if !self.has_request => self.messages.truncate(length),
            _ => self.messages.push(message),
        }
        self.last_exchange.get_or_insert(self.messages.len());
    }

    fn is_complete(&self) -> bool {
        self.has_request && self.messages.iter().any(|message| !message.is_person)
    }
}

fn is_small_talk(text: &str) -> bool {
    if text.len() > 100 {
        return false;
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let lowered = text.to_lowercase();
    let words: Vec<&str> = lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let others = words.iter().filter(|word| !is_in(SMALL_TALK, word) && !is_in(THANKS, word)).count();
    let is_thanks = words.iter().any(|word| is_in(THANKS, word));
    // A lone letter or number answers a question.
    others == 0 || (is_thanks && others <= WORDS_BESIDE_THANKS) || text.chars().count() <= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_talk_is_told_from_a_short_request() {
        for text in ["Thanks!", "ok, go ahead", "👍", "great, that's all for today", "merci beaucoup", "2", "谢谢"]
        {
            assert!(is_small_talk(text), "{text}");
        }
        for text in ["fix the tests", "push", "thanks, now fix the cart", "修复登录"] {
            assert!(!is_small_talk(text), "{text}");
        }
    }

    #[test]
    fn the_request_is_found_behind_any_small_talk() {
        for (conversation, picked) in [
            ("P:old A:x P:fix A:working A:fixed", "P:fix A:fixed"),
            ("P:fix A:plan P:yes A:fixed P:thanks A:welcome", "P:fix A:plan P:thanks A:welcome"),
            ("P:fix A:fixed P:thanks", "P:fix A:fixed P:thanks"),
            ("P:old A:x A:fixed P:push", "A:fixed P:push"),
            ("P:thanks A:welcome", "P:thanks A:welcome"),
        ] {
            let mut found = Picked::default();
            for word in conversation.rsplit(' ') {
                let (id, text, is_person) = (word.into(), word[2..].into(), word.starts_with('P'));
                if !found.is_complete() {
                    found.offer(Message { id, time: DateTime::UNIX_EPOCH, is_person, text, branch: None });
                }
            }
            assert_eq!(Vec::from_iter(found.messages.into_iter().rev().map(|message| message.id)).join(" "), picked);
        }
    }
}
