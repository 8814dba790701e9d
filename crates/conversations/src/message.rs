//! What every reader makes of its host's records.

use std::path::PathBuf;

use chrono::{DateTime, Utc};

/// What a transcript says about its conversation as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// The host's id for the conversation, as its hook gives it.
    pub id: String,
    /// Where it started.
    pub folder: Option<PathBuf>,
    pub branch: Option<String>,
    pub is_headless: bool,
    pub is_subagent: bool,
    /// The conversation that it is a fork of, where the host says.
    pub forked_from: Option<String>,
}

/// One thing that the person or the agent said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// A fork repeats its parent's messages under the same ids.
    pub id: String,
    pub time: DateTime<Utc>,
    pub is_person: bool,
    pub kind: Kind,
    pub text: String,
    /// Where the host notes it with each message.
    pub branch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// What the person says within the agent's turn, to answer a question or to refuse a tool call.
    Reply,
    /// A plan that the agent proposes.
    Plan,
}

impl Message {
    pub(crate) fn new(id: String, time: DateTime<Utc>, is_person: bool, text: String) -> Self {
        Self { id, time, is_person, kind: Kind::Plain, text, branch: None }
    }

    pub(crate) fn reply(id: String, time: DateTime<Utc>, text: String) -> Self {
        Self { kind: Kind::Reply, ..Self::new(id, time, true, text) }
    }
}
