//! What a reader makes of one record. A [`Thread`](crate::thread::Thread) joins these to a conversation.

use serde::Deserialize;

use crate::message::Message;
use crate::steps::StepChange;

#[derive(Default)]
pub struct Entry {
    /// What later records call it.
    pub id: Option<String>,
    pub parent: Parent,
    /// Whether [`Parent::TurnsBack`] counts it.
    pub starts_turn: bool,
    pub messages: Vec<Message>,
    /// Whether the person refuses or interrupts here what the agent was about to do.
    pub is_stop: bool,
    /// Where a host stores the agent's question and the person's answer in two records, a key pairs them.
    pub questions: Vec<(String, String)>,
    pub answers: Vec<(String, Message)>,
    pub step_changes: Vec<StepChange>,
}

/// Which record this one follows. It parses from an id or `null`.
#[derive(Default, Deserialize)]
#[serde(from = "Option<String>")]
pub enum Parent {
    #[default]
    Previous,
    /// The conversation begins here, perhaps anew.
    None,
    Id(String),
    /// Whatever the record with this id follows.
    Before(String),
    /// The record before the last so many turns.
    TurnsBack(usize),
}

impl From<Option<String>> for Parent {
    fn from(id: Option<String>) -> Self {
        id.map_or(Self::None, Self::Id)
    }
}

impl From<Message> for Entry {
    fn from(message: Message) -> Self {
        Self { messages: vec![message], ..Self::default() }
    }
}
